import menpai
from menpai.call import editing
from menpai.call.state import CallState
from menpai.call.step import bot_line, step, summarise

ON_FILE = "湖南省长沙市岳麓区枫林三路208号桂语山居3栋1502室"


def questions(*turns):
    call = menpai.Call()
    return [(call.hear(text)["question"] or {}).get("text") for text in turns]


def test_after_a_correction_it_confirms_only_the_change():
    whole, change, last = questions("长沙岳麓区桂语山居三栋五零二", "不对，是五栋", "对")
    assert "湖南省长沙市岳麓区桂语山居3栋502室" in whole
    assert (change, last) == ("好的，5栋，其他不变，对吗？", None)


def test_a_changed_district_has_all_of_it_read_back_again():
    *_, again = questions("长沙岳麓区桂语山居三栋五零二", "不是岳麓区，是天心区")
    assert "湖南省长沙市天心区桂语山居3栋502室" in again


def test_a_failed_question_is_reworded_and_a_repeated_one_is_not():
    first, repeated, waited, reworded = questions("长沙", "再说一遍", "等一下", "呃")
    assert repeated == first and waited == f"好的，不着急。{first}"
    assert first not in reworded and "区或县" in reworded


def test_talk_about_something_else_is_led_back():
    first, second = questions("长沙", "你们的运费为什么这么贵啊")
    assert second.endswith(first) and "转人工" in second


def test_an_address_on_file_is_edited_by_a_word():
    state = editing.start_from(CallState(), ON_FILE)
    assert bot_line(state) == f"您登记的地址是：{ON_FILE}，还是这个地址吗？"
    assert summarise(state, None)["verdict"] == "confirm"
    state, _ = step(state, "小区不变，改六栋", "caller")
    assert bot_line(state) == "好的，6栋，其他不变，对吗？"
    result = summarise(step(state, "对", "caller")[0], None)
    assert (result["formatted"], result["status"]) == (ON_FILE.replace("3栋", "6栋"), "confirmed")


def test_a_name_cut_across_turns_points_to_its_words_in_both():
    call = menpai.Call()
    call.hear("长沙天心区，青禾")
    call.hear("嗯", "agent")
    assert call.hear("呃，路十八号")["fields"]["road"]["spans"] == [
        {"turn": 0, "start": 6, "end": 8},
        {"turn": 2, "start": 2, "end": 3},
    ]
