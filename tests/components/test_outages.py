"""A real server with a database that fails, and with sockets that misbehave."""

import resource
import sqlite3
from contextlib import closing, contextmanager

import psutil
import pytest

from tests.running import ADDRESS, CALL, Server, eventually, rows, said, turn

SAVED = "SELECT status FROM calls WHERE id = :id"
on_linux = pytest.mark.skipif(not psutil.LINUX, reason="only Linux limits a running process")


@contextmanager
def locked(server):
    with closing(sqlite3.connect(server.database, timeout=30)) as other_writer:
        other_writer.execute("BEGIN IMMEDIATE")
        yield


@contextmanager
def limited(server, kind, most):
    process = psutil.Process(server.process.pid)
    before = process.rlimit(kind)
    process.rlimit(kind, (most, before[1]))
    try:
        yield
    finally:
        process.rlimit(kind, before)


def full(server):
    return limited(server, resource.RLIMIT_FSIZE, 1)


@pytest.mark.parametrize("outage", [locked, pytest.param(full, marks=on_linux)])
def test_a_yes_that_cannot_be_committed_is_never_called_saved(server, outage):
    call_id = outage.__name__
    with server.chat(call_id) as caller:
        for n, text in enumerate(CALL[:3]):
            caller.ask(turn(n, text))
        with outage(server):
            caller.send(turn("yes", CALL[3]))
            assert server.http("").status_code == 200
            eventually(lambda: server.http("ready").status_code == 503)
            failure = caller.receive()
        assert (failure["type"], failure["id"], failure["code"]) == ("error", "yes", "unavailable")
        assert "calls.db" not in failure["message"]
        assert rows(server.db_url, SAVED, id=call_id) == [("open",)]
        eventually(lambda: server.http("ready").status_code == 200)
        assert caller.ask(turn("yes", CALL[3]))["result"]["status"] == "confirmed"
    assert rows(server.db_url, SAVED, id=call_id) == [("confirmed",)]


@contextmanager
def frozen(mysql):
    (process := psutil.Process(mysql.process.pid)).suspend()
    try:
        yield
    finally:
        process.resume()


def test_a_database_that_freezes_hangs_neither_a_turn_nor_the_exit(mysql, tmp_path, bot_cache):
    with Server(tmp_path, bot_cache, mysql.new_database()) as server:
        server.start()
        with server.chat("c") as caller:
            caller.ask(turn(0, CALL[0]))
            with frozen(mysql):
                caller.send(turn(1, CALL[1]))
                assert server.http("ready").status_code == 503
                assert caller.receive()["code"] == "unavailable"
            assert len(caller.ask(turn(1, CALL[1]))["result"]["turns"]) == 4
            eventually(lambda: server.http("ready").ok)
        with frozen(mysql):
            eventually(lambda: server.http("ready").status_code == 503)
            server.process.terminate()
            assert server.process.wait(25) == 0


def test_a_turn_that_waits_for_the_database_holds_up_no_other_call(server):
    with server.assist("waits") as waiting, server.assist("reads") as other:
        with locked(server):
            waiting.send(said(1, CALL[0]))
            assert other.ask(said(1, CALL[0], final=False))["type"] == "preview"
        assert waiting.receive()["type"] == "state"


def test_a_sidebar_that_stops_reading_is_cut_off_and_holds_up_nobody(server):
    dropped = 'menpai_dropped_sockets_total{cause="slow"}'
    before = server.metric(dropped)
    with server.assist("slow") as agent:
        stuck = server.assist("slow")
        stuck.run(stuck.socket.transport.pause_reading)
        # A preview's id is only echoed, so a long one makes a large frame cheaply.
        preview = said("x" * 60_000, "你好", final=False)
        for _ in range(20):
            assert {agent.ask(preview)["type"] for _ in range(25)} == {"preview"}
            if server.metric(dropped) > before:
                break
        assert server.metric(dropped) == before + 1
        assert agent.ask(said(1, ADDRESS))["result"]["formatted"] == ADDRESS
        stuck.run(stuck.socket.transport.abort)


def test_a_turn_whose_sender_vanishes_still_reaches_the_sidebar(server):
    with server.assist("vanishes") as sidebar:
        bridge = server.assist("vanishes")
        with locked(server):
            bridge.send(said("last", CALL[0]))
            server.http("")
            bridge.run(bridge.socket.transport.abort)
            server.http("")
        assert sidebar.receive()["id"] == "last"


def test_idle_calls_leave_memory(server):
    with server.assist("idle") as agent, server.chat("idle") as caller:
        caller.ask(turn(1, CALL[0]))
        assert server.metric("menpai_calls_in_memory") >= 1
        agent.run(agent.socket.transport.abort)
        eventually(lambda: not server.metric("menpai_calls_in_memory"))
    eventually(lambda: not server.metric('menpai_open_sockets{route="chat"}'))


@on_linux
def test_input_past_each_limit_is_refused_under_a_cap_on_memory_and_time(server):
    process = psutil.Process(server.process.pid)
    memory = limited(server, resource.RLIMIT_DATA, process.memory_info().data + 200 * 2**20)
    time = limited(server, resource.RLIMIT_CPU, int(sum(process.cpu_times()[:2])) + 30)
    with memory, time:
        assert server.http("parse", data=b" " * (2**20 + 1)).status_code == 413
        with server.assist("huge") as agent:
            agent.run(lambda: agent.socket.transport.write(b"\x81\xff" + b"\0\0\0\1" + b"\0" * 8))
            assert agent.rest() == [] and agent.socket.close_code == 1009
        with server.assist("flood") as agent:
            agent.run(lambda: agent.socket.transport.write(b"\x81\x81\0\0\0\0{" * 20_000))
            agent.rest()
            assert server.metric('menpai_dropped_sockets_total{cause="flood"}') == 1
        crowd = [server.assist("crowd") for _ in range(21)]
        assert [agent.opening["type"] for agent in crowd] == ["state"] * 20 + ["error"]
        assert "limit of 20 sockets" in crowd[-1].opening["message"]
        assert server.talk("crowd", turn(1, CALL[0]))[-1]["type"] == "reply"
        for agent in crowd:
            agent.close()
