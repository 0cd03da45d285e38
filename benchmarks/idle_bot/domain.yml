version: "3.1"

intents:
  - anything

responses:
  utter_anything:
    - text: 好的
