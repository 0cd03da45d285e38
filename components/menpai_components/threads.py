"""Work that must not hold up the event loop, and that a stop must not cut short."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from menpai_components.faults import BusyError
from menpai_db.database import CONNECTIONS, PATIENCE_SECONDS

Outcome = TypeVar("Outcome")

# Longer than all of the database's own waits in one request.
LONGEST_WORK_SECONDS = 20


class Threads:
    def __init__(self) -> None:
        self.stopping = False
        self._executor = ThreadPoolExecutor(CONNECTIONS, "menpai")
        self._in_hand: set[asyncio.Task[Any]] = set()

    async def run(self, work: Callable[..., Outcome], *arguments: object) -> Outcome:
        """In a thread: for the engine and the database."""
        deadline = time.monotonic() + PATIENCE_SECONDS

        def unless_late() -> Outcome:
            # Behind a locked database, each request would wait out all those before it.
            if time.monotonic() > deadline:
                raise BusyError("the server is busy; send this again")
            return work(*arguments)

        running = asyncio.get_running_loop().run_in_executor(self._executor, unless_late)
        try:
            return await asyncio.wait_for(running, LONGEST_WORK_SECONDS)
        except asyncio.TimeoutError:
            # A frozen database holds the thread. If it commits after all, a resend finds that.
            raise BusyError("the server is taking too long; send this again") from None

    async def to_the_end(self, request: Coroutine[Any, Any, Outcome]) -> Outcome:
        """Even if its sender hangs up, so that what is committed is also published."""
        task = asyncio.create_task(request)
        self._in_hand.add(task)
        task.add_done_callback(self._in_hand.discard)
        return await asyncio.shield(task)

    def check_running(self) -> None:
        if self.stopping:
            raise BusyError("the server is stopping; connect again and send this again")

    async def finish(self) -> None:
        self.stopping = True
        if self._in_hand:
            await asyncio.wait(self._in_hand, timeout=LONGEST_WORK_SECONDS)
