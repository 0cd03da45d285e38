"""The NLU component of a bot that only takes addresses: every message is a turn of the call.

A bot with other things to talk about uses `menpai_components.plugin`.
"""

from typing import Any

from rasa.engine.graph import ExecutionContext, GraphComponent
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.nlu.training_data.message import Message

from menpai import Call, CallResult
from menpai.call.step import warm_up
from menpai.result import Turn
from menpai_components import background
from menpai_components.shared import COMMITTED, EXTRACTORS, call_service
from menpai_components.templates import as_text

INTENT = "give_address"


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.ENTITY_EXTRACTOR, is_trainable=False)
class AddressExtractor(GraphComponent):
    """The conversation's id is the call's. A message keeps an intent that it already has."""

    @classmethod
    def create(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> "AddressExtractor":
        warm_up()
        background.keep_running()
        EXTRACTORS.add(extractor := cls())
        return extractor

    def process(
        self, messages: list[Message], tracker: DialogueStateTracker | None = None
    ) -> list[Message]:
        for message in messages:
            text = message.get("text") or ""
            # /model/parse comes with an empty tracker. It has no call, so it stores nothing.
            if tracker and tracker.events:
                key = tracker.sender_id, message.get("message_id")
                result = (COMMITTED.get() or {}).get(key) or call_service().converse(*key, text)
                heard, reply = result["turns"][-2:]
                entities = [*_spans(heard), *_summary(result, reply["text"])]
            else:
                entities = _spans(Call().hear(text)["turns"][0])
            entities = [{**entity, "extractor": type(self).__name__} for entity in entities]
            message.set("entities", [*message.get("entities", []), *entities], add_to_output=True)
            if not message.get("intent"):
                message.set("intent", {"name": INTENT, "confidence": 1.0}, add_to_output=True)
        return messages


def _spans(turn: Turn) -> list[dict[str, Any]]:
    stripped = len(turn["text"]) - len(turn["text"].lstrip())
    return [
        {
            "entity": entity["label"],
            "value": entity["text"],
            "start": max(0, entity["start"] - stripped),
            "end": entity["end"] - stripped,
        }
        for entity in turn["entities"]
    ]


def _summary(result: CallResult, reply: str) -> list[dict[str, Any]]:
    """Entities are the only way to fill slots without an action server."""
    values = {
        "address": result["formatted"] or "",
        "address_status": result["status"],
        "address_verdict": result["verdict"],
        "address_reply": reply,
    }
    return [{"entity": name, "value": as_text(value)} for name, value in values.items()]
