"""The life of a socket, and what the sidebar's socket does with a frame."""

import asyncio
import time
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import ClassVar

from sanic import Request

from menpai.limits import check_id
from menpai_components import frames, metrics
from menpai_components.access import admit, check_role
from menpai_components.context import ServerContext, count_fault, count_turn
from menpai_components.faults import NoTokenError, RateError
from menpai_components.frames import ActionBody, ClientFrame, StartFrame
from menpai_components.peer import NOT_ALLOWED, TRY_LATER, Peer
from menpai_components.sanic_private import Websocket
from menpai_components.settings import MOST_SOCKETS_A_CALL
from menpai_components.tokens import Grant, Role


class SocketRoute(ABC):
    name: ClassVar[str]
    role: ClassVar[Role]

    def __init__(self, context: ServerContext) -> None:
        self.context = context
        self._sockets: Counter[str] = Counter()

    @abstractmethod
    async def open(self, call_id: str, peer: Peer, at_close: ExitStack) -> None:
        """Send the first frame."""

    @abstractmethod
    async def answer(self, call_id: str, peer: Peer, grant: Grant, frame: ClientFrame) -> None: ...

    async def serve(self, request: Request, socket: Websocket, call_id: str) -> None:
        peer = Peer(socket)
        with ExitStack() as at_close:
            at_close.callback(peer.release)
            try:
                grant = admit(self.context.settings, request, self.role, call_id)
                check_id(call_id, "the call's id")
                self._check_pace(call_id)
                at_close.enter_context(self._counted(call_id, peer))
                await self.open(call_id, peer, at_close)
            except Exception as error:
                _turn_away(peer, error)
            else:
                if grant.expires is not None:
                    expiry = asyncio.get_running_loop().call_later(
                        grant.expires - time.time(),
                        partial(_turn_away, peer, NoTokenError("the token has expired", "expired")),
                    )
                    at_close.callback(expiry.cancel)
            while peer.is_open:
                data = await peer.receive()
                if peer.is_open:
                    await self.context.threads.to_the_end(self._take(call_id, peer, grant, data))
            await peer.closed()

    async def _take(self, call_id: str, peer: Peer, grant: Grant, data: str | bytes) -> None:
        try:
            self._check_pace(call_id)
            await self.answer(call_id, peer, grant, frames.read(data))
        except Exception as error:
            peer.send(frames.error(frames.read_id(data), count_fault(error)))

    def _check_pace(self, call_id: str) -> None:
        self.context.threads.check_running()
        self.context.rates.charge((self.name, call_id))

    @contextmanager
    def _counted(self, call_id: str, peer: Peer) -> Iterator[None]:
        if len(self.context.peers) >= (most := self.context.settings.most_sockets):
            raise RateError(f"the server has reached its limit of {most} sockets")
        if self._sockets[call_id] >= MOST_SOCKETS_A_CALL:
            raise RateError(f"the call has reached its limit of {MOST_SOCKETS_A_CALL} sockets")
        self.context.peers.add(peer)
        self._sockets[call_id] += 1
        try:
            with metrics.SOCKETS.labels(self.name).track_inprogress():
                yield
        finally:
            self.context.peers.discard(peer)
            self._sockets[call_id] -= 1
            if not self._sockets[call_id]:
                del self._sockets[call_id]


def _turn_away(peer: Peer, error: Exception) -> None:
    fault = count_fault(error)
    peer.send(frames.error(None, fault))
    peer.close(NOT_ALLOWED if fault.code in ("forbidden", "refused") else TRY_LATER)


class AssistRoute(SocketRoute):
    name = "assist"
    role = "agent"

    async def open(self, call_id: str, peer: Peer, at_close: ExitStack) -> None:
        room = self.context.rooms.room(call_id)
        at_close.callback(self.context.rooms.leave, room, peer)
        await self.context.rooms.enter(room, peer)

    async def answer(self, call_id: str, peer: Peer, grant: Grant, frame: ClientFrame) -> None:
        service, rooms = self.context.service, self.context.rooms
        change = partial(rooms.change, call_id, frame.id, sidebar=peer)
        if isinstance(frame, ActionBody):
            check_role(grant, frame.role)
            await change(partial(frame.commit, service, call_id, grant.name))
        elif isinstance(frame, StartFrame):
            await change(partial(frame.commit, service, call_id))
        elif frame.final:
            began = time.monotonic()
            update = await change(partial(frame.commit, service, call_id))
            count_turn(self.name, update, began)
        else:
            await rooms.preview(call_id, frame)
