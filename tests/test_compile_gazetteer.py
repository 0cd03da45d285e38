from scripts.compile_gazetteer import Row, doubled

OLDER = [{"areaCode": "500109", "name": "水土镇"}, {"areaCode": "500109", "name": "歇马街道"}]


def test_a_moved_town_may_stand_in_one_county_only():
    moved = [Row(4, "500109001", "歇马街道"), Row(4, "500157005", "水土街道")]
    assert doubled(moved, OLDER) == []
    assert doubled([*moved, Row(4, "500109008", "水土街道")], OLDER) == [
        "水土街道 is in both 500109 and 500157"
    ]
