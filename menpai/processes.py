"""Other processes to run the engine in: a standard executor that can be ended, come what may."""

import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from multiprocessing import get_context, parent_process
from typing import Any, TypeVar

Outcome = TypeVar("Outcome")


class Processes:
    def __init__(self, count: int) -> None:
        # A fork would copy the database's connections and every thread's locks.
        self._executor = ProcessPoolExecutor(count, get_context("spawn"), _follow_parent)

    def submit(self, work: Callable[[], Outcome]) -> Future[Outcome]:
        """`work` must pickle. Once a process has died, it fails with `BrokenExecutor`."""
        return self._executor.submit(work)

    def kill(self) -> None:
        """What is under way fails. `shutdown` alone would wait for a stalled process for ever."""
        # Before Python 3.14, an executor has no public way to its processes.
        executor: Any = self._executor
        if (processes := executor._processes) is None:
            return
        # We hold the processes' ends of both pipes too, so a thread that is half-way through a
        # long message would otherwise wait on after they have died.
        executor._call_queue._reader.close()
        executor._result_queue._writer.close()
        for process in list(processes.values()):
            process.kill()
        executor.shutdown()


def _follow_parent() -> None:
    """A terminal and systemd signal every process, and the parent must finish what is in hand."""

    def wait() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    for stop in signal.SIGINT, signal.SIGTERM:
        signal.signal(stop, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()
