"""News of a call, from one server to the others, through Redis.

It only saves time: a change is read from the database, which each server also polls.
"""

import asyncio
import hashlib
import uuid
from collections.abc import Callable
from contextlib import suppress

import msgspec
from redis.asyncio import Redis
from redis.asyncio.client import PubSub
from redis.exceptions import RedisError

from menpai_components import metrics
from menpai_components.frames import FrameId
from menpai_components.logs import logger

_PATIENCE_SECONDS = 1
_PING_SECONDS = 5
_MOST_WAITING = 10_000
_FAILURES = (RedisError, OSError, asyncio.TimeoutError)


class News(msgspec.Struct, omit_defaults=True):
    """A new version of the call, or else a preview's frame."""

    call_id: str
    version: int = 0
    frame_id: FrameId | None = None
    preview: str | None = None
    server: str = ""


class Relay:
    def __init__(self, url: str, on_news: Callable[[News], None]) -> None:
        self._redis = Redis.from_url(url, socket_connect_timeout=_PATIENCE_SECONDS)
        # Channels are common to all of a Redis's databases, which deployments may not share.
        self._prefix = f"menpai:{self._redis.connection_pool.connection_kwargs.get('db', 0)}:"
        self._server = uuid.uuid4().hex
        self._on_news = on_news
        self._followed: set[str] = set()
        self._outbox: asyncio.Queue[News] = asyncio.Queue(_MOST_WAITING)
        self._pubsub: PubSub | None = None

    def publish(self, news: News) -> None:
        if self._pubsub and not self._outbox.full():
            news.server = self._server
            self._outbox.put_nowait(news)

    async def follow(self, call_id: str) -> None:
        self._followed.add(channel := self._channel(call_id))
        if self._pubsub:
            with suppress(*_FAILURES):
                await asyncio.wait_for(self._pubsub.subscribe(channel), _PATIENCE_SECONDS)

    async def leave(self, call_id: str) -> None:
        self._followed.discard(channel := self._channel(call_id))
        if self._pubsub:
            with suppress(*_FAILURES):
                await asyncio.wait_for(self._pubsub.unsubscribe(channel), _PATIENCE_SECONDS)

    async def listen(self) -> None:
        warned = False
        while True:
            try:
                async with self._redis.pubsub() as pubsub:
                    await pubsub.subscribe(self._prefix)
                    self._pubsub = pubsub
                    await pubsub.subscribe(self._prefix, *self._followed)
                    await self._next(pubsub)
                    metrics.REDIS.set(1)
                    warned = False
                    while True:
                        self._take(await self._next(pubsub))
            except _FAILURES as error:
                self._pubsub = None
                metrics.REDIS.set(0)
                if not warned:
                    logger.warning("Redis can't be reached, so sidebars may lag: %s", error)
                warned = True
            await asyncio.sleep(_PATIENCE_SECONDS)

    async def speak(self) -> None:
        while True:
            batch = [await self._outbox.get()]
            batch += [self._outbox.get_nowait() for _ in range(self._outbox.qsize())]
            # A connection from before Redis restarted fails once.
            for _ in range(2):
                pipeline = self._redis.pipeline(transaction=False)
                for news in batch:
                    pipeline.publish(self._channel(news.call_id), msgspec.json.encode(news))
                with suppress(*_FAILURES):
                    await asyncio.wait_for(pipeline.execute(), _PING_SECONDS)
                    break

    async def close(self) -> None:
        await self._redis.connection_pool.disconnect()

    async def _next(self, pubsub: PubSub) -> dict[str, object]:
        """A connection that has died without a word is found out by a ping."""
        if message := await pubsub.get_message(timeout=_PING_SECONDS):
            return message
        await pubsub.ping()
        if message := await pubsub.get_message(timeout=_PING_SECONDS):
            return message
        raise RedisError("it does not answer")

    def _take(self, message: dict[str, object]) -> None:
        if message["type"] == "message" and isinstance(data := message["data"], bytes):
            with suppress(msgspec.MsgspecError):
                if (news := msgspec.json.decode(data, type=News)).server != self._server:
                    self._on_news(news)

    def _channel(self, call_id: str) -> str:
        return self._prefix + hashlib.sha256(call_id.encode()).hexdigest()[:32]
