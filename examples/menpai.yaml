# MENPAI_CONFIG=examples/menpai.yaml menpai serve
places: places.csv
ask_for: [name, phone]
deliverable:
  down_to: district
  any_of:
    - [poi, houseno, roomno]
    - [road, roadno]
    - [village]
