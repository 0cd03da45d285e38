"""The least that a Rasa bot can do: an NLU component that reads nothing, behind a bare socket."""

import json
from collections.abc import Awaitable, Callable
from typing import Any

from rasa.core.channels.channel import CollectingOutputChannel, InputChannel, UserMessage
from rasa.engine.graph import GraphComponent
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.shared.nlu.training_data.message import Message
from sanic import Blueprint, Request, response


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.INTENT_CLASSIFIER, is_trainable=False)
class IdleComponent(GraphComponent):
    @classmethod
    def create(cls, *_: Any, **__: Any) -> "IdleComponent":
        return cls()

    def process(self, messages: list[Message]) -> list[Message]:
        for message in messages:
            message.set("intent", {"name": "anything", "confidence": 1.0}, add_to_output=True)
        return messages


class IdleChannel(InputChannel):
    @classmethod
    def name(cls) -> str:
        return "address"

    def blueprint(self, on_new_message: Callable[[UserMessage], Awaitable[object]]) -> Blueprint:
        routes = Blueprint("idle")

        @routes.get("/")
        async def health(request: Request) -> response.HTTPResponse:
            return response.empty(200)

        @routes.websocket("/chat/<call_id>")
        async def chat(request: Request, socket: Any, call_id: str) -> None:
            await socket.send('{"type": "state"}')
            while data := await socket.recv():
                turn, output = json.loads(data), CollectingOutputChannel()
                await on_new_message(UserMessage(turn["text"], output, call_id))
                (line,) = output.messages
                await socket.send(json.dumps({"type": "reply", "id": turn["id"], **line}))

        return routes
