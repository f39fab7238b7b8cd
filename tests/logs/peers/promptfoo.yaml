prompts: ["What is {{a}} plus 100?"]
providers:
  - {id: "openai:chat:old", config: {temperature: 0, apiKey: sk-kept-out-of-the-ledger}}
  - {id: "openai:chat:new", config: {temperature: 0.5, apiKey: sk-kept-out-of-the-ledger}}
tests:
  - {vars: {a: 1}, assert: [{type: equals, value: "101", metric: right}, {type: regex, value: "^1"}]}
  - {vars: {a: 2}, assert: [{type: equals, value: "102", metric: right}, {type: regex, value: "^1"}]}
  - {vars: {a: 3}, assert: [{type: equals, value: "103", metric: right}], description: third}
  - {vars: {a: 7}, assert: [{type: equals, value: "107", metric: right}], metadata: {tags: [odd]}}
