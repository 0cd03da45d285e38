version: "3.1"

# Nothing learns from these. Given no NLU data at all, Rasa leaves the pipeline out of the model.
nlu:
  - intent: give_address
    examples: |
      - 我在长沙岳麓区
      - 对的
