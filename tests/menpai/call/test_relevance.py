"""Which turns belong to the call, by their frames."""

import pytest

from address_models.tagger.frames import Frame, Marked
from menpai import models
from menpai.call import editing
from menpai.call.relevance import is_about_address, is_correction
from menpai.call.state import CallState
from menpai.call.step import bot_line, step, stepped

ON_FILE = editing.start_from(CallState(), "杭州市余杭区文一西路969号翠竹苑3栋2单元602室")
ASKED = step(CallState(), bot_line(CallState()), "bot")[0]
READ_BACK = step(ON_FILE, bot_line(ON_FILE), "bot")[0]
CONFIRMED = editing.confirm(READ_BACK)
ELSEWHERE = {"city": "南京市", "district": "鼓楼区", "road": "中山北路", "roadno": "8号"}


@pytest.fixture
def take(monkeypatch):
    def take(state, text, act, words):
        marks = [Marked(text.index(w), text.index(w) + len(w), label) for label, w in words.items()]
        monkeypatch.setattr(models, "tagger", lambda: take)
        take.read = lambda *_: Frame(text, marks, {act: 1})
        return stepped(state, text, "caller")

    return take


@pytest.mark.parametrize(
    ("state", "text", "act", "words", "expected"),
    [
        (ASKED, "南京市", "inform", {"city": "南京市"}, True),
        (ASKED, "你们在南京有店吗", "inform", {}, False),
        (ASKED, "东西是从南京发的吗", "inform", {"other": "南京"}, False),
        (ASKED, "", "inform", {}, True),
        (ASKED, "等一下", "wait", {}, True),
        (ASKED, "嗯", "yes", {}, False),
        (READ_BACK, "嗯", "yes", {}, True),
        (READ_BACK, "不对", "no", {}, True),
    ],
)
def test_a_reply_to_the_engines_question(take, state, text, act, words, expected):
    assert is_about_address(state, take(state, text, act, words)) is expected


@pytest.mark.parametrize(
    ("text", "act", "words", "after_an_open_question", "after_a_polar_one"),
    [
        ("哦不对，是603室", "no", {"roomno": "603室"}, True, True),
        ("是603室", "inform", {"roomno": "603室"}, True, True),
        ("房间号不对", "no", {}, True, True),
        ("我换个地址", "disown", {}, True, True),
        ("不是", "no", {}, True, False),
        ("不对，寄南京市鼓楼区中山北路8号", "no", ELSEWHERE, True, True),
        ("南京市鼓楼区中山北路8号", "inform", ELSEWHERE, False, False),
        ("不对，是13800138000", "no", {"phone": "13800138000"}, False, False),
        ("电话不对", "no", {}, False, False),
        ("不要了", "cancel", {}, False, False),
        ("明天送吧", "inform", {}, False, False),
    ],
)
def test_a_reply_to_another_question_after_the_confirmation(
    take, text, act, words, after_an_open_question, after_a_polar_one
):
    asked = step(CONFIRMED, "还有别的要说的", "bot")[0]
    taken = take(asked, text, act, words)
    assert is_correction(asked, taken, may_answer_no=False) is after_an_open_question
    assert is_correction(asked, taken, may_answer_no=True) is after_a_polar_one
