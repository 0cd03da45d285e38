"""The processes that run the engine for `menpai serve`."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor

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
    return engines.run("call", os.getpid)


def is_gone(process):
    return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE


def test_with_no_workers_the_work_is_done_here():
    assert worker_id(Engines(0)) == os.getpid()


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
    assert worker_id(engines) == worker != os.getpid()


def test_a_worker_that_dies_loses_no_work_and_is_replaced(engines):
    first = worker_id(engines)
    os.kill(first, signal.SIGKILL)
    assert worker_id(engines) == os.getpid()
    assert worker_id(engines) not in (first, os.getpid())


def test_a_busy_worker_holds_up_no_other_call(engines, tmp_path):
    os.mkfifo(gate := tmp_path / "gate")
    with ThreadPoolExecutor() as threads:
        slow = threads.submit(engines.run, "slow", gate.read_text)
        with gate.open("w") as writer:
            assert worker_id(engines) == os.getpid()
            writer.write("done")
        assert slow.result() == "done"


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_workers_answer_until_their_server_ends_and_no_longer(tmp_path, bot_cache, ending):
    with Server(tmp_path, bot_cache) as server:
        server.start()
        children = psutil.Process(server.process.pid).children()
        workers = [child for child in children if "spawn_main" in " ".join(child.cmdline())]
        assert len(workers) == 2
        for worker in workers:
            worker.send_signal(signal.SIGTERM if ending == signal.SIGKILL else ending)
        *_, last = server.talk("call", *(turn(n, text) for n, text in enumerate(CALL)))
        assert last["result"]["formatted"] == ADDRESS and not any(map(is_gone, workers))
        server.process.send_signal(ending)
        eventually(lambda: server.process.poll() is not None and all(map(is_gone, children)))
    assert "worker" not in server.log.read_text() and "Traceback" not in server.log.read_text()
