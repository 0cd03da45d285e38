"""Every use of a part of Sanic that its docs don't promise. Rasa pins the release that has them."""

from typing import Protocol

from sanic import Request
from sanic.server.websockets.impl import WebsocketImplProtocol as Websocket
from websockets.frames import Frame

__all__ = ["Websocket", "abort", "await_loss", "divert_frames", "fail", "is_websocket_route"]


class Assembler(Protocol):
    async def put(self, frame: Frame) -> None: ...


def divert_frames(socket: Websocket, assembler: Assembler) -> None:
    """Sanic's own assembler queues a flood without limit, hangs on text that is not UTF-8, and
    leaves tasks pending when a socket closes.
    """
    socket.assembler = assembler  # type: ignore[assignment]


def fail(socket: Websocket, code: int, reason: str) -> None:
    """Unlike `close`, it reads no more of what the client has sent."""
    socket.fail_connection(code, reason)


async def await_loss(socket: Websocket, seconds: float) -> None:
    await socket.wait_for_connection_lost(seconds)


def abort(socket: Websocket) -> None:
    """`close` would wait behind whatever the client has not read."""
    if socket.io_proto:
        socket.io_proto.abort()


def is_websocket_route(request: Request) -> bool:
    return hasattr(request.route and request.route.handler, "is_websocket")
