"""Keeping each call's sidebars in step with the database, wherever the call is written from."""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakValueDictionary

from menpai_components import frames, metrics
from menpai_components.faults import BusyError
from menpai_components.frames import FrameId, TurnFrame
from menpai_components.peer import RECONNECT, Peer
from menpai_components.relay import News, Relay
from menpai_components.threads import Threads
from menpai_db.database import StorageError
from menpai_db.service import CallService, Update


@dataclass
class Room:
    """A call, for as long as it has a sidebar or a request. It holds none of the call's text."""

    call_id: str
    # Taken for all that reads or writes the call, so that its frames go out in order.
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    sidebars: set[Peer] = field(default_factory=set)
    # What the sidebars have been sent.
    version: int = 0
    turn_count: int = 0

    def tell(self, frame: str) -> None:
        for sidebar in self.sidebars:
            sidebar.send(frame)


class Rooms:
    def __init__(self, service: CallService, threads: Threads, redis_url: str | None) -> None:
        self._service = service
        self._threads = threads
        self._rooms: WeakValueDictionary[str, Room] = WeakValueDictionary()
        self._errands: set[asyncio.Task[None]] = set()
        self._relay = Relay(redis_url, self._take_news) if redis_url else None
        if self._relay:
            self._start(self._relay.listen())
            self._start(self._relay.speak())
        metrics.CALLS.set_function(self._count_in_use)

    def _count_in_use(self) -> int:
        """An error's traceback may keep an idle room until the next collection of garbage."""
        return sum(bool(room.sidebars) or room.lock.locked() for room in [*self._rooms.values()])

    def room(self, call_id: str) -> Room:
        return self._rooms.get(call_id) or self._rooms.setdefault(call_id, Room(call_id))

    async def enter(self, room: Room, sidebar: Peer) -> None:
        async with room.lock:
            if self._relay and not room.sidebars:
                await self._relay.follow(room.call_id)
            update = await self._threads.run(self._service.view, room.call_id)
            if room.sidebars and update.version != room.version:
                await self._show(room, update, None)
            room.version, room.turn_count = update.version, update.turn_count
            room.sidebars.add(sidebar)
            sidebar.send(frames.opening(update))

    def leave(self, room: Room, sidebar: Peer) -> None:
        async def unfollow(relay: Relay) -> None:
            async with room.lock:
                if not room.sidebars:
                    await relay.leave(room.call_id)

        room.sidebars.discard(sidebar)
        if self._relay:
            self._start(unfollow(self._relay))

    async def change(
        self,
        call_id: str,
        frame_id: FrameId | None,
        commit: Callable[[], Update],
        sidebar: Peer | None = None,
    ) -> Update:
        """`sidebar` is the sender, if it is one: it is answered even when nothing changed."""
        room = self.room(call_id)
        async with room.lock:
            update = await self._threads.run(commit)
            if update.changed and self._relay:
                self._relay.publish(News(call_id, update.version, frame_id))
            if room.sidebars and (update.changed or (sidebar and update.version != room.version)):
                await self._show(room, update, frame_id)
            elif sidebar:
                sidebar.send(frames.state(frame_id, update, update.turn_count))
        return update

    async def preview(self, call_id: str, turn: TurnFrame) -> str:
        """Returns the frame that the sidebars were sent."""
        room = self.room(call_id)
        async with room.lock:
            said = turn.words, turn.voice, turn.alternatives
            guess = await self._threads.run(self._service.preview, call_id, *said)
            room.tell(frame := frames.preview(turn, guess))
            if self._relay:
                self._relay.publish(News(call_id, preview=frame))
        return frame

    async def poll(self) -> None:
        """For changes that came with no news: from replay, Rasa's other channels or a server."""
        watched = [room for room in self._rooms.values() if room.sidebars]
        if not watched:
            return
        with suppress(StorageError, BusyError):
            versions = await self._threads.run(self._service.versions, [r.call_id for r in watched])
            for room in watched:
                if versions.get(room.call_id, 0) != room.version and not room.lock.locked():
                    self._start(self._catch_up(room))

    async def close(self) -> None:
        for errand in self._errands:
            errand.cancel()
        await asyncio.gather(*self._errands, return_exceptions=True)
        if self._relay:
            await self._relay.close()

    def _take_news(self, news: News) -> None:
        if room := self._rooms.get(news.call_id):
            self._start(self._catch_up(room, news))

    async def _catch_up(self, room: Room, news: News | None = None) -> None:
        async with room.lock:
            if news and news.preview:
                room.tell(news.preview)
            elif room.sidebars and not (news and news.version <= room.version):
                with suppress(StorageError, BusyError):
                    update = await self._unseen(room)
                    if update.version != room.version:
                        await self._show(room, update, news.frame_id if news else None)

    async def _unseen(self, room: Room) -> Update:
        return await self._threads.run(self._service.view, room.call_id, room.turn_count)

    async def _show(self, room: Room, update: Update, frame_id: FrameId | None) -> None:
        if update.first_turn > room.turn_count:
            update = await self._unseen(room)
        if update.version <= room.version or update.turn_count < room.turn_count:
            # The call was erased. A new connection starts with what there is now.
            while room.sidebars:
                room.sidebars.pop().close(RECONNECT)
            return
        room.tell(frames.state(frame_id, update, room.turn_count))
        room.version, room.turn_count = update.version, update.turn_count

    def _start(self, errand: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(errand)
        self._errands.add(task)
        task.add_done_callback(self._errands.discard)
