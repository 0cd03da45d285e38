"""Whatever is sent on a socket, each frame gets one answer, and the call stays whole."""

import json
from itertools import count

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from menpai.result import ADDRESS_KEYS
from tests.running import ADDRESS, CALL, edit, said, texts, turn

PLAIN_ACTIONS = "confirm", "cancel", "dismiss", "reopen", "end", "gap"

calls = (f"fuzz-{n}" for n in count())

anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=5,
)
pieces = [
    *CALL,
    ADDRESS,
    "不对",
    "取消",
    "重新来",
    "转人工",
    "0[",
    "{",
    "/",
    "𠮷",
    "号",
    "-",
    " ",
    "\n",
]
words = st.lists(st.sampled_from(pieces) | st.text(max_size=3), max_size=4).map("".join)
ids = st.integers(0, 9) | st.text(max_size=2)
sound = st.one_of(
    st.builds(turn, ids, words),
    st.builds(turn, ids, words, speaker=st.sampled_from(["agent", "caller"]), final=st.booleans()),
    st.builds(
        edit, ids, st.sampled_from([*ADDRESS_KEYS, "name", "phone", "note"]), st.none() | words
    ),
    st.fixed_dictionaries({"type": st.sampled_from(PLAIN_ACTIONS), "id": ids}),
    st.fixed_dictionaries({"type": st.just("undo"), "id": ids, "edit": ids}),
    st.fixed_dictionaries({"type": st.just("start"), "id": ids, "address": words}),
)
keys = st.sampled_from(["type", "id", "text", "speaker", "final", "field", "value", "formatted"])
keys |= st.sampled_from(["code", "version", "editor"])
damaged = st.builds(lambda frame, key, value: frame | {key: value}, sound, keys, anything)
cut = st.builds(lambda frame, end: json.dumps(frame)[:end], sound, st.integers(0, 60))
frames = st.lists(
    sound | sound | damaged | cut | anything.map(json.dumps) | st.binary(), max_size=8
)


@pytest.mark.parametrize("route", ["chat", "assist"])
@given(frames=frames)
@example(frames=[turn(10**200, "杭州"), '{"type": "turn", "text": "", "id": %s}' % ("9" * 5000)])
@example(frames=[turn(1, "杭州"), {"type": "end", "id": 2}])
@example(frames=[b'{"id": "\xff"}', '{"type": "turn", "type": "edit", "id": 1}', ""])
def test_any_frames(server, route, frames):
    call_id = next(calls)
    _, *answers = server.talk(call_id, *frames, said("the last", "喂"), route=route)
    assert not [answer for answer in answers if answer.get("code") in ("internal", "unavailable")]
    assert answers[-1]["id"] == "the last" and answers[-1]["type"] != "error"
    told = []
    for answer in answers:
        if answer["type"] == "state":
            assert answer["first_turn"] == len(told)
            told += answer["result"]["turns"]
        elif answer["type"] == "reply" and len(answer["result"]["turns"]) > len(told):
            told = answer["result"]["turns"]
    last = answers[-1]["result"]
    assert server.http(f"calls/{call_id}").json() == {**last, "turns": told}


def raw(first_byte, payload):
    """A client's frame, under a mask of zeros."""
    return bytes([first_byte, 0x80 | len(payload), 0, 0, 0, 0]) + payload


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (raw(0x81, "枫林路".encode("gbk")), 1007),
        (raw(0x80, b"a continuation of nothing"), 1002),
        (raw(0x83, b"no such opcode"), 1002),
        (raw(0xC1, b"a reserved bit"), 1002),
        (b"\x81\x02{}", 1002),
    ],
)
def test_a_broken_websocket_frame_closes_its_socket(server, data, code):
    with server.assist(next(calls)) as agent:
        agent.run(lambda: agent.socket.transport.write(data))
        assert agent.rest() == [] and agent.socket.close_code == code


def test_a_frame_in_fragments_that_split_a_character(server):
    data = json.dumps(said(1, CALL[0]), ensure_ascii=False).encode()
    middle = data.index("长".encode()) + 1
    fragments = raw(0x01, data[:middle]) + raw(0x89, b"ping") + raw(0x80, data[middle:])
    with server.assist(next(calls)) as agent:
        agent.run(lambda: agent.socket.transport.write(fragments))
        assert texts(agent.receive()) == CALL[:1]


def test_frames_sent_without_waiting_are_answered_in_order(server):
    with server.assist(next(calls)) as agent:
        for n in range(30):
            agent.send(said(n, "你好"))
        assert [agent.receive()["id"] for _ in range(30)] == list(range(30))
