"""The sidebar's socket of a real `menpai serve`."""

from contextlib import closing, suppress

import pytest
import websockets

import menpai
from menpai_db.archive import Archive
from tests.running import ADDRESS, CALL, edit, replay, rows, said, texts, turn


def place(frame):
    return frame["type"], frame["id"], frame["first_turn"], frame["version"]


def test_two_sidebars_get_the_same_frames_and_only_the_new_turns(server):
    spoken = [("agent", "请问送到哪里"), ("caller", CALL[0]), (None, CALL[1]), ("caller", CALL[2])]
    call = menpai.Call("two")
    with server.assist("two") as one, server.assist("two") as other:
        assert (one.opening["first_turn"], one.opening["version"]) == (0, 0)
        for n, (speaker, text) in enumerate(spoken):
            frame = one.ask(turn(n, text, speaker=speaker))
            whole = call.hear(text, speaker)
            assert other.receive() == frame
            assert place(frame) == ("state", n, n, n + 1)
            assert frame["result"] == {**whole, "turns": whole["turns"][-1:]}
    with server.assist("two") as late:
        assert (late.opening["result"], late.opening["version"]) == (whole, 4)


def test_a_preview_reaches_every_sidebar_and_changes_nothing(server):
    with server.assist("preview") as bridge, server.assist("preview") as sidebar:
        preview = bridge.ask(said("t", "我在长沙", final=False))
        assert sidebar.receive() == preview
        assert (preview["type"], preview["id"], preview["speaker"]) == ("preview", "t", "caller")
        assert texts(preview) == [preview["text"]] == ["我在长沙"]
        assert preview["result"]["address"]["city"] == "长沙市"
        assert rows(server.db_url, "SELECT id FROM calls WHERE id = 'preview'") == []
        assert place(bridge.ask(said("t", CALL[0]))) == ("state", "t", 0, 1)


def test_an_edit_and_a_confirmation_are_applied_once(server):
    edited = ADDRESS.replace("208", "9")
    confirm = {"type": "confirm", "id": "ok", "formatted": edited}
    with server.assist("edits") as agent, server.assist("edits") as other:
        agent.ask(said("t", ADDRESS))
        assert agent.ask(confirm)["code"] == "conflict"
        for frame, version in (edit("e", "roadno", "9号"), 2), (confirm, 3):
            first, again = agent.ask(frame), agent.ask(frame)
            assert first == again and place(first) == ("state", frame["id"], 1, version)
        assert (first["result"]["formatted"], first["result"]["status"]) == (edited, "confirmed")
        assert agent.ask(edit("e2", "roadno", "208号"))["result"]["formatted"] == ADDRESS
        assert [other.receive()["id"] for _ in range(4)] == ["t", "e", "ok", "e2"]


def test_a_call_starts_from_an_address_on_file(server):
    with server.assist("file") as agent:
        frame = agent.ask({"type": "start", "id": "s", "address": ADDRESS})
    assert place(frame) == ("state", "s", 0, 1)
    assert frame["result"]["formatted"] == ADDRESS and frame["result"]["question"]


def test_a_fault_goes_to_its_sender_alone_and_the_socket_stays_open(server):
    faults = [
        (edit("x", "colour", "红"), "refused"),
        ({"type": "edit", "id": "x", "field": "road"}, "bad_frame"),
        ({"type": "confirm", "id": "x"}, "refused"),
        (turn("x", "杭州", speaker="robot"), "bad_frame"),
        (said("x", "路" * 2001, final=False), "refused"),
    ]
    with server.assist("faults") as agent, server.assist("faults") as other:
        for frame, code in faults:
            error = agent.ask(frame)
            assert (error["type"], error["id"], error["code"]) == ("error", "x", code)
        assert agent.ask(said("x", CALL[0])) == other.receive()


def test_a_sidebar_follows_the_bot_and_takes_over_from_it(server):
    with server.assist("handed") as agent, server.chat("handed") as caller:
        for n, text in enumerate([CALL[0], "转人工"]):
            reply, frame = caller.ask(turn(n, text)), agent.receive()
            assert place(frame) == ("state", n, 2 * n, n + 1)
            assert texts(frame) == [text, reply["text"]]
        assert frame["result"]["status"] == "handed_over"
        assert caller.ask(turn(0, CALL[0]))["type"] == "reply"
        frame = agent.ask(edit("e", "road", "枫林三路"))
        assert place(frame) == ("state", "e", 4, 3)
        assert frame["result"]["formatted"] == "湖南省长沙市岳麓区枫林三路"


def test_a_sidebar_misses_no_turn_that_another_process_stores(server):
    with server.assist("outside") as agent, closing(Archive(server.db_url)) as other:
        replay(other, "outside", [("caller", CALL[0])])
        assert texts(agent.receive()) == CALL[:1]
        other.hear("outside", "1", CALL[1], "caller")
        frames = [agent.ask(said("2", CALL[2]))]
        while frames[-1]["id"] != "2":
            frames.append(agent.receive())
        assert [text for frame in frames for text in texts(frame)] == CALL[1:3]


@pytest.mark.parametrize("speaks_again", [False, True])
def test_erasing_a_call_hangs_up_on_its_caller(server, speaks_again):
    call_id = f"erased caller {speaks_again}"
    with server.chat(call_id) as caller, server.chat("not erased") as other:
        for each in caller, other:
            each.ask(said(1, CALL[0]))
        with closing(Archive(server.db_url)) as archive:
            archive.erase(call_id)
        if speaks_again:
            with suppress(websockets.ConnectionClosed):
                caller.send(said(2, CALL[1]))
        assert caller.rest() == [] and caller.socket.close_code == 1012
        assert other.ask(said(2, CALL[1]))["type"] == "reply"


def test_erasing_a_call_makes_its_sidebars_connect_again(server):
    with server.assist("erased") as agent, closing(Archive(server.db_url)) as other:
        agent.ask(said(1, CALL[0]))
        other.erase("erased")
        assert agent.rest() == [] and agent.socket.close_code == 1012
    with server.assist("erased") as agent:
        assert texts(agent.opening) == []


def test_a_field_that_is_not_known_is_refused_by_name(server):
    frames = said("1", CALL[0], is_final=False), turn("2", CALL[0], role="agent")
    _, preview, agents = server.talk("unknown fields", *frames, route="assist")
    assert "`is_final`" in preview["message"] and "`role`" in agents["message"]
    assert server.http("calls/unknown%20fields").status_code == 404


def test_a_calls_time_and_meta_come_by_either_socket_or_http(server):
    began = "2020-03-01T10:00:00+08:00"
    server.talk(
        "meta", said("1", CALL[0], began_at=began, meta={"坐席工号": "8001"}), route="assist"
    )
    server.talk("meta", turn("2", CALL[1], meta={"主叫号码": "138"}))
    server.http("calls/meta/turns", {"id": 3, "text": CALL[2], "meta": {"订单": "7"}})
    assert (
        server.http("calls/meta/turns", {"id": 4, "text": "", "meta": {"a": "\0"}}).status_code
        == 422
    )
    (call,) = server.http("calls", params={"until": "2020-04-01T00:00:00Z"}).json()["calls"]
    assert call["created_at"] == "2020-03-01T02:00:00Z"
    assert call["result"]["meta"] == {"坐席工号": "8001", "主叫号码": "138", "订单": "7"}
