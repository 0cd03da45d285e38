"""What a list with counts does to an address, written or spoken."""

import pytest

import menpai

HONGSHAN, YUHANG = "湖北省武汉市洪山区", "浙江省杭州市余杭区"
PLACES = f"""名称,区划,类型,出现次数,所在道路,门牌号
保利心语,{HONGSHAN}卓刀泉街道,小区,40,文治街,32号
文治街,{HONGSHAN},道路,60,,
华中师范大学,{HONGSHAN},小区,90,,
光谷四路,{HONGSHAN},道路,90,,
锦绣龙城,{HONGSHAN}关山街道,小区,30,南湖大道,
锦秀龙城,{HONGSHAN}洪山街道,小区,20,珞狮路,
翠竹苑,{YUHANG}五常街道,小区,3,,
闻一西路,{YUHANG},道路,1,,
青禾路,{YUHANG},道路,1,,
万达广场,{YUHANG},小区,30,,
万达广场,浙江省杭州市拱墅区,小区,30,,
"""


@pytest.fixture(autouse=True)
def places(configure):
    configure("places: places.csv", places=PLACES)


def heard(*turns):
    call = menpai.Call()
    return [call.hear(text) for text in turns][-1]


def causes(result):
    return {(doubt["field"], doubt["cause"]) for doubt in result["doubts"]}


@pytest.mark.parametrize("read", [menpai.parse, heard])
@pytest.mark.parametrize("divisions", ["武汉市洪山区", "武汉", ""])
def test_a_misheard_name_is_corrected_and_never_accepted(read, divisions):
    result = read(f"{divisions}宝利心语3栋201")
    assert result["formatted"] == f"{HONGSHAN}卓刀泉街道保利心语3栋201室"
    assert result["verdict"] == "confirm" and ("poi", "corrected") in causes(result)
    assert result["fields"]["poi"]["heard"] == "宝利心语"


def test_the_start_of_a_longer_name_is_corrected():
    result = menpai.parse("武汉市洪山区华中师饭大学南湖校区")
    assert "华中师范大学南湖校区" in result["formatted"] and result["verdict"] == "confirm"


@pytest.mark.parametrize(
    ("around", "name"),
    [("", "锦绣龙城"), ("珞狮路", "锦秀龙城"), ("洪山街道", "锦秀龙城"), ("南湖大道", "锦绣龙城")],
)
def test_the_count_decides_unless_a_neighbour_does(around, name):
    result = menpai.parse(f"武汉市洪山区{around}锦袖龙城3栋201")
    assert result["address"]["poi"] == name
    assert result["fields"]["poi"]["alternatives"] == list({"锦绣龙城", "锦秀龙城"} - {name})


@pytest.mark.parametrize(
    "text",
    [
        f"{HONGSHAN}桂语山居3栋201室",
        f"{HONGSHAN}光谷十路8号",
        f"{HONGSHAN}洪山街道锦秀龙城3栋201室",
        "四川省成都市武侯区文志街8号",
    ],
)
def test_a_new_or_a_listed_name_is_left_alone(text):
    assert menpai.parse(text)["formatted"] == text


def test_a_name_that_was_seen_once_neither_corrects_nor_verifies():
    assert menpai.parse("杭州余杭区清禾路8号")["address"]["road"] == "清禾路"
    result = menpai.parse("杭州余杭区闻一西路8号")
    assert not result["fields"]["road"]["verified"] and ("road", "spelling") in causes(result)


def test_a_spelled_name_stays_and_takes_no_town():
    result = heard("武汉洪山区宝利心语3栋201", "不对，宝贝的宝")
    assert result["formatted"] == f"{HONGSHAN}宝利心语3栋201室"


@pytest.mark.parametrize(
    ("text", "place", "verdict"),
    [
        ("保利心语3栋201", f"{HONGSHAN}卓刀泉街道", "accept"),
        ("杭州翠竹苑3栋201", f"{YUHANG}五常街道", "confirm"),
        ("杭州余杭区翠竹苑3栋201", f"{YUHANG}五常街道", "accept"),
        ("杭州万达广场3栋201", "浙江省杭州市", "incomplete"),
        ("杭州青禾路8号", "浙江省杭州市", "incomplete"),
        ("武汉洪山区珞喻路8号保利心语3栋201", HONGSHAN, "accept"),
        ("杭州余杭区仓前街道翠竹苑3栋201", f"{YUHANG}仓前街道", "accept"),
        ("杭州滨江区翠竹苑3栋201", "浙江省杭州市滨江区", "accept"),
        ("武汉江夏区保利心语3栋201", "湖北省武汉市江夏区", "confirm"),
    ],
)
def test_divisions_are_supplied_as_surely_as_the_counts_allow(text, place, verdict):
    result = menpai.parse(text)
    levels = map(result["address"].get, ("province", "city", "district", "town"))
    assert ("".join(filter(None, levels)), result["verdict"]) == (place, verdict)


def test_a_caller_settles_a_guessed_division():
    assert heard("杭州翠竹苑")["question"]["text"] == f"是{YUHANG}五常街道吗？"
    agreed = heard("杭州翠竹苑", "对")
    assert (agreed["formatted"], agreed["doubts"]) == (f"{YUHANG}五常街道翠竹苑", [])
    refused = heard("杭州翠竹苑", "不是")
    assert (refused["formatted"], refused["question"]["field"]) == (
        "浙江省杭州市翠竹苑",
        "district",
    )


@pytest.mark.parametrize(
    ("said", "place"), [("杭州余杭区", f"{YUHANG}五常街道"), ("成都武侯区", "四川省成都市武侯区")]
)
def test_divisions_that_are_said_later_take_the_place_of_the_lists(said, place):
    result = heard("翠竹苑3栋201", f"{said}桂花路8号")
    assert (result["formatted"], result["other_addresses"]) == (
        f"{place}桂花路8号翠竹苑3栋201室",
        [],
    )


def test_hotwords_are_the_districts_commonest_names():
    assert heard("武汉洪山区")["question"]["hotwords"][:4] == [
        "光谷四路", "华中师范大学", "文治街", "保利心语",
    ]  # fmt: skip
    assert heard("武汉洪山区卓刀泉街道")["question"]["hotwords"][0] == "保利心语"
    assert heard("杭州余杭区")["question"]["hotwords"] == ["万达广场", "翠竹苑"]


def test_an_estate_has_one_door_key_with_or_without_its_road():
    def key(middle):
        return menpai.parse(f"武汉洪山区{middle}保利心语3栋201")["door_key"]

    assert key("") == key("文治街32号") == key("卓刀泉街道文治街") is not None
    assert key("") != key("文治街8号")


def test_several_files_make_one_list(configure):
    own = "名称,区划,别名\n保利心语,武汉市洪山区,心语小区\n"
    configure("places: [own_places.csv, places.csv]", own_places=own)
    address = menpai.parse("武汉洪山区文志街8号心语小区3栋201")["address"]
    assert (address["road"], address["poi"]) == ("文治街", "保利心语")


def test_a_village_of_the_gazetteer_still_gives_its_town(configure):
    configure("places: places.csv", places="名称,区划,出现次数\n东北村,廊坊市,9\n")
    assert menpai.parse("固安县东北村")["address"]["town"]
