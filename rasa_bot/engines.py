"""Processes that run the engine, so that it does not share one interpreter's lock with Rasa.

They hold no call. Whatever one can't do promptly is done in the server's own process instead.
"""

import logging
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing import get_context
from multiprocessing.connection import Connection
from typing import TypeVar

from menpai.call.step import warm_up

Outcome = TypeVar("Outcome")

# Several times what a queue of ordinary turns takes, so only a very long turn is not waited for.
_PATIENCE_SECONDS = 0.2


class Engines:
    def __init__(self, count: int) -> None:
        self._workers = [_Worker() for _ in range(count)]

    def __enter__(self) -> "Engines":
        return self

    def __exit__(self, *_: object) -> None:
        for worker in self._workers:
            worker.close()

    def run(self, call_id: str, work: Callable[[], Outcome]) -> Outcome:
        """`work` must pickle, and have no effect but its outcome, since it may be run twice."""
        if not self._workers:
            return work()
        # A call keeps to one worker, whose caches hold its last address.
        outcome = self._workers[hash(call_id) % len(self._workers)].attempt(work)
        # An error is raised again here, with a traceback that the log can show.
        return work() if outcome is None else outcome


class _Worker:
    """ProcessPoolExecutor would add two threads to each hand-over, and dies with any one worker."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._start()

    def attempt(self, work: Callable[[], Outcome]) -> Outcome | None:
        if not self._lock.acquire(timeout=_PATIENCE_SECONDS):
            return None
        try:
            self._pipe.send(work)
            outcome: Outcome | None = self._pipe.recv()
        except (EOFError, OSError):
            logging.getLogger("menpai").error("A worker has ended, so another is being started")
            self._pipe.close()
            with suppress(OSError):
                self._start()
            return None
        finally:
            self._lock.release()
        return outcome

    def close(self) -> None:
        # Never released, or a late turn would start another worker and the exit would wait for it.
        self._lock.acquire()
        self._pipe.close()

    def _start(self) -> None:
        context = get_context("spawn")
        self._pipe, theirs = context.Pipe()
        with theirs:
            context.Process(target=_work, args=[theirs]).start()


def _work(pipe: Connection) -> None:
    """It ends when the server's end of the pipe closes, however the server ended."""
    # A terminal and systemd signal every process, and the turns in hand must still be answered.
    for stop in signal.SIGINT, signal.SIGTERM:
        signal.signal(stop, signal.SIG_IGN)
    warm_up()
    with suppress(EOFError, OSError):
        while True:
            work, outcome = pipe.recv(), None
            with suppress(Exception):
                outcome = work()
            pipe.send(outcome)
