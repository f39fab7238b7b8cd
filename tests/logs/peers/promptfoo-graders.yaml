prompts: ["What is {{a}} plus 100?"]
providers: ["openai:chat:old"]
tests:
  - vars: {a: 9}
  - vars: {a: 1}
    assert: [{type: llm-rubric, value: "1 plus 100", provider: "openai:chat:old"}]
  - vars: {a: 5}
    assert: [{type: assert-set, metric: set, assert: [{type: javascript, value: "file://check.js"}]}]
