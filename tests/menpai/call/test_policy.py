"""The bot's next line, on true frames."""

import pytest

from menpai.call import editing
from menpai.call.step import bot_line, step

GIVEN = "C: {city:长沙}{district:岳麓区}{poi:桂语山居}{houseno:三栋}{roomno:六零三}"
LINE = "湖南省长沙市岳麓区桂语山居3栋603室"
YES = "C yes: 没毛病"

# What follows GIVEN, the status, and what the bot's next line holds.
CASES = {
    "the read-back": ([], "open", f"跟您核对一下：{LINE}，对吗？"),
    "a yes saves": ([YES], "confirmed", f"地址已保存：{LINE}"),
    "a yes with a note saves": (["C yes: 对，{note:放门口}"], "confirmed", "已保存"),
    "a change is named": (["C no: {roomno:604}"], "open", "房间号从603室改成604室，其他不变"),
    "a change is never a yes": (["C yes: 对，{roomno:604}"], "open", "从603室改成604室"),
    "an addition is named": (["C: {cellno:二单元}"], "open", "好的，加上2单元，其他不变"),
    "two are one phrase": (["C: {cellno:二单元}{floorno:六楼}"], "open", "加上2单元6楼，其他"),
    "so is a part that went": (["C none: 没有楼号"], "open", "好的，去掉3栋，其他不变"),
    "a changed district has it all read again": (
        ["C no: 是{district:天心区}"],
        "open",
        "跟您核对一下：" + LINE.replace("岳麓", "天心"),
    ),
    "a denied unit is struck out": (
        ["C: {cellno:二单元}", "C no: 不是{cellno-:二单元}"],
        "open",
        "好的，去掉2单元",
    ),
    "a denied building is asked for": (["C no: 不是{houseno-:三栋}"], "open", "几栋"),
    "and struck out the second time": (["C no: 不是{houseno-:三栋}"] * 2, "open", "去掉3栋"),
    "a bare no": (["C no: 不对"], "open", "请问哪里不对"),
    "a no that names a field": (["C no: 房间号不对"], "open", "房间号是多少"),
    "a no that is taken back": (["C no: 不对", "C yes: 哦是对的"], "open", "跟您核对一下"),
    "a wait": (["C wait: 等下"], "open", "好的，不着急。跟您核对"),
    "asking again is no failure": (["C repeat: 啊？"] * 4, "open", "跟您核对一下"),
    "other talk is led back": (["C: 你们的运费为什么这么贵啊"], "open", "可以说“转人工”"),
    "three failures hand over": (["C: 呃"] * 3, "handed_over", "转人工"),
    "silence is one": (["C: "], "open", "请回答“对”"),
    "it asks before it starts again": (["C disown: 重新来"], "open", "要重新说一遍地址吗"),
    "and then does": (["C disown: 重新来", YES], "open", "请问您的地址是哪里"),
    "or does not": (["C disown: 重新来", "C no: 不用"], "open", LINE),
    "a plain cancellation": (["C cancel: 取消吧"], "cancelled", "不登记"),
    "talk after a yes": ([YES, "C: 三号来，八十是吧", "C wait: 等下"], "confirmed", "已保存"),
    "a correction after a yes": ([YES, "C no: 哦是{roomno:604}"], "open", "从603室改成604室"),
    "another district after a yes": ([YES, "C: {district:天心区}"], "open", "长沙市天心区"),
    "a no after a yes": ([YES, "C no: 说错了"], "open", "请问哪里不对"),
    "cancelling what is saved is checked": ([YES, "C cancel: 不用了"], "confirmed", "要取消"),
    "and may be declined": ([YES, "C cancel: 不用了", "C no: 不是"], "confirmed", "已保存"),
    "or meant": ([YES, "C cancel: 不用了", YES], "cancelled", "不登记"),
    "a hand-over holds": (["C hand_over: 转人工", "C no: {roomno:604}"], "handed_over", "转人工"),
    "even with a change": (["C hand_over: {roomno:604}，找个人来"], "handed_over", "转人工"),
    "key 1 is a yes": (["C: 1"], "confirmed", "已保存"),
    "and so it is once the address is saved": (["C: 1", "C: 1"], "confirmed", LINE),
    "the field that is wrong": (["C no: 不对", "C: 房间号"], "open", "请问房间号是多少"),
    "key 2 is a no": (["C: 2"], "open", "请问哪里不对"),
    "key 0 is a person": (["C: 0"], "handed_over", "转人工"),
    "keys answer a question for a number": (["C no: 房间号不对", "C: 1502#"], "open", "1502室"),
}


@pytest.mark.parametrize(("lines", "status", "said"), CASES.values(), ids=CASES)
def test_after_an_address(play, lines, status, said):
    result = play(GIVEN, *lines)
    assert (result["status"], said in result["line"]) == (status, True), result["line"]


def test_an_unsure_cancellation_is_checked_and_an_unsure_yes_is_none(play):
    play(GIVEN)
    assert play(YES, chance=0.6)["status"] == "open"
    assert "要取消" in play("C cancel: 那算了", chance=0.6)["line"]


def test_a_failed_question_is_reworded_and_then_gives_way_to_another(play):
    first, reworded, other = (play(line)["line"] for line in ("C: {city:长沙}", "C: 呃", "C: 呃"))
    assert "哪个区或县" in first and "区或县的全名" in reworded and "镇或街道" in other


def test_a_caller_with_no_road_number_is_asked_for_what_they_have(play):
    result = play("C: {city:长沙}{district:岳麓区}{road:枫林三路}", "C none: 没有门牌")
    assert result["line"].startswith("没关系") and result["question"]["field"] == "poi"


def test_a_district_that_opens_a_name_is_a_guess(play):
    result = play("C: {city:郑州}{poi:管城第一中学}")
    assert result["formatted"] == "河南省郑州市管城回族区管城第一中学"
    assert result["doubts"][0]["cause"] == "guessed"


def test_in_a_rural_town_the_village_is_asked_for_before_the_road(play):
    assert play("C: {district:沂水县}{town:马站镇}")["question"]["field"] == "community"
    assert play("C none: 不是村里的")["question"]["field"] == "road"


def test_a_choice_by_its_place(play):
    assert "还是吉林省长春市朝阳区" in play("C: {district:朝阳区}")["line"]
    assert play("C: 后面那个")["address"]["city"] == "长春市"


def test_a_choice_by_a_name_on_offer_needs_no_mark(play):
    assert play("C: {district:朝阳区}", "C: 长春那个朝阳")["address"]["city"] == "长春市"


def test_a_choice_by_ruling_one_out(play):
    result = play("C: {district:朝阳区}", "C no: 不是{city-:北京}的")
    assert (result["address"]["city"], result["doubts"]) == ("长春市", [])


def test_after_a_hand_over_an_agent_gets_suggestions_and_ends_it(play):
    result = play("C hand_over: 转人工", "A: 您说", GIVEN)
    assert (result["status"], result["question"]["field"]) == ("handed_over", "address")
    assert play("A" + GIVEN[1:], YES)["status"] == "confirmed"


def test_an_address_on_file_is_edited_by_a_word(play):
    play.state = editing.start_from(play.state, LINE)
    assert play()["line"] == f"您登记的地址是：{LINE}，还是这个地址吗？"
    assert "楼栋从3栋改成6栋" in play("C no: 小区不变，改{houseno:六栋}")["line"]
    result = play(YES)
    assert (result["formatted"], result["status"]) == (LINE.replace("3栋", "6栋"), "confirmed")


def test_a_caller_alone_is_read_after_the_engines_question(play):
    asked = play("C: {city:长沙}")["line"]
    play("C wait: 等下", GIVEN)
    assert play.window[-1] == (asked, "agent")


def test_the_tagger_reads_a_read_back_in_brief_however_it_was_put(play):
    play(GIVEN, "C: 呃", "C no: {roomno:604}")
    assert play.window[-1].text == play.window[-3].text == "岳麓区桂语山居3栋603室，对吗？"
    play(YES)
    assert play.window[-1].text == "房间号从603室改成604室，其他不变，对吗？"


@pytest.mark.parametrize("second", ["C: {roadno:八号}", "C: 呃"])
@pytest.mark.parametrize("first", ["C: {road:枫林三路}", "C: 呃"])
def test_a_question_gives_way_after_two_answers_to_something_else(play, first, second):
    asked = [play(line)["question"]["field"] for line in ("C: {city:长沙}", first, second)]
    assert asked == ["district", "district", "town"]


def test_a_bots_line_is_known_by_its_mark_and_not_by_its_commas(play):
    play(GIVEN)
    play.state, turn = step(play.state, bot_line(play.state).replace("，", ","), "bot")
    assert (turn["speaker"], turn["bot"], play(YES)["status"]) == ("agent", True, "confirmed")


def test_a_yes_to_a_bots_line_that_read_another_address_saves_nothing(play):
    play(GIVEN)
    play.state, _ = step(play.state, bot_line(play.state).replace("603", "604"), "bot")
    assert play(YES)["status"] == "open"


def test_speech_spells_a_name_and_takes_the_callers_spelling_in_reply(play):
    question = play(GIVEN.replace("桂语山居", "红林花园"))["question"]
    assert "红色的红" in question["speech"] and "红色" not in question["text"]
    assert question["speech"].endswith("，对吗？")
    assert "从红林花园改成宏林花园" in play("C no: 是宏伟的{char:宏}")["line"]
