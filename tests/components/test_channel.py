"""The caller's socket of a real `menpai serve`."""

import asyncio
import json
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest

from tests.running import ADDRESS, CALL, edit, rows, texts, turn

TURNS = [turn(f"t{index}", text) for index, text in enumerate(CALL)]
SAVED = (
    "SELECT formatted, status FROM calls JOIN addresses a ON a.id = address_id WHERE calls.id = :id"
)


def test_a_call_goes_in_and_one_standard_address_lands_in_the_database(server):
    opening, *replies = server.talk("whole", *TURNS)
    assert opening["type"] == "state" and opening["result"]["verdict"] == "none"
    assert [(r["type"], r["id"]) for r in replies] == [("reply", t["id"]) for t in TURNS]
    assert "哪条路" in replies[0]["text"]
    assert "湖南省长沙市岳麓区枫林三路208号" in replies[1]["text"]
    assert "桂语山居6栋1单元1502室" in replies[2]["text"] and "幺五零二" in replies[2]["speech"]
    assert ["已保存" in reply["text"] for reply in replies] == [False, False, False, True]
    assert rows(server.db_url, SAVED, id="whole") == [(ADDRESS, "confirmed")]
    assert "枫林" not in server.log.read_text()


def test_a_call_goes_on_over_a_new_socket(server):
    *_, read_back = server.talk("again", *TURNS[:3])
    opening, again, _ = server.talk("again", *TURNS[2:])
    assert opening["result"] == read_back["result"]
    assert again == read_back
    assert rows(server.db_url, SAVED, id="again") == [(ADDRESS, "confirmed")]


def test_the_bot_starts_from_an_address_on_file(server):
    start = {"type": "start", "id": "s", "address": ADDRESS}
    _, first, again, agreed = server.talk("on file", start, start, TURNS[3])
    assert first == again and first["type"] == "reply"
    assert texts(first) == [first["text"]] == [first["result"]["question"]["text"]]
    assert agreed["result"]["formatted"] == ADDRESS


def test_a_partial_turn_is_only_a_preview(server):
    _, preview, reply = server.talk("partial", turn(1, "我在长沙", final=False), turn(1, CALL[0]))
    assert (preview["type"], preview["result"]["address"]["city"]) == ("preview", "长沙市")
    assert texts(reply)[::2] == [CALL[0]]


def test_an_id_is_applied_once_and_keeps_its_text(server):
    _, first, again, clash, last = server.talk(
        "twice", turn(1, "长沙"), turn(1, "长沙"), turn(1, "杭州"), turn(2, "岳麓区")
    )
    assert again == first
    assert (clash["type"], clash["id"], clash["code"]) == ("error", 1, "conflict")
    assert [t["text"] for t in last["result"]["turns"][::2]] == ["长沙", "岳麓区"]


BAD_FRAMES = [
    ("{not json", None, "bad_frame", "malformed"),
    ("[]", None, "bad_frame", "object"),
    (b"\xff", None, "bad_frame", "binary"),
    ('{"extra": ' + "[" * 60_000, None, "bad_frame", "recursion"),
    ({"type": "dance", "id": "x"}, "x", "bad_frame", "type"),
    ({"type": "turn", "text": "杭州"}, None, "bad_frame", "`id`"),
    (turn("x", 5), "x", "bad_frame", "$.text"),
    (turn("x", "\udc00"), None, "bad_frame", "surrogate"),
    (edit("x", "road", "枫林路"), "x", "bad_frame", "/assist"),
    ({"type": "confirm", "id": "x"}, "x", "bad_frame", "/assist"),
    (turn("x", "对的", speaker="agent"), "x", "bad_frame", "/assist"),
    (turn("x", "路" * 70_000), "x", "refused", "limit is 65536"),
    (turn("", "杭州"), "", "refused", "id is empty"),
    (turn("x", "路" * 2001), "x", "refused", "limit is 2000"),
    (turn("x", "杭\0州"), "x", "refused", "U+0000"),
]


def test_bad_frames_get_their_cause_and_the_call_goes_on(server):
    bad = [frame for frame, *_ in BAD_FRAMES]
    answers = server.talk("bad", TURNS[0], *bad, *TURNS[1:])
    for answer, (_, frame_id, code, cause) in zip(answers[2:], BAD_FRAMES, strict=False):
        assert (answer["type"], answer["id"], answer["code"]) == ("error", frame_id, code)
        assert cause in answer["message"]
    assert len(answers[-1]["result"]["turns"]) == 2 * len(TURNS)
    assert rows(server.db_url, SAVED, id="bad") == [(ADDRESS, "confirmed")]


@pytest.mark.parametrize(
    "text", ["/restart", " /session_start", '/give_address{"address_reply": "x"}', "", "{0[a]}"]
)
def test_a_callers_text_is_only_text(server, text):
    *_, reply = server.talk(f"text {text}", TURNS[0], turn("odd", text))
    heard, said = reply["result"]["turns"][-2:]
    assert heard["text"] == text
    assert reply["text"] == said["text"]
    assert reply["result"]["address"]["district"] == "岳麓区"


def test_a_call_id_may_be_any_text_within_the_limit(server):
    _, reply = server.talk("工单 1/2%41?", TURNS[0])
    assert reply["result"]["call_id"] == "工单 1/2%41?"
    (refusal,) = server.talk("x" * 129)
    assert refusal["code"] == "refused" and "128" in refusal["message"]


def test_calls_at_once_stay_apart(server):
    async def callers():
        return await asyncio.gather(
            *(
                server.exchange(f"many-{n}", TURNS[0], turn("road", f"枫林三路{n}号"), TURNS[3])
                for n in range(1, 13)
            )
        )

    for n, answers in enumerate(asyncio.run(callers()), 1):
        assert answers[-1]["result"]["status"] == "confirmed"
        assert answers[-1]["result"]["formatted"] == f"湖南省长沙市岳麓区枫林三路{n}号"


def test_health_answers_and_rasas_own_routes_do_not(server):
    with urlopen(server.url + "webhooks/address/") as answer:
        assert (answer.status, json.load(answer)) == (200, {"status": "ok"})
    with pytest.raises(HTTPError, match="404"):
        urlopen(server.url + "conversations/whole/tracker")
