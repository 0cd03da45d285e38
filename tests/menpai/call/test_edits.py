"""An agent's edits against what is said, on true frames."""

from itertools import count
from random import Random

import pytest

from menpai import InputError
from menpai.call import editing
from menpai.call.edits import Edit
from menpai.call.state import dump, load
from menpai.limits import ConflictError
from menpai.result import value_of
from tests.menpai.talk import assert_sound

ASKED = "A: 地址是哪里"
DOOR = "{road:文三路}{roadno:九十号}{poi:保利心语}{houseno:五栋}{roomno:五零二}"
HANGZHOU = "C: {city:杭州}{district:余杭区}" + DOOR
LINE = "浙江省杭州市余杭区文三路90号保利心语5栋502室"
PHONE, OTHER_PHONE = "13812345678", "13987654321"


class Desk:
    def __init__(self, play):
        self.play, self.versions = play, count(1)

    def hear(self, *lines):
        self.play.state = load(dump(self.play.state))
        return self.play(*lines)

    def edit(self, field, value, code="", turn=None, id=""):
        turn = self.play.state.turns if turn is None else turn
        made = Edit(field, value, turn, code, id, version=next(self.versions))
        return self.do(editing.edit, made)

    def undo(self, edit_id):
        return self.do(editing.undo, edit_id, next(self.versions))

    def do(self, change, *arguments):
        self.play.state = change(self.play.state, *arguments)
        return self.hear()


@pytest.fixture
def empty(play):
    play(ASKED)
    return Desk(play)


@pytest.fixture
def desk(empty):
    empty.hear(HANGZHOU)
    return empty


def doubts(result):
    return [(doubt["field"], doubt["cause"]) for doubt in result["doubts"]]


def choices(result, field):
    return [(choice["name"], choice["code"]) for choice in result["fields"][field]["choices"]]


def conflict(result, field):
    """What stands against the edit."""
    assert (result["verdict"], doubts(result)) == ("confirm", [(field, "rival")])
    assert result["fields"][field]["source"] == "edited"
    return result["fields"][field]["alternatives"]


@pytest.mark.parametrize(("said", "room"), [("五零二", "502室"), ("六零三", "603室")])
def test_a_blank_gives_way_to_what_the_caller_then_says(desk, said, room):
    blanked = desk.edit("roomno", "")
    assert "roomno" not in blanked["address"] and blanked["fields"]["roomno"]["source"] == "edited"
    result = desk.hear(f"C: {{roomno:{said}}}")
    assert (result["address"]["roomno"], result["verdict"]) == (room, "accept")
    assert desk.do(editing.confirm)["address"]["roomno"] == room


def test_a_blanked_phone_can_be_given_again(desk):
    desk.hear(f"C: {PHONE}")
    assert desk.edit("phone", "")["phone"] is None
    assert desk.hear(f"C: {PHONE}")["phone"] == PHONE


@pytest.mark.parametrize(
    ("field", "typed", "line", "heard"),
    [
        ("phone", PHONE, f"C: 电话{OTHER_PHONE}", OTHER_PHONE),
        ("name", "张三", "C: 收件人{name:李四}", "李四"),
        ("roomno", "601", "C no: 不对是{roomno:七零三}", "703室"),
        ("roomno", "1601", "C no: {where:最后一位}是{roomno~:七}", "1607室"),
        ("roadno", "18", "C no: 是{roadno:十八号附二号}", "18号附2号"),
    ],
)
def test_later_speech_conflicts_until_the_agent_picks(desk, field, typed, line, heard):
    desk.edit(field, typed)
    desk.hear(line)
    assert conflict(desk.hear("A: 好的"), field) == [heard]
    assert desk.edit(field, typed)["verdict"] == desk.hear("A: 好的")["verdict"] == "accept"


@pytest.mark.parametrize(
    ("field", "typed", "line"),
    [
        ("houseno", "6栋", "C: {houseno:六号楼}"),
        ("poi", "保利馨语", "C: {poi:宝利心语}"),
        ("phone", "138 1234 5678", f"C: {PHONE}"),
        ("district", "西湖区", "C: {district:西湖}"),
    ],
)
@pytest.mark.parametrize("is_stale", [False, True])
def test_the_same_in_other_words_is_no_conflict(desk, field, typed, line, is_stale):
    if not is_stale:
        desk.edit(field, typed)
    result = desk.hear(line)
    assert (desk.edit(field, typed, turn=2) if is_stale else result)["verdict"] == "accept"


def test_a_later_note_joins_the_typed_one(desk):
    desk.hear("C: {note:放门口}")
    assert desk.edit("note", "放驿站")["note"] == "放驿站"
    result = desk.hear("C: {note:东门对面}")
    assert (result["note"], result["fields"]["note"]["source"]) == ("放驿站，东门对面", "edited")


def test_the_caller_can_deny_an_edit_and_agree_to_one(desk):
    desk.edit("roomno", "601")
    assert doubts(desk.hear("C no: 不是{roomno-:六零一}")) == [("roomno", "denied")]
    assert desk.hear("C: 哦是{roomno:六零一}")["verdict"] == "accept"
    read_back = "A" + HANGZHOU[1:].replace("五零二", "六零一")
    assert desk.hear(read_back, "C yes: 对")["status"] == "confirmed"


@pytest.mark.parametrize(
    ("city", "picked", "code", "said", "its_code"),
    [
        ("上海", "徐汇区", "310104", "浦东新区", "310115"),
        ("长沙", "岳麓区", "430104", "长沙县", "430121"),
        ("苏州", "吴中区", "320506", "昆山市", "320583"),
        ("南京", "玄武区", "320102", "鼓楼区", "320106"),
    ],
)
def test_a_district_said_against_a_pick_is_a_choice(empty, city, picked, code, said, its_code):
    empty.hear(f"C: {{city:{city}}}" + DOOR)
    before = empty.edit("district", picked, code)
    result = empty.hear(f"C no: 不对，是{{district:{said}}}")
    assert (conflict(result, "district"), result["formatted"]) == ([said], before["formatted"])
    assert choices(result, "district") == [(said, its_code)]
    taken = empty.edit("district", said, its_code, id="theirs")
    assert (taken["code"], taken["verdict"]) == (its_code, "accept")
    empty.undo("theirs")
    kept = empty.edit("district", picked)
    assert (kept["code"], kept["verdict"], kept["question"]["field"]) == (code, "accept", "address")


def test_a_misheard_choice_is_the_real_division_nearby(empty):
    empty.hear("C: {city:成都}" + DOOR)
    empty.edit("district", "武侯区")
    result = empty.hear("C no: 是{district:青阳区}")
    assert choices(result, "district") == [("青羊区", "510105")]
    assert empty.edit("district", "青阳区")["code"] == "510105"


def test_the_choices_of_a_tie_have_their_codes(empty):
    result = empty.hear("C: {district:朝阳区}" + DOOR)
    assert choices(result, "city") == [("北京市", "110000"), ("长春市", "220100")]
    assert empty.edit("city", "长春市", "220100")["code"] == "220104"


def test_a_code_tells_a_division_from_its_namesake_and_brings_the_levels_above(desk):
    result = desk.edit("district", "西湖区", "360103")
    assert result["formatted"].startswith("江西省南昌市西湖区文三路")
    assert result["verdict"] == "accept"
    assert desk.edit("district", "板桥区", "台湾省新北市板桥区")["address"]["city"] == "新北市"


@pytest.mark.parametrize(
    ("field", "value", "code", "cause"),
    [
        ("district", "青阳区", "", "no district named"),
        ("district", "西湖区", "999999", "no division with the code"),
        ("road", "文三路", "330106", "`code` goes only"),
        ("phone", "abc", "", "not a telephone number"),
        ("phone", "1381234567", "", "not a telephone number"),
        ("phone", "13812345678abc", "", "not a telephone number"),
    ],
)
def test_what_a_field_cannot_hold_is_refused(desk, field, value, code, cause):
    with pytest.raises(InputError, match=cause):
        desk.edit(field, value, code)


@pytest.mark.parametrize(
    ("typed", "phone"),
    [
        ("１３８ １２３４ ５６７８", PHONE),
        ("+86 138-1234-5678", PHONE),
        ("(0571) 8888 6666", "0571-88886666"),
        ("88886666", "88886666"),
        ("+852 2123 4567", "+85221234567"),
    ],
)
def test_a_phone_is_taken_as_people_type_it(desk, typed, phone):
    assert desk.edit("phone", typed)["phone"] == phone


@pytest.mark.parametrize("town", ["", "{town:五常街道}"])
def test_a_blank_district_is_missing_until_it_is_given(empty, town):
    empty.hear("C: {city:杭州}{district:余杭区}" + town + DOOR)
    result = empty.edit("district", "")
    assert (result["verdict"], result["missing"]) == ("incomplete", ["district"])
    assert (result["code"], result["door_key"]) == ("330100", None)
    assert empty.hear("C: {district:余杭区}")["verdict"] == "accept"


def test_a_blank_district_keeps_the_city_that_it_gave(empty):
    empty.hear("C: {district:余杭区}" + DOOR)
    assert empty.edit("district", "")["code"] == "330100"
    assert empty.hear("C: {district:西湖区}")["code"] == "330106"


def test_a_town_that_is_blanked_or_unlisted_takes_its_code_with_it(empty):
    empty.hear("C: {district:余杭区}{town:五常街道}" + DOOR)
    assert empty.edit("town", "")["code"] == "330110"
    result = empty.edit("town", "未来科技街道")
    assert (result["code"], result["address"]["town"]) == ("330110", "未来科技街道")


@pytest.mark.parametrize("town", ["望岳街道", "太平镇", "乌镇镇"])
@pytest.mark.parametrize("is_heard", [False, True])
def test_a_typed_town_does_not_move_the_address_to_a_far_namesake(empty, town, is_heard):
    empty.hear("C: {city:杭州}{district:余杭区}" + f"{{town:{town}}}" * is_heard + DOOR)
    result = empty.edit("town", town)
    assert (result["code"], result["address"]["town"], doubts(result)) == ("330110", town, [])


@pytest.mark.parametrize("code", ["", "220122"])
def test_the_county_that_a_town_overruled_is_put_back_with_that_town(empty, code):
    assert empty.hear("C: {district:农安县}{town:合隆镇}" + DOOR)["address"]["district"] == "宽城区"
    assert "农安县合隆镇文三路" in empty.edit("district", "农安县", code)["formatted"]
    confirmed = empty.do(editing.confirm)
    assert "农安县合隆镇文三路" in confirmed["formatted"] and confirmed["verdict"] == "accept"


def test_a_typed_town_replaces_the_city_that_followed_from_the_old_one(empty):
    empty.hear("C: {town:望岳街道}" + DOOR)
    assert empty.edit("town", "仓前街道")["address"].get("city") != "长沙市"


def test_a_typed_village_gives_its_own_town(empty):
    heard = empty.hear("C: {district:固安县}{community:东北村}{roadno:八号}")["address"]["town"]
    assert heard and "town" not in empty.edit("community", "没有这个村")["address"]


NEW_ADDRESS = "C: {city:宁波}{district:海曙区}{road:中山路}{roadno:八号}{poi:翠竹苑}{houseno:一栋}"


def test_a_new_address_takes_no_edit_of_the_old_one(desk):
    for field, value in ("roomno", "601"), ("district", "西湖区"), ("phone", PHONE):
        desk.edit(field, value, id=field)
    result = desk.hear("C disown: 换个地址", NEW_ADDRESS)
    assert (result["formatted"], result["phone"]) == ("浙江省宁波市海曙区中山路8号翠竹苑1栋", PHONE)
    assert result["other_addresses"] == [LINE.replace("502", "601").replace("余杭", "西湖")]
    with pytest.raises(ConflictError):
        desk.undo("roomno")


def test_a_note_and_a_late_edit_from_the_old_address_are_doubted(desk):
    desk.edit("note", "放东门")
    desk.hear("C disown: 换个地址", NEW_ADDRESS)
    result = desk.edit("roomno", "601", turn=2)
    assert doubts(result) == [("roomno", "earlier_address"), ("note", "earlier_address")]
    assert desk.do(editing.confirm)["verdict"] == "accept"


@pytest.mark.parametrize("opening", [[ASKED], []], ids=["an agent", "the bot"])
def test_a_correction_of_a_confirmed_edit_opens_the_call_again(play, opening):
    desk = Desk(play)
    desk.hear(*opening, HANGZHOU)
    desk.edit("roomno", "601")
    desk.do(editing.confirm)
    result = desk.hear("C: 房间是{roomno:七零三}")
    assert (result["status"], result["was_confirmed"]) == ("open", True)
    assert conflict(result, "roomno") == ["703室"]
    assert desk.do(editing.confirm)["verdict"] == "accept"


def test_the_bot_saves_an_edit_that_the_caller_agrees_to(play):
    desk = Desk(play)
    desk.hear(HANGZHOU)
    desk.edit("roomno", "601")
    desk.edit("district", "西湖区")
    result = desk.hear("C yes: 对")
    assert (result["status"], result["address"]["roomno"]) == ("confirmed", "601室")


def test_the_bot_hands_over_a_conflict_that_no_yes_can_settle(play):
    desk = Desk(play)
    desk.hear(HANGZHOU)
    desk.edit("phone", PHONE)
    assert desk.hear(f"C: {OTHER_PHONE}", "C yes: 对")["status"] == "handed_over"


@pytest.mark.parametrize(
    ("line", "field", "value"),
    [
        ("C no: 不是{roomno-:五零二}", "roomno", "601"),
        ("C no: 不对", "roomno", "601"),
        ("A: 是{roomno:六零一}吧", "roomno", "502"),
        ("C: {district:西湖区}", "district", "余杭区"),
        ("C: {city:南京}", "city", "杭州市"),
    ],
)
def test_mending_a_doubt_takes_it_away_and_an_undo_brings_it_back(desk, line, field, value):
    before = desk.hear(line)
    mended = desk.edit(field, value, id="e")
    assert before["doubts"] and (mended["verdict"], mended["doubts"]) == ("accept", [])
    assert mended["formatted"] in mended["question"]["text"]
    assert desk.undo("e") == before


def test_mending_the_unsure_part_does_not_move_the_doubt_to_another(empty):
    empty.hear("C: {city:杭州}{district:余杭区}{road:文三路}{roadno:九十号}")
    assert doubts(empty.play("C: {roomno:五零二}", chance=0.55)) == [("roomno", "unsure")]
    assert empty.edit("roomno", "502")["verdict"] == "accept"


def test_an_undo_gives_back_all_that_the_edit_displaced(desk):
    desk.edit("note", "放驿站")
    before = desk.edit("town", "仓前街道")
    desk.edit("note", "", id="note")
    assert "town" not in desk.edit("district", "西湖区", id="district")["address"]
    desk.undo("district")
    assert desk.undo("note") == before


def test_an_undo_leaves_a_later_edit_alone(desk):
    desk.edit("town", "仓前街道")
    desk.edit("town", "五常街道", id="mine")
    desk.edit("town", "良渚街道", id="theirs")
    with pytest.raises(ConflictError, match="no longer holds"):
        desk.undo("mine")
    desk.edit("district", "西湖区", id="district")
    desk.edit("town", "灵隐街道")
    assert desk.undo("district")["address"]["town"] == "灵隐街道"


@pytest.mark.parametrize("reply", [[], ["C yes: 对"]])
def test_two_cities_that_the_agent_offers_stay_open(empty, reply):
    empty.hear("C: {district:朝阳区}" + DOOR)
    result = empty.hear("A: 是{city:北京}的还是{city:长春市}的", *reply)
    assert (result["verdict"], result["address"]["city"]) == ("incomplete", None)
    assert empty.hear("C: {city:长春}的")["verdict"] == "accept"


def test_a_city_that_the_agent_guesses_is_doubted_until_the_caller_agrees(empty):
    result = empty.hear("C: {district:朝阳区}" + DOOR, "A: 是{city:长春}的吗")
    assert doubts(result) == [("city", "hearsay")]
    assert empty.hear("C yes: 对")["verdict"] == "accept"


LINES = [
    HANGZHOU, NEW_ADDRESS, "A" + HANGZHOU[1:], "C yes: 对", "C no: 不对", "C disown: 换个地址",
    "C no: 是{roomno:七零三}", "C no: 不是{roomno-:六零一}", "C none: 没有房间号", f"C: {PHONE}",
    "C no: {district:浦东新区}{town:张江镇}", "C no: 不是{district-:西湖区}", "C: {city:长春}",
    "C: {district:朝阳区}", "C: {town:五常街道}", "C: {char:宝}贝的宝", "A: {district:滨江区}吗",
    "C: {community:东北村}{village_group:三组}", "C: {note:放门口}", "C no: 电话不对",
]  # fmt: skip
TYPED = {
    "province": ["北京", "江西省"], "city": ["上海", "东莞市", "杭州"], "roomno": ["601", "7"],
    "district": ["西湖区", "朝阳区", "仙桃市"], "town": ["仓前街道", "长安镇", "没有这个镇"],
    "poi": ["保利馨语"], "community": ["东北村"], "phone": [OTHER_PHONE], "note": ["放驿站"],
}  # fmt: skip


@pytest.mark.parametrize("opening", [[ASKED], []], ids=["an agent", "the bot"])
def test_in_any_order_an_edit_holds_its_field_and_an_undo_leaves_no_trace(play, opening):
    fresh = play.state
    for seed in [*range(20), 300]:
        rng, desk, play.state = Random(seed), Desk(play), fresh
        result = desk.hear(*opening)
        for _ in range(12):
            field = rng.choice(list(TYPED))
            if rng.random() < 0.5:
                result = desk.hear(rng.choice(LINES))
            elif rng.random() >= 0.15:
                result = edited_and_maybe_undone(desk, field, rng)
            elif result["formatted"]:
                result = desk.do(editing.confirm)
                edits = [f for f in result["fields"].values() if f["source"] == "edited"]
                assert not any(edit["doubted"] for edit in edits)
            assert_sound(result)


def edited_and_maybe_undone(desk, field, rng):
    before, value = desk.hear(), rng.choice([*TYPED[field], "", None])
    after = desk.edit(field, value, id=(edit_id := str(next(desk.versions))))
    if value is not None and after["formatted"]:
        held = value_of(after, field) or ""
        assert held.startswith(value) and bool(held) == bool(value)
    if rng.random() < 0.3:
        after = desk.undo(edit_id)
        assert (after["address"], after["doubts"]) == (before["address"], before["doubts"])
    return after
