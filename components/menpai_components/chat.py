"""The caller's socket, on which Rasa answers."""

import asyncio
import re
import time
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from functools import partial
from weakref import WeakValueDictionary

from rasa.core.channels.channel import CollectingOutputChannel, UserMessage

from menpai import CallResult, InputError
from menpai_components import frames
from menpai_components.context import ServerContext, count_turn
from menpai_components.faults import BadFrameError
from menpai_components.frames import ClientFrame, EndFrame, StartFrame, TurnFrame
from menpai_components.peer import Peer
from menpai_components.shared import COMMITTED, EXTRACTORS
from menpai_components.sockets import SocketRoute
from menpai_components.tokens import Grant

Bot = Callable[[UserMessage], Awaitable[object]]

CHANNEL = "address"


class ChatRoute(SocketRoute):
    name = "chat"
    role = "caller"

    def __init__(self, context: ServerContext, bot: Bot) -> None:
        super().__init__(context)
        self._bot = bot
        # Rasa sleeps a whole second on a lock that is taken, so a call's turns queue here.
        self._queues: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def open(self, call_id: str, peer: Peer, at_close: ExitStack) -> None:
        if not EXTRACTORS:
            raise InputError("/chat needs menpai_components.AddressExtractor in the bot's pipeline")
        update = await self.context.threads.run(self.context.service.view, call_id)
        at_close.enter_context(self.context.callers.watching(peer, call_id, update.version))
        peer.send(frames.opening(update))

    async def answer(self, call_id: str, peer: Peer, grant: Grant, frame: ClientFrame) -> None:
        async with self._queues.setdefault(call_id, asyncio.Lock()):
            if isinstance(frame, StartFrame):
                peer.send(await self._start(call_id, peer, frame))
            elif isinstance(frame, EndFrame):
                peer.send(await self._end(call_id, peer, frame, grant.name))
            elif isinstance(frame, TurnFrame) and frame.speaker == "agent":
                raise BadFrameError("only the caller speaks on /chat; an agent's socket is /assist")
            elif isinstance(frame, TurnFrame) and frame.final:
                peer.send(await self._reply(call_id, peer, frame))
            elif isinstance(frame, TurnFrame):
                frame.speaker = "caller"
                peer.send(await self.context.rooms.preview(call_id, frame))
            else:
                raise BadFrameError(
                    "/chat takes a turn, a start or an end; an agent's socket is /assist"
                )

    async def _start(self, call_id: str, peer: Peer, frame: StartFrame) -> str:
        start = partial(frame.commit, self.context.service, call_id, by_bot=True)
        change = self.context.rooms.change(call_id, frame.id, start)
        result = (await self.context.callers.follow(peer, change)).result
        return frames.reply(frame.id, result["turns"][-1]["text"], result)

    async def _end(self, call_id: str, peer: Peer, frame: EndFrame, holder: str | None) -> str:
        end = partial(frame.commit, self.context.service, call_id, holder)
        change = self.context.rooms.change(call_id, frame.id, end)
        update = await self.context.callers.follow(peer, change)
        return frames.state(frame.id, update, update.turn_count)

    async def _reply(self, call_id: str, peer: Peer, turn: TurnFrame) -> str:
        began = time.monotonic()
        said = turn.words, turn.about, turn.alternatives
        commit = partial(self.context.service.exchange, call_id, str(turn.id), *said)
        update = await self.context.callers.follow(
            peer, self.context.rooms.change(call_id, turn.id, commit)
        )
        text = update.result["turns"][-1]["text"]
        if update.changed:
            text = await self._ask_bot(call_id, turn, update.result)
        count_turn(self.name, update, began)
        return frames.reply(turn.id, text, update.result)

    async def _ask_bot(self, call_id: str, turn: TurnFrame, result: CallResult) -> str:
        # Each frame has a task of its own, and this ends with it.
        COMMITTED.set({(call_id, str(turn.id)): result})
        output = CollectingOutputChannel()
        await self._bot(
            UserMessage(
                # Rasa takes a leading / as a command, which a caller must not be able to give.
                re.sub("^/", "／", turn.words.strip()),
                output,
                sender_id=call_id,
                input_channel=CHANNEL,
                message_id=str(turn.id),
            )
        )
        return "\n".join(message["text"] for message in output.messages if message.get("text"))
