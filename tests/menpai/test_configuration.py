import shutil
from pathlib import Path

import pytest

import menpai
from menpai.provenance import provenance

PLACES = "名称,区划,别名\n翠竹苑,杭州市余杭区,翠竹小区\n荆长大道,杭州市余杭区,\n"
RELEASES = Path(__file__).with_name("releases")


def heard(*turns):
    call = menpai.Call()
    return [call.hear(text) for text in turns][-1]


@pytest.mark.parametrize("read", [menpai.parse, heard])
def test_a_listed_estate_gives_its_district_and_is_verified(configure, read):
    configure("places: places.csv", places=PLACES)
    result = read("翠竹小区3栋201")
    assert (result["formatted"], result["verdict"]) == (
        "浙江省杭州市余杭区翠竹苑3栋201室",
        "accept",
    )
    assert result["fields"]["poi"]["verified"]
    assert result["fields"]["district"]["source"] == "inferred"


@pytest.mark.parametrize("read", [menpai.parse, heard])
def test_an_estate_listed_under_a_town_gives_that_town(configure, read):
    configure("places: places.csv", places="名称,区划\n翠竹苑,杭州市余杭区五常街道\n")
    assert read("翠竹苑3栋201")["formatted"] == "浙江省杭州市余杭区五常街道翠竹苑3栋201室"


def test_parse_asks_about_its_doubt_and_not_for_a_name(configure):
    configure("{places: places.csv, ask_for: [name]}", places=PLACES)
    assert menpai.parse("杭州市滨江区翠竹苑3栋201")["question"]["field"] == "address"


@pytest.mark.parametrize("read", [menpai.parse, heard])
def test_the_list_corrects_a_mishearing_and_says_so(configure, read):
    configure("places: places.csv", places=PLACES)
    result = read("杭州余杭区京长大道8号")
    assert (result["address"]["road"], result["verdict"]) == ("荆长大道", "confirm")
    assert result["fields"]["road"]["source"] == "corrected"


def test_an_estate_that_the_list_has_in_another_district_is_doubted(configure):
    configure("places: places.csv", places=PLACES)
    result = menpai.parse("杭州市滨江区翠竹苑3栋201")
    assert (result["address"]["district"], result["verdict"]) == ("滨江区", "confirm")


def test_a_listed_place_settles_a_tie(configure):
    configure("places: places.csv", places="名称,区划\n翠苑一区,杭州市西湖区\n")
    result = menpai.parse("西湖区翠苑一区3栋201")
    assert (result["address"]["city"], result["verdict"]) == ("杭州市", "accept")


@pytest.mark.parametrize(
    ("text", "region", "verdict"),
    [
        ("人民路8号", "[]", "confirm"),
        ("南京路8号", "[]", "confirm"),
        ("荆长大道8号", "[]", "accept"),
        ("杭州人民路8号", "[]", "accept"),
        ("人民路8号", "杭州市", "accept"),
    ],
)
def test_a_name_that_every_city_has_supplies_none_undoubted(configure, text, region, verdict):
    places = PLACES + "人民路,杭州市余杭区,\n南京路,杭州市余杭区,\n"
    configure(f"{{places: places.csv, region: {region}}}", places=places)
    result = menpai.parse(text)
    assert (result["address"]["district"], result["verdict"]) == ("余杭区", verdict)


@pytest.mark.parametrize(
    ("region", "text", "place", "verdict", "causes"),
    [
        ("南京市", "鼓楼区中山路8号", "江苏省南京市鼓楼区", "accept", []),
        ("320100", "鼓楼区中山路8号", "江苏省南京市鼓楼区", "accept", []),
        ("南京市", "中山路8号", "江苏省南京市", "incomplete", []),
        ("南京市", "江苏省中山路8号", "江苏省南京市", "incomplete", []),
        ("南京江宁", "双龙大道8号", "江苏省南京市江宁区", "accept", []),
        ("南京江宁", "青岛啤酒厂", "江苏省南京市江宁区", "accept", []),
        ("成都市", "高新区天府三街8号", "四川省成都市", "accept", []),
        ("南京市", "徐州鼓楼区中山路8号", "江苏省徐州市鼓楼区", "confirm", ["outside"]),
        ("南京市", "海淀区中关村大街8号", "北京市海淀区", "confirm", ["outside"]),
        ("南京市", "郑东新区商务外环路9号", "河南省郑州市", "confirm", ["outside"]),
        ("南京江宁", "玄武区中山路8号", "江苏省南京市玄武区", "confirm", ["outside"]),
        ("杭州市", "西胡区文三路8号", "浙江省杭州市西湖区", "confirm", ["corrected"]),
        ("[南京市, 镇江市]", "京口区中山路8号", "江苏省镇江市京口区", "accept", []),
        ("[南京市, 镇江市]", "中山路8号", "江苏省", "incomplete", ["ambiguous"]),
    ],
)
def test_the_region_fills_and_never_overrules(configure, region, text, place, verdict, causes):
    configure(f"region: {region}")
    result = menpai.parse(text)
    levels = (result["address"][level] for level in ("province", "city", "district"))
    assert "".join(dict.fromkeys(filter(None, levels))) == place
    assert (result["verdict"], [doubt["cause"] for doubt in result["doubts"]]) == (verdict, causes)


def test_what_the_region_fills_is_inferred_and_is_no_address_alone(configure):
    configure("region: 南京市")
    assert menpai.parse("鼓楼区中山路8号")["fields"]["city"]["source"] == "inferred"
    for result in (menpai.parse(""), menpai.parse("3号"), heard("你好")):
        assert (result["verdict"], result["code"]) == ("none", None)


def test_what_is_deliverable_is_the_deployments_choice(configure):
    configure("deliverable: {down_to: town, any_of: [[poi, houseno, cellno, roomno]]}")
    assert heard("杭州余杭区文一西路969号")["question"]["field"] == "town"
    assert heard("杭州余杭区五常街道文一西路969号")["question"]["field"] == "poi"
    assert heard("杭州余杭区五常街道翠竹苑3栋201")["question"]["field"] == "cellno"
    assert heard("杭州余杭区五常街道翠竹苑3栋2单元201")["verdict"] == "accept"


def test_a_bare_name_answers_the_question_for_it_and_other_talk_does_not(configure):
    configure("ask_for: [name]")
    for name in ("李四", "刘洋", "欧阳娜"):
        assert heard("杭州西湖区文三路90号", f"{name}。")["name"] == name
    for talk in ("谢谢", "多少钱", "马上", "什么", "干嘛", "包邮吗"):
        assert heard("杭州西湖区文三路90号", talk)["name"] is None, talk


def test_the_name_and_phone_are_asked_for_and_read_back(configure):
    configure("ask_for: [name, phone]")
    turns = ["杭州西湖区文三路90号", "张伟", "幺三八", "零零零零", "幺二三四"]
    assert heard(turns[0])["question"]["field"] == "name"
    assert "文三路90号，收件人张伟，电话13800001234" in heard(*turns)["question"]["text"]
    assert heard(*turns, "电话不对")["question"]["field"] == "phone"
    result = heard(*turns, "对")
    assert (result["name"], result["phone"], result["status"]) == (
        "张伟",
        "13800001234",
        "confirmed",
    )


@pytest.mark.parametrize("words", ["不方便", "不方便说", "不留了"])
def test_a_caller_may_withhold_a_phone(configure, words):
    configure("ask_for: [phone]")
    assert heard("杭州西湖区文三路90号", words, "对")["status"] == "confirmed"


def test_own_wording_replaces_only_its_lines(configure):
    configure("wording: lines.yaml", lines="district: 亲，{place}哪个区呀？")
    assert heard("长沙")["question"]["text"] == "亲，长沙市哪个区呀？"
    assert heard("长沙", "岳麓区")["question"]["text"].startswith("请问")


@pytest.mark.parametrize("release", sorted(RELEASES.glob("wording-*.yaml")), ids=lambda p: p.stem)
def test_a_file_with_every_line_of_an_earlier_release_loads(configure, release):
    configure("wording: lines.yaml", lines=release.read_text("utf-8").replace("请问", "亲，"))
    assert heard("长沙")["question"]["text"] == "亲，是长沙市的哪个区或县？"
    changed = heard("杭州市西湖区文三路90号3栋602室", "不对，是603室")["question"]["text"]
    assert "从602室改成603室" in changed


def test_the_example_works(configure, tmp_path):
    examples = Path(__file__).parents[2] / "examples"
    shutil.copy(examples / "places.csv", tmp_path)
    configure((examples / "menpai.yaml").read_text("utf-8"))
    assert heard("杭州西湖区文三路90号")["question"]["field"] == "name"


@pytest.mark.parametrize(
    ("settings", "lines", "cause"),
    [
        ("asks_for: [name]", "", "unknown field `asks_for`"),
        ("deliverable: {any_of: [[door]]}", "", "no such field below the district: door"),
        ("region: 朝阳区", "", "region: 朝阳区 may be"),
        ("region: [南京市, 火星市]", "", "region: no division is called 火星市"),
        ("places: missing.csv", "", "missing.csv"),
        ("wording: lines.yaml", "greeting: 你好", "no line called greeting"),
        ("wording: lines.yaml", "read_back: 对吗", "read_back takes {place}"),
    ],
)
def test_a_mistake_is_named(configure, settings, lines, cause):
    configure(settings, lines=lines)
    with pytest.raises(menpai.InputError, match=cause):
        heard("杭州")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("ask_for: [name]\nask_for: [phone]", "line 2: ask_for is given twice"),
        ("deliverable:\n  down_to: town\n  down_to: city", "line 3: down_to is given twice"),
        ("deliverable: {any_of: [[]]}", "no empty one"),
    ],
)
def test_a_rule_that_would_be_lost_is_an_error(configure, settings, cause):
    configure(settings)
    with pytest.raises(menpai.InputError, match=cause):
        menpai.parse("杭州市余杭区")


def test_a_changed_places_file_changes_the_provenance(configure):
    configure("places: places.csv", places=PLACES)
    before = provenance()
    assert provenance() == before
    configure("places: places.csv", places=PLACES.replace("翠竹小区", "翠竹花园"))
    assert provenance() != before
