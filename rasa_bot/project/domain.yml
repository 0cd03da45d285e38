version: "3.1"

intents:
  - give_address:
      use_entities: []

entities:
  # The call so far
  - address
  - address_status
  - address_verdict
  - address_reply
  # Spans of the message
  - province
  - city
  - district
  - town
  - road
  - subroad
  - devzone
  - community
  - village_group
  - roadno
  - subroadno
  - poi
  - subpoi
  - houseno
  - cellno
  - floorno
  - roomno
  - person
  - intersection
  - assist
  - distance

# Copies: the database owns the call.
slots:
  address:
    type: text
    influence_conversation: false
    mappings:
      - type: from_entity
        entity: address
  address_status:
    type: text
    influence_conversation: false
    mappings:
      - type: from_entity
        entity: address_status
  address_verdict:
    type: text
    influence_conversation: false
    mappings:
      - type: from_entity
        entity: address_verdict
  address_reply:
    type: text
    influence_conversation: false
    mappings:
      - type: from_entity
        entity: address_reply

responses:
  utter_address_reply:
    - text: "{address_reply}"
