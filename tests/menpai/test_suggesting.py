import pytest

from menpai import InputError
from menpai.gazetteer.suggesting import MOST_SUGGESTIONS, suggest

HANGZHOU = ["浙江省", "杭州市"]


def names(level, typed, within=()):
    return [division.name for division in suggest(level, typed, within)]


@pytest.mark.parametrize(
    "typed",
    [
        "余",
        "余杭",
        "余杭区",
        "杭",
        "余航",
        "餘杭區",
        "yh",
        "yhq",
        "YH",
        "ｙｈ",
        "yuhang",
        "yuha",
        "yu'hang",
        "余h",
    ],
)
def test_a_district_is_found_however_it_is_typed(typed):
    assert names("district", typed, HANGZHOU)[0] == "余杭区"


@pytest.mark.parametrize(
    ("typed", "city"),
    [
        ("changsha", "长沙市"),
        ("chsh", "长沙市"),
        ("cq", "重庆市"),
        ("luan", "六安市"),
        ("bengbu", "蚌埠市"),
        ("xiamen", "厦门市"),
        ("lvliang", "吕梁市"),
        ("luliang", "吕梁市"),
        ("xian", "西安市"),
    ],
)
def test_every_reading_of_a_character_counts(typed, city):
    assert city in names("city", typed)[:5]


def test_the_characters_typed_come_before_those_that_sound_alike():
    assert names("city", "湖州")[0] == "湖州市"
    assert names("city", "福州")[:2] == ["福州市", "抚州市"]


def test_within_keeps_to_a_place():
    assert {d.parent.name for d in suggest("district", "西湖区")} >= {"杭州市", "南昌市"}
    assert suggest("district", "西湖区", ["江西省"])[0].parent.name == "南昌市"
    assert names("district", "岳麓", HANGZHOU) == []
    assert names("district", "", ["没有这个省"]) == []


def test_a_level_may_be_skipped():
    assert names("district", "chaoyang", ["北京市", "北京市"]) == ["朝阳区"]
    assert names("city", "", ["北京市"]) == ["北京市"]
    assert names("district", "xiantao", ["湖北省"]) == ["仙桃市"]
    assert names("town", "changan", ["东莞市"])[0] == "长安镇"


def test_nothing_typed_lists_what_is_there():
    assert len(names("province", "")) == 34
    assert {"上城区", "淳安县"} <= set(names("district", " ", HANGZHOU))
    assert len(names("town", "")) == MOST_SUGGESTIONS


@pytest.mark.parametrize(("level", "typed"), [("road", "a"), ("city", "a" * 201), ("city", "\0")])
def test_bad_input_is_refused(level, typed):
    with pytest.raises(InputError):
        suggest(level, typed)
