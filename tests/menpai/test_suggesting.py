import pytest

from menpai import InputError
from menpai.gazetteer import suggesting
from menpai.gazetteer.region import read_region
from menpai.gazetteer.suggesting import MOST_SUGGESTIONS, suggest

HANGZHOU = ["浙江省", "杭州市"]


def names(level, typed, within=(), near=()):
    return [division.name for division in suggest(level, typed, within, near)]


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


def test_the_nearest_come_first():
    assert suggest("district", "西湖区", near=["江西省", "九江市"])[0].parent.name == "南昌市"
    assert names("district", "xh", near=HANGZHOU)[0] == "西湖区"
    assert names("district", "青阳", near=["四川省", "成都市"])[:2] == ["青羊区", "青阳县"]


def test_a_namesake_of_the_home_district_is_not_near():
    near = ["江西省", "南昌市", "西湖区"]
    assert suggest("town", "灵隐", near=near) == suggest("town", "灵隐")


def test_among_the_equally_far_the_largest_come_first():
    assert names("district", "hd", near=HANGZHOU)[0] == "海淀区"
    assert names("city", "gz")[0] == "广州市"


def test_with_no_address_yet_the_region_is_home(monkeypatch):
    monkeypatch.setattr(suggesting, "home_region", lambda: read_region("福州市"))
    assert suggest("district", "gl")[0].full_name == "福建省福州市鼓楼区"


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
