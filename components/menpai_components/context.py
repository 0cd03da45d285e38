"""What the sockets and the HTTP routes of one server process share."""

import asyncio
import time
from contextlib import suppress

from menpai_components import background, logs, metrics
from menpai_components.callers import Callers
from menpai_components.faults import ErrorAnswer, describe
from menpai_components.peer import GOING_AWAY, Peer
from menpai_components.rates import Rates
from menpai_components.rooms import Rooms
from menpai_components.settings import Settings
from menpai_components.threads import Threads
from menpai_db.database import StorageError
from menpai_db.service import CallService, Update

POLL_SECONDS = 1
_READY_PATIENCE_SECONDS = 2
_TRIAL_TURN = "文三路8号"


class ServerContext:
    """Made on the event loop, and after any fork."""

    def __init__(self, settings: Settings, service: CallService) -> None:
        self.settings = settings
        self.service = service
        self.threads = Threads()
        self.rooms = Rooms(service, self.threads, settings.redis_url)
        self.callers = Callers(service, self.threads)
        self.rates = Rates(settings.frames_a_second)
        self.peers: set[Peer] = set()
        self._background = background.keep_running()
        self._rounds = asyncio.create_task(self._make_rounds())
        self._probe: asyncio.Task[bool] | None = None

    async def is_ready(self) -> bool:
        """Anyone may ask, so all who ask within a round share one trial turn."""
        self._probe = self._probe or asyncio.create_task(self._can_take_a_turn())
        with suppress(asyncio.TimeoutError):
            can_take = await asyncio.wait_for(asyncio.shield(self._probe), _READY_PATIENCE_SECONDS)
            return can_take and not self.threads.stopping
        return False

    async def close(self) -> None:
        """Answer what is in hand, and then hang up."""
        await self.threads.finish()
        self._rounds.cancel()
        for peer in self.peers:
            peer.close(GOING_AWAY)
        await asyncio.gather(*(peer.closed() for peer in self.peers))
        await asyncio.gather(self.rooms.close(), asyncio.to_thread(self._background.stop))
        # SQLite then folds its write-ahead log into the file.
        self.service.close()

    async def _can_take_a_turn(self) -> bool:
        """By the way that a real one goes: a thread, the engine and a write."""
        try:
            await self.threads.run(self.service.preview, "probe", _TRIAL_TURN, "caller")
            await self.threads.run(self.service.check)
        except Exception as error:
            logs.report(error)
            return False
        return True

    async def _make_rounds(self) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            self.rates.forget_idle()
            if self._probe and self._probe.done():
                self._probe = None
            await asyncio.gather(self.rooms.poll(), self.callers.poll())


def count_turn(route: str, update: Update, began: float) -> None:
    if update.changed:
        metrics.TURNS.labels(route).inc()
        metrics.VERDICTS.labels(update.result["verdict"]).inc()
        metrics.LATENCY.labels(route).observe(time.monotonic() - began)


def count_fault(error: BaseException) -> ErrorAnswer:
    fault = describe(error)
    metrics.ERRORS.labels(fault.code).inc()
    if fault.code == "internal" or isinstance(error, StorageError):
        logs.report(error)
    return fault
