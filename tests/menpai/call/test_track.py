"""The tracker on true frames, beside a human agent. Each case is named for what it shows."""

import pytest

from address_models.labels import Span
from address_models.tagger.frames import Frame, Marked
from menpai import Call, models

HOME = "湖南省长沙市岳麓区"
ASKED = "A: 地址是哪里"
WHERE = "C: {city:长沙}{district:岳麓区}"
GIVEN = WHERE + "{road:枫林三路}{roadno:二百零八号}{poi:桂语山居}{houseno:三栋}{roomno:五零二}"
LINE = "枫林三路208号桂语山居3栋502室"


def changed(old, new):
    return LINE.replace(old, new)


# What follows GIVEN; the line below the district; and the cause of the doubt, if there is one.
AFTER_AN_ADDRESS = {
    "unmarked talk changes nothing": (["C: 上次收了三百八，二十八号来"], LINE, None),
    "a correction replaces": (["C no: 说错了{houseno:五栋}"], changed("3栋", "5栋"), None),
    "the right value may come first": (
        ["C no: 是{houseno:5栋}，我刚才说成{houseno-:3栋}了"],
        changed("3栋", "5栋"),
        None,
    ),
    "of two values in a no, the old one is the wrong one": (
        ["C no: 是{roomno:602}不是{roomno:502}"],
        changed("502", "602"),
        None,
    ),
    "so it is of two characters": (
        ["C no: 贵宾的{char:贵}，不是桂花的{char:桂}"],
        changed("桂", "贵"),
        None,
    ),
    "digits that are placed are a piece": (
        ["C no: {where:头两位}是{roomno:六一}"],
        changed("502", "612"),
        None,
    ),
    "a name takes the field of the one that it replaces": (
        ["C no: 不是{poi-:桂语山居}，是{subpoi:桂语江居}"],
        changed("山居", "江居"),
        None,
    ),
    "a denial alone deletes nothing": (["C no: 不是{roomno-:五零二}"], LINE, "denied"),
    "a named field is denied": (["C no: 路名不对"], LINE, "denied"),
    "a bare no doubts the whole": (["C no: 好像不对"], LINE, "refused"),
    "a change that is no correction only challenges": (["C: 对门{roomno:五零三}"], LINE, "rival"),
    "a challenge that is insisted on stands": (
        ["C: {roomno:五零三}", "C: {roomno:五零三}啊"],
        changed("502", "503"),
        None,
    ),
    "an added part is added": (["C: 还有{cellno:二单元}"], changed("3栋", "3栋2单元"), None),
    "an agent's slip is doubted": (["A: {houseno:七栋}是吧"], LINE, "rival"),
    "the caller's no ends it": (["A: {houseno:七栋}是吧", "C no: {houseno:三栋}"], LINE, None),
    "a slip that the caller quotes is not taken up": (
        ["A: {houseno:七栋}是吧", "C no: 是{houseno:三栋}，哪来的{houseno:七栋}"],
        LINE,
        None,
    ),
    "a bare no ends it too": (["A: {houseno:七栋}是吧", "C no: 不是"], LINE, None),
    "a yes to a slip only challenges": (["A: {houseno:七栋}是吧", "C yes: 嗯对"], LINE, "rival"),
    "digits that stress the right value are no other field": (
        ["A: {roomno:五二}是吧", "C no: 你漏了个零，{floorno:五零}"],
        LINE,
        None,
    ),
    "a misheard echo is the caller's name": (["A: {poi:贵语山居}", "C yes: 对"], LINE, None),
    "a misheard echo moves no division": (["A: {district:月路区}", "C yes: 对"], LINE, None),
    "an agent's word in passing is no part": (["A: 这里是{subpoi:大金空调}"], LINE, None),
    "the floor that an agent reads off the room is none": (
        ["A: {floorno:五楼}{roomno:五零二}", "C yes: 对"],
        LINE,
        None,
    ),
    "one digit by its place": (
        ["C no: {where:最后一位}是{roomno~:七}"],
        changed("502", "507"),
        None,
    ),
    "a piece of a name": (["C no: 不是{road-:三路}是{road~:二路}"], changed("三路", "二路"), None),
    "a piece that fits nowhere is a doubt": (["C no: 是{roomno~:七}"], LINE, "unapplied"),
    "a spelled character": (["C no: 是贵宾的{char:贵}"], changed("桂", "贵"), None),
    "a spelling outlasts a later mishearing": (
        ["C no: 是贵宾的{char:贵}", "C: {poi:桂语山居}"],
        changed("桂", "贵"),
        None,
    ),
    "an agent's spelling waits for a yes": (["A: 是贵宾的{char:贵}吗"], LINE, None),
    "and counts with one": (["A: 是贵宾的{char:贵}吗", "C yes: 对"], changed("桂", "贵"), None),
    "a spelling that fits no name is a doubt": (["C no: 是文化的{char:文}"], LINE, "unapplied"),
    "a disowned address stays, in doubt": (["C disown: 不寄这里了"], LINE, "disowned"),
    "the next one is not blended with it": (
        ["C disown: 不寄这里了", "C: {district:岳麓区}{poi:翠竹苑}{houseno:一栋}{roomno:一零一}"],
        "翠竹苑1栋101室",
        None,
    ),
    "its district is then nobody's word": (
        ["C disown: 改寄{poi:翠竹苑}{houseno:一栋}{roomno:一零一}"],
        "翠竹苑1栋101室",
        "hearsay",
    ),
    "a second address that comes unannounced is doubted": (
        ["C: {district:岳麓区}{road:麓山南路}{roadno:九号}"],
        "麓山南路9号",
        "switched",
    ),
    "a part that does not exist is taken out": (
        ["A: {houseno:三栋}{roomno:五零二}", "C none: 我们没有楼号"],
        changed("3栋", ""),
        None,
    ),
}
# What follows WHERE, and the line below the district.
TOLD_IN_PIECES = {
    "any order": (["C: {roomno:302}，{poi:青禾苑}的", "C: {houseno:六}"], "青禾苑6栋302室"),
    "a self-repair": (["C: {road:青禾路}{roadno:三号}啊不{roadno:五号}"], "青禾路5号"),
    "a name and a number cut across turns": (
        ["C: {poi:青禾}", "A: 嗯", "C: {road+:路}{roadno:一百}", "A: 嗯", "C: {roadno+:零八号}"],
        "青禾路108号",
    ),
    "the agent supplies a suffix": (
        ["C: {road:青禾路}{roadno:九十九}", "A: {roadno:99弄}"],
        "青禾路99弄",
    ),
    "a road and then its lane": (
        ["C: {road:青禾路}，{road:纱帽巷}{roadno:14号}"],
        "青禾路纱帽巷14号",
    ),
    "a phase goes before the building": (
        ["C: {poi:青禾苑}{houseno:6栋}{roomno:302}", "C: 是{subpoi:二期}"],
        "青禾苑二期6栋302室",
    ),
    "a firm stays after its floor": (
        ["C: {poi:青禾大厦}{floorno:8楼}{subpoi:云杉数据}"],
        "青禾大厦8楼云杉数据",
    ),
    "one phase replaces another": (
        ["C: {poi:青禾苑}{subpoi:三期}{roomno:302}", "C no: {subpoi:五期}"],
        "青禾苑五期302室",
    ),
    "a sub-number goes on from its number": (
        ["C: {road:青禾路}{roadno:53号}", "A: 嗯", "C: {roadno:附2号}", "C no: {roadno:附3号}"],
        "青禾路53号附3号",
    ),
    "a number that is stressed is said once": (
        ["C: {road:青禾路}{roadno:四百一十}，{roomno:四幺零}"],
        "青禾路410号",
    ),
    "a stutter is no digit": (["C: {road:青禾路}{roadno:六六十三号}"], "青禾路63号"),
    "an echo that is far likelier spelled is taken": (
        ["C: {road:仁民路}{roadno:8号}", "A: {road:人民路}"],
        "人民路8号",
    ),
    "a number of five digits": (["C: {road:青禾路}{roadno:二万二千零九号}"], "青禾路22009号"),
    "numbers that sound alike are not one": (
        ["C: {road:青禾路}{subroad:四巷}啊不{subroad:十巷}{subroadno:2号}"],
        "青禾路十巷2号",
    ),
}


@pytest.mark.parametrize(
    ("lines", "rest", "cause"), AFTER_AN_ADDRESS.values(), ids=AFTER_AN_ADDRESS
)
def test_after_an_address(play, lines, rest, cause):
    result = play(ASKED, GIVEN, *lines)
    assert result["formatted"] == HOME + rest
    assert ({doubt["cause"] for doubt in result["doubts"]} - {"unsure"}) == {cause} - {None}


@pytest.mark.parametrize(("lines", "rest"), TOLD_IN_PIECES.values(), ids=TOLD_IN_PIECES)
def test_told_in_pieces(play, lines, rest):
    assert play(ASKED, WHERE, *lines)["formatted"] == HOME + rest


def test_a_name_cut_across_turns_points_to_its_words_in_both(play):
    result = play(WHERE + "{road:青禾}", "A: 嗯", "C: 呃，{road+:路}{roadno:十八号}")
    assert result["fields"]["road"]["spans"] == [
        {"turn": 0, "start": 5, "end": 7},
        {"turn": 2, "start": 2, "end": 3},
    ]


def test_a_road_with_no_suffix_gets_one_as_a_guess(play):
    result = play(ASKED, WHERE, "C: {road:青禾}{roadno:八号}")
    assert (result["address"]["road"], result["doubts"][0]["cause"]) == ("青禾路", "guessed")


def test_a_district_is_not_taken_for_its_city_again(play):
    assert play("C: {city:岳阳市}{district:岳阳楼区}")["address"]["district"] == "岳阳楼区"


def test_a_changed_city_drops_the_district_under_it(play):
    address = play(ASKED, GIVEN, "C no: 不是{city-:长沙}是{city:株洲}")["address"]
    assert (address["city"], address["district"]) == ("株洲市", None)


def test_another_address_is_cut_by_the_written_parser_and_kept_apart(play):
    result = play(ASKED, GIVEN, "C: 发票寄{other:杭州余杭区文一西路九百六十九号}")
    assert result["formatted"] == HOME + LINE
    assert result["other_addresses"] == ["浙江省杭州市余杭区文一西路969号"]


def test_what_only_the_agent_said_is_doubted_until_the_caller_agrees(play):
    read = play("A" + GIVEN[1:] + "对吗")
    (doubt,) = read["doubts"]
    assert doubt["cause"] == "hearsay" and read["fields"]["roomno"]["doubted"]
    assert all(value in doubt["text"] for value in read["address"].values())
    result = play("C yes: 对")
    assert (result["verdict"], result["status"]) == ("accept", "confirmed")


def test_a_choice_between_the_agents_places(play):
    lines = "C: {district:白云区}", "A: {city:广州}的还是{city:贵阳}的", "C: 前面那个"
    assert play(*lines)["address"]["city"] == "广州市"


def test_an_unlikely_mark_in_talk_changes_nothing_and_goes_to_the_judge(play):
    play(ASKED, GIVEN)
    assert play("C: 上次收了我{cellno:三}块", chance=0.4)["formatted"] == HOME + LINE
    assert play.state.gathered.signals.overlooked == 0.4


def test_an_address_that_rests_on_an_unlikely_mark_is_doubted_there(play):
    play(ASKED, WHERE + "{road:枫林三路}")
    result = play("C: {roadno:二百零八}", chance=0.45)
    assert [(doubt["field"], doubt["cause"]) for doubt in result["doubts"]] == [
        ("roadno", "unsure")
    ]


def test_the_contact_and_a_cancellation_are_heard_beside_an_agent(play):
    result = play(
        ASKED, GIVEN, "C: 收件人{name:张三}，{phone:幺三八}", "C: {phone+:零零幺三八零零零}"
    )
    assert (result["name"], result["phone"]) == ("张三", "13800138000")
    assert play("C cancel: 不修了，取消吧")["status"] == "cancelled"


def test_a_phones_last_digits_do_not_replace_it(play):
    assert play(ASKED, "C: {phone:13800138000}", "C: 尾号{phone:8000}")["phone"] == "13800138000"


def test_of_a_turn_with_endless_parts_the_first_and_the_last_count(play):
    result = play(ASKED, WHERE + "{poi:青禾苑}" + "{roomno:101}啊" * 100 + "{roomno:302}")
    assert (result["formatted"], result["verdict"]) == (HOME + "青禾苑302室", "confirm")


@pytest.mark.parametrize(("chance", "district"), [(0.55, "岳麓区"), (0.95, None)])
def test_an_only_address_is_the_calls_unless_it_is_surely_another(monkeypatch, chance, district):
    entities = [Span(1, 3, "city"), Span(3, 6, "district")]
    frame = Frame(
        "到长沙岳麓区取件", [Marked(1, 6, "other", probability=chance)], entities=entities
    )
    monkeypatch.setattr(models.tagger(), "read", lambda *_: frame)
    assert Call().hear(frame.text)["address"].get("district") == district


def test_two_values_from_a_caller_who_does_not_know_are_doubted(play):
    said = "{city:长沙}{district:岳麓区}{road:枫林三路}{roadno:九十号}或者{roadno:九十二号}"
    result = play("A: 地址", f"C none: {said}")
    assert (result["verdict"], result["address"]["roadno"]) == ("confirm", "92号")
    assert result["fields"]["roadno"]["alternatives"] == ["90号"]
    assert play("C: {roadno:九十号}")["formatted"].endswith("枫林三路90号")
