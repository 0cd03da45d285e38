"""The processes that run the engine for `menpai serve`."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import psutil
import pytest

from menpai import Call, InputError
from menpai.limits import LONGEST_TURN
from rasa_bot.engines import Engines
from tests.running import ADDRESS, CALL, Server, eventually, turn


@pytest.fixture(scope="module")
def engines():
    with Engines(1) as started:
        yield started


def worker_id(engines):
    return eventually(lambda: {engines.run("call", os.getpid)} - {os.getpid()}).pop()


def workers_of(server):
    eventually(lambda: server.metric("menpai_ready_workers") == 2)
    children = psutil.Process(server.process.pid).children()
    return [child for child in children if "spawn_main" in " ".join(child.cmdline())]


def is_gone(process):
    return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE


def test_with_no_workers_the_work_is_done_here():
    with Engines(0) as none:
        assert none.run("call", os.getpid) == os.getpid()


def test_a_worker_gives_the_results_that_the_engine_gives_here(engines, service):
    service.run_turn = engines.run
    worker, call = worker_id(engines), Call("call")
    for number, text in enumerate(CALL):
        preview = service.preview("call", text, "caller")
        stored = service.hear("call", str(number), text, "caller").result
        heard = call.hear(text)
        assert preview == stored == heard | {"turns": heard["turns"][-1:]}
    with pytest.raises(InputError, match="the limit is"):
        service.converse("call", "long", "路" * (LONGEST_TURN + 1))
    assert worker_id(engines) == worker


@pytest.mark.parametrize("fate", [signal.SIGKILL, signal.SIGSTOP])
def test_a_worker_that_dies_or_stalls_loses_no_work_and_is_replaced(engines, monkeypatch, fate):
    monkeypatch.setattr("rasa_bot.engines.STALL_SECONDS", 1)
    first = psutil.Process(worker_id(engines))
    first.send_signal(fate)
    # More than a pipe holds.
    assert engines.run("call", partial(len, "路" * 10**6)) == 10**6
    assert engines.count_ready() == 0
    eventually(lambda: is_gone(first))
    # While its replacement loads the models, no turn waits for it.
    assert engines.run("call", os.getpid) == os.getpid()
    assert worker_id(engines) != first.pid


def test_a_worker_that_stalls_while_idle_is_found(engines, monkeypatch):
    monkeypatch.setattr("rasa_bot.engines.STALL_SECONDS", 1)
    (first := psutil.Process(worker_id(engines))).suspend()
    eventually(lambda: is_gone(first))


def test_a_busy_worker_holds_up_no_other_call(engines, tmp_path, monkeypatch):
    monkeypatch.setattr("rasa_bot.engines.ANSWER_SECONDS", 60)
    os.mkfifo(gate := tmp_path / "gate")
    worker_id(engines)
    with ThreadPoolExecutor() as threads:
        slow = threads.submit(engines.run, "slow", gate.read_text)
        with gate.open("w") as writer:
            assert engines.run("call", os.getpid) == os.getpid()
            writer.write("done")
        assert slow.result() == "done"


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_workers_answer_until_their_server_ends_and_no_longer(tmp_path, bot_cache, ending):
    with Server(tmp_path, bot_cache) as server:
        server.start()
        workers, children = workers_of(server), psutil.Process(server.process.pid).children()
        assert len(workers) == 2
        for worker in workers:
            worker.send_signal(signal.SIGTERM if ending == signal.SIGKILL else ending)
        *_, last = server.talk("call", *(turn(n, text) for n, text in enumerate(CALL)))
        assert last["result"]["formatted"] == ADDRESS and not any(map(is_gone, workers))
        server.process.send_signal(ending)
        eventually(lambda: server.process.poll() is not None and all(map(is_gone, children)))
    assert "worker" not in server.log.read_text() and "Traceback" not in server.log.read_text()


def test_with_its_workers_stopped_a_server_answers_says_so_and_ends(tmp_path, bot_cache):
    with Server(tmp_path, bot_cache) as server:
        server.start()
        for worker in (workers := workers_of(server)):
            worker.suspend()
        *_, last = server.talk("call", *(turn(n, text) for n, text in enumerate(CALL)))
        assert last["result"]["formatted"] == ADDRESS
        eventually(lambda: server.metric("menpai_ready_workers") == 0)
        eventually(lambda: server.http("ready").ok)
        server.process.terminate()
        assert server.process.wait(30) == 0
        eventually(lambda: all(map(is_gone, workers)))
    assert "Traceback" not in server.log.read_text()
