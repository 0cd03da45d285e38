"""One open socket, with a bounded queue each way, so that it can hold up nobody but itself."""

import asyncio
from contextlib import suppress

from sanic.exceptions import SanicException
from websockets.frames import Frame, Opcode

from menpai_components import metrics, sanic_private
from menpai_components.sanic_private import Websocket

GOING_AWAY, NOT_TEXT, NOT_ALLOWED, RECONNECT, TRY_LATER = 1001, 1007, 1008, 1012, 1013

MOST_WAITING_BYTES = 2**20
MOST_WAITING_FRAMES = 5000
LONGEST_SEND_SECONDS = 30
_GOODBYE_SECONDS = 1


class Inbox:
    """It stands in for Sanic's frame assembler."""

    def __init__(self, socket: Websocket) -> None:
        self._socket = socket
        self._messages: asyncio.Queue[tuple[str | bytes, int]] = asyncio.Queue()
        self._waiting_bytes = 0
        self._partial = bytearray()
        self._is_text = True
        self._is_open = True

    async def put(self, frame: Frame) -> None:
        if not self._is_open or frame.opcode not in (Opcode.TEXT, Opcode.BINARY, Opcode.CONT):
            return
        if self._waiting_bytes > MOST_WAITING_BYTES or self._messages.qsize() > MOST_WAITING_FRAMES:
            self._fail("flood", NOT_ALLOWED, "too many frames await their answers")
            return
        if frame.opcode is not Opcode.CONT:
            self._is_text = frame.opcode is Opcode.TEXT
        self._partial += frame.data
        if frame.fin:
            data, self._partial = bytes(self._partial), bytearray()
            try:
                self._messages.put_nowait((data.decode() if self._is_text else data, len(data)))
            except UnicodeDecodeError:
                self._fail("not_utf8", NOT_TEXT, "a text frame must be UTF-8")
            self._waiting_bytes += len(data)

    async def get(self) -> str | bytes:
        message, size = await self._messages.get()
        self._waiting_bytes -= size
        return message

    def _fail(self, cause: str, code: int, reason: str) -> None:
        self._is_open = False
        metrics.DROPPED.labels(cause).inc()
        sanic_private.fail(self._socket, code, reason)


class Peer:
    """Sanic cancels the socket's handler when the connection ends, however it ends."""

    def __init__(self, socket: Websocket) -> None:
        self.is_open = True
        self._socket = socket
        self._inbox = Inbox(socket)
        sanic_private.divert_frames(socket, self._inbox)
        # Frames, and last the code to close with.
        self._outbox: asyncio.Queue[str | int] = asyncio.Queue()
        self._waiting_size = 0
        self._writer = asyncio.create_task(self._write())

    async def receive(self) -> str | bytes:
        """Not before the peer has taken what it was sent."""
        await self._outbox.join()
        return await self._inbox.get()

    def send(self, frame: str) -> None:
        if not self.is_open:
            return
        if self._waiting_size > MOST_WAITING_BYTES:
            self._cut_off()
            return
        self._waiting_size += len(frame)
        self._outbox.put_nowait(frame)

    def close(self, code: int) -> None:
        """After the frames that are waiting."""
        if self.is_open:
            self.is_open = False
            self._outbox.put_nowait(code)

    async def closed(self) -> None:
        await asyncio.wait([self._writer], timeout=2 * _GOODBYE_SECONDS)

    def release(self) -> None:
        self.is_open = False
        self._writer.cancel()

    async def _write(self) -> None:
        loop = asyncio.get_running_loop()
        with suppress(SanicException):
            while isinstance(item := await self._outbox.get(), str):
                self._waiting_size -= len(item)
                # Sanic's pings wait behind a stuck send, so they would never find it out.
                watchdog = loop.call_later(LONGEST_SEND_SECONDS, self._cut_off)
                try:
                    await self._socket.send(item)
                finally:
                    watchdog.cancel()
                self._outbox.task_done()
            await self._socket.close(item)
        await sanic_private.await_loss(self._socket, _GOODBYE_SECONDS)
        self._abort()

    def _cut_off(self) -> None:
        metrics.DROPPED.labels("slow").inc()
        self._abort()

    def _abort(self) -> None:
        self.is_open = False
        sanic_private.abort(self._socket)
