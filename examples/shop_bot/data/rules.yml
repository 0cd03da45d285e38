version: "3.1"

rules:
  - rule: Greet
    steps:
      - or:
          - intent: greet
          - intent: sign_in
      - action: utter_greet

  - rule: Answer thanks
    steps:
      - intent: thank
      - action: utter_welcome

  - rule: Say how long delivery takes
    steps:
      - intent: ask_delivery_time
      - action: utter_delivery_time

  - rule: Say that there are no stores
    steps:
      - intent: ask_store
      - action: utter_store

  - rule: Hand over to a person
    steps:
      - intent: ask_human
      - action: action_deactivate_loop
      - active_loop: null
      - action: utter_hand_over

  - rule: Admit to not understanding
    steps:
      - intent: nlu_fallback
      - action: utter_default

  - rule: Start tracking an order
    steps:
      - intent: track_order
      - action: order_form
      - active_loop: order_form

  - rule: Say where the order is
    condition:
      - active_loop: order_form
    steps:
      - action: order_form
      - active_loop: null
      - action: utter_order_status

  - rule: Start changing the address
    steps:
      - intent: change_address
      - action: delivery_form
      - active_loop: delivery_form

  - rule: Say that the address is changed
    condition:
      - active_loop: delivery_form
    steps:
      - action: delivery_form
      - active_loop: null
      - action: utter_delivery_changed

  - rule: Start a return
    steps:
      - intent: return_goods
      - action: return_form
      - active_loop: return_form

  - rule: Say that the return is booked
    condition:
      - active_loop: return_form
    steps:
      - action: return_form
      - active_loop: null
      - action: utter_return_booked
