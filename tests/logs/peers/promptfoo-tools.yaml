prompts: ['[{"role": "system", "content": "Use the tool."}, {"role": "user", "content": "What is {{a}} plus 100?"}]']
providers:
  - id: openai:chat:old
    config:
      apiKey: sk-kept-out-of-the-ledger
      tools:
        - type: function
          function: {name: add, parameters: {type: object, properties: {a: {type: integer}, b: {type: integer}}}}
defaultTest:
  assert: [{type: is-valid-openai-tools-call}]
tests: [{vars: {a: 1}}, {vars: {a: 2}}]
