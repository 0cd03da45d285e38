"""The `address` channel: a websocket for each call, on which Rasa answers the caller."""

import asyncio
import logging
import re
from collections.abc import Awaitable, Callable
from urllib.parse import unquote
from weakref import WeakValueDictionary

from rasa.core.channels.channel import CollectingOutputChannel, InputChannel, UserMessage
from rasa.engine.exceptions import GraphComponentException
from sanic import Blueprint, Request, response
from sanic.server.websockets.impl import WebsocketImplProtocol

from menpai import InputError
from menpai.limits import LONGEST_TURN, check_text
from menpai_components import frames
from menpai_components.shared import EXACT_TEXT, call_service
from menpai_db.database import StorageError

logger = logging.getLogger(__name__)

Bot = Callable[[UserMessage], Awaitable[object]]


class AddressChannel(InputChannel):
    def __init__(self) -> None:
        # Rasa sleeps a whole second on a lock that is taken, so a call's turns queue here.
        self._queues: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    @classmethod
    def name(cls) -> str:
        return "address"

    def blueprint(self, on_new_message: Bot) -> Blueprint:
        # A database that can't be opened stops the server now, and not the first call.
        call_service()
        routes = Blueprint("address_webhook")

        @routes.get("/")
        async def health(request: Request) -> response.HTTPResponse:
            return response.json({"status": "ok"})

        @routes.websocket("/chat/<quoted_id>")
        async def chat(request: Request, socket: WebsocketImplProtocol, quoted_id: str) -> None:
            call_id = unquote(quoted_id, errors="surrogateescape")
            try:
                await socket.send(frames.state(call_service().result(call_id)))
            except (InputError, StorageError) as fault:
                await socket.send(frames.error(None, fault))
                return
            while (data := await socket.recv()) is not None:
                await socket.send(await self._answer(on_new_message, call_id, data))

        return routes

    async def _answer(self, bot: Bot, call_id: str, data: str | bytes) -> str:
        try:
            turn = frames.read_turn(data)
            check_text(turn.text, "the turn", LONGEST_TURN)
            async with self._queues.setdefault(call_id, asyncio.Lock()):
                return await self._reply(bot, call_id, turn)
        except Exception as raised:
            fault = raised.__cause__ if isinstance(raised, GraphComponentException) else raised
            if not isinstance(fault, InputError):
                logger.exception("A turn of call %r failed", call_id)
            return frames.error(frames.read_id(data), fault or raised)

    async def _reply(self, bot: Bot, call_id: str, turn: frames.TurnFrame) -> str:
        key = call_id, str(turn.id), turn.text
        if result := call_service().answered(*key):
            return frames.reply(turn.id, result["turns"][-1]["text"], result)
        output = CollectingOutputChannel()
        await bot(
            UserMessage(
                # Rasa takes a leading / as a command, which a caller must not be able to give.
                re.sub("^/", "／", turn.text.strip()),
                output,
                sender_id=call_id,
                input_channel=self.name(),
                message_id=str(turn.id),
                metadata={EXACT_TEXT: turn.text},
            )
        )
        if not (result := call_service().answered(*key)):
            raise RuntimeError("menpai_components.AddressExtractor is not in the bot's pipeline")
        lines = [message["text"] for message in output.messages if message.get("text")]
        return frames.reply(turn.id, "\n".join(lines), result)
