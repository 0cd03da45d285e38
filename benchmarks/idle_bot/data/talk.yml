version: "3.1"

nlu:
  - intent: anything
    examples: |
      - 你好
      - 对的

rules:
  - rule: Answer anything
    steps:
      - intent: anything
      - action: utter_anything
