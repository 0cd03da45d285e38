version: "3.1"

intents:
  - greet
  - thank
  - ask_delivery_time
  - ask_store
  - ask_human
  - track_order
  - change_address
  - return_goods
  - sign_in

entities:
  - order_number:
      influence_conversation: false
  - known_address:
      influence_conversation: false
  - city:
      influence_conversation: false

slots:
  order_number:
    type: text
    influence_conversation: false
    mappings:
      - type: from_entity
        entity: order_number
  city:
    type: text
    influence_conversation: false
    mappings:
      - type: from_entity
        entity: city
        intent: ask_store
  # The shop's page sends /sign_in{"known_address": "…"} for a customer whom it knows.
  known_address:
    type: text
    influence_conversation: false
    mappings:
      - type: from_entity
        entity: known_address
  address:
    type: text
    influence_conversation: false
    mappings:
      - type: custom
  phone:
    type: text
    influence_conversation: false
    mappings:
      - type: from_text
        conditions:
          - active_loop: delivery_form
            requested_slot: phone

forms:
  order_form:
    required_slots: [order_number]
  delivery_form:
    required_slots: [address, phone]
  return_form:
    required_slots: [order_number, address]

responses:
  utter_greet:
    - text: 您好，我可以帮您查订单、改收货地址。
  utter_welcome:
    - text: 不客气。
  utter_delivery_time:
    - text: 下单后两天内送到。
  utter_store:
    - text: 我们只在网上销售，没有门店。
  utter_hand_over:
    - text: 好的，正在为您转接人工客服。
  utter_default:
    - text: 不好意思，我没有听懂。
  utter_ask_order_number:
    - text: 请问您的订单号是多少？
  utter_order_status:
    - text: 订单{order_number}正在派送。
  utter_return_booked:
    - text: 订单{order_number}的退货，快递员会到{address}取件。
  utter_ask_phone:
    - text: 请留一个联系电话。
  utter_delivery_changed:
    - text: 收货地址已改为{address}，由{delivery_city}的仓库发货，联系电话{phone}。
