version: "3.1"

# The rule looks at the current message alone, so a lost tracker loses nothing.
rules:
  - rule: Ask for what is missing, read the address back, or say how the call ended
    steps:
      - intent: give_address
      - action: utter_address_reply
