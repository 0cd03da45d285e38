"""Processes that run the engine, so that it does not share one interpreter's lock with Rasa.

They hold no call. Whatever one can't do promptly is done in the server's own process instead, so
no turn waits for a worker that is starting, busy, stalled or dead.
"""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future
from concurrent.futures import TimeoutError as FutureTimeoutError
from contextlib import suppress
from typing import Any, TypeVar

from address_models.caches import keep_sweeping
from menpai.call.step import warm_up
from menpai.configuration import configuration
from menpai.gazetteer.watching import keep_watching
from menpai.processes import Processes
from menpai_components import metrics
from menpai_db.database import default_url
from menpai_db.pupil import workers_pupil

Outcome = TypeVar("Outcome")

# Several times what a queue of ordinary turns takes, so only a very long turn is not waited for.
QUEUE_SECONDS = 0.2
ANSWER_SECONDS = 1
# A worker that takes this long over one turn, or over loading the models, has stalled.
STALL_SECONDS = 10
START_SECONDS = 120
ROUND_SECONDS = 1


class Engines:
    def __init__(self, count: int) -> None:
        self._workers = [_Worker() for _ in range(count)]
        self._closed = threading.Event()
        self._watch = threading.Thread(target=self._keep_watch, daemon=True)
        self._watch.start()
        metrics.WORKERS.set_function(self.count_ready)

    def __enter__(self) -> "Engines":
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        self._watch.join(STALL_SECONDS)
        for worker in self._workers:
            worker.kill()

    def count_ready(self) -> int:
        return sum(worker.is_ready for worker in self._workers)

    def run(self, call_id: str, work: Callable[[], Outcome]) -> Outcome:
        """`work` must pickle, and have no effect but its outcome, since it may be run twice."""
        if self._workers:
            # A call keeps to one worker, whose caches hold its earlier turns.
            worker = self._workers[hash(call_id) % len(self._workers)]
            # The work's own error is raised again below, with a traceback that the log can show.
            with suppress(Exception):
                return worker.run(work)
        return work()

    def _keep_watch(self) -> None:
        while not self._closed.wait(ROUND_SECONDS):
            for worker in self._workers:
                # With no room for another process, the next round tries again.
                with suppress(OSError):
                    worker.look_after()


class _Worker:
    """One process, which is given one thing at a time."""

    # What it has yet to finish, and by when. Until then it is given nothing else.
    _overdue: Future[Any] | None
    _deadline: float

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._start()

    @property
    def is_ready(self) -> bool:
        return self._overdue is None

    def run(self, work: Callable[[], Outcome]) -> Outcome:
        if not (self.is_ready and self._lock.acquire(timeout=QUEUE_SECONDS)):
            raise TimeoutError
        try:
            if not self.is_ready:
                raise TimeoutError
            return self._ask(work).result(0)
        finally:
            self._lock.release()

    def look_after(self) -> None:
        if not self._lock.acquire(blocking=False):
            return
        try:
            if self._overdue is None:
                # So that one that stalls or dies while idle is found before a caller finds it.
                self._ask(bool)
            elif not self._overdue.done():
                if time.monotonic() > self._deadline:
                    self._replace("stalled")
            elif isinstance(self._overdue.exception(), BrokenExecutor):
                self._replace("ended")
            else:
                self._overdue = None
        finally:
            self._lock.release()

    def kill(self) -> None:
        self._process.kill()

    def _ask(self, work: Callable[[], Outcome]) -> Future[Outcome]:
        answer: Future[Outcome] = Future()
        try:
            answer = self._process.submit(work)
        except BrokenExecutor as error:
            answer.set_exception(error)
        with suppress(FutureTimeoutError):
            if not isinstance(answer.exception(ANSWER_SECONDS), BrokenExecutor):
                return answer
        self._overdue, self._deadline = answer, time.monotonic() + STALL_SECONDS
        return answer

    def _replace(self, cause: str) -> None:
        self.kill()
        self._start()
        logging.getLogger("menpai").error("A worker has %s, so another is being started", cause)
        metrics.REPLACED.labels(cause).inc()

    def _start(self) -> None:
        self._process = Processes(1)
        self._overdue = self._process.submit(_prepare)
        self._deadline = time.monotonic() + START_SECONDS


def _prepare() -> None:
    keep_sweeping()
    warm_up()
    keep_watching()
    if configuration().learn_from_edits:
        workers_pupil(default_url()).catch_up()
