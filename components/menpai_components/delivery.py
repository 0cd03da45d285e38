"""Emptying the outbox. It has an event loop to itself, so it may wait for the database there."""

import asyncio
import math
import random
import threading
import time

import aiohttp

from menpai_components import logs, metrics
from menpai_components.receiver import TIMEOUT_SECONDS, Outcome, Receiver
from menpai_db.database import StorageError
from menpai_db.outbox import Due, Outbox

MOST_AT_ONCE = 16
# Events that always hang must leave room for new ones.
MOST_RETRIES_AT_ONCE = 8
FIRST_WAIT_SECONDS = 2
LONGEST_WAIT_SECONDS = 600
# Longer than a POST can take, by more than two servers' clocks should differ.
CLAIM_SECONDS = 3 * TIMEOUT_SECONDS
# A failure keeps its place this long, so a dead receiver is not tried as fast as it refuses.
REST_SECONDS = 1
GRACE_SECONDS = 3
_POLL_SECONDS = 0.25
_COUNT_SECONDS = 15
_WARNING_SECONDS = 60


class Delivery:
    def __init__(self, outbox: Outbox, receiver: Receiver, stopping: threading.Event) -> None:
        self._outbox, self._receiver, self._stopping = outbox, receiver, stopping
        self._in_hand: dict[asyncio.Task[None], Due] = {}
        self._counted_at = self._warned_at = -math.inf

    def run(self) -> None:
        asyncio.run(self._until_stopped())

    async def _until_stopped(self) -> None:
        async with self._receiver.session() as session:
            while not self._stopping.is_set():
                try:
                    self._take_what_is_due(session)
                    self._count()
                except Exception as error:
                    self._warn(_cause(error))
                await self._wait(_POLL_SECONDS, asyncio.FIRST_COMPLETED)
            if self._in_hand:
                await self._wait(GRACE_SECONDS, asyncio.ALL_COMPLETED)
            for task in self._in_hand:
                task.cancel()
            await asyncio.gather(*self._in_hand, return_exceptions=True)

    async def _wait(self, seconds: float, until: str) -> None:
        if not self._in_hand:
            await asyncio.sleep(seconds)
            return
        done, _ = await asyncio.wait(self._in_hand, timeout=seconds, return_when=until)
        for task in done:
            del self._in_hand[task]

    def _take_what_is_due(self, session: aiohttp.ClientSession) -> None:
        if not (room := MOST_AT_ONCE - len(self._in_hand)):
            return
        for event in self._outbox.due(room):
            retries = sum(each.tries > 0 for each in self._in_hand.values())
            if not event.tries or retries < MOST_RETRIES_AT_ONCE:
                self._in_hand[asyncio.create_task(self._try(session, event))] = event

    async def _try(self, session: aiohttp.ClientSession, event: Due) -> None:
        try:
            failure = await self._deliver(session, event)
        except Exception as error:
            failure = _cause(error)
        if failure:
            self._warn(failure)
            await asyncio.sleep(0 if self._stopping.is_set() else REST_SECONDS)

    async def _deliver(self, session: aiohttp.ClientSession, event: Due) -> str:
        """Returns the failure, if there was one."""
        if self._stopping.is_set() or not (message := self._outbox.claim(event, CLAIM_SECONDS)):
            return ""
        try:
            outcome = await self._receiver.post(session, message)
        except asyncio.CancelledError:
            self._outbox.put_off(event, 0, "the server stopped")
            raise
        metrics.WEBHOOK_TRIES.labels(outcome.kind).inc()
        if outcome.failure:
            self._outbox.put_off(event, back_off(event.tries, outcome), outcome.failure)
        else:
            self._outbox.remove(event)
        return outcome.failure

    def _count(self) -> None:
        if time.monotonic() - self._counted_at >= _COUNT_SECONDS:
            self._counted_at = time.monotonic()
            backlog = self._outbox.backlog()
            metrics.BACKLOG.set(backlog.events)
            metrics.BACKLOG_AGE.set(backlog.oldest_seconds)

    def _warn(self, failure: str) -> None:
        if time.monotonic() - self._warned_at >= _WARNING_SECONDS:
            self._warned_at = time.monotonic()
            logs.logger.warning("The webhook failed, and will be tried again: %s", failure)


def _cause(error: Exception) -> str:
    return str(error) if isinstance(error, StorageError) else logs.trace(error)


def back_off(earlier_tries: int, outcome: Outcome) -> float:
    """Uneven, so that events that failed together don't all come back together."""
    doubled = min(FIRST_WAIT_SECONDS * 2 ** min(earlier_tries, 20), LONGEST_WAIT_SECONDS)
    return max(doubled * random.uniform(0.5, 1), min(outcome.wait_seconds, LONGEST_WAIT_SECONDS))
