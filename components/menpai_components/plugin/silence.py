"""Getting an empty message past the bot's own pipeline, where some classifiers fail on one."""

from typing import Any

import msgspec
from rasa.engine.graph import ExecutionContext, GraphComponent
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.nlu.training_data.message import Message

from menpai_components.plugin.history import is_asking
from menpai_components.plugin.settings import Settings

_PADDED = "address_padded"


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.INTENT_CLASSIFIER, is_trainable=False)
class SilencePadder(GraphComponent):
    """It comes first in the pipeline, and acts only while a form asks for the address."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    @classmethod
    def create(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> "SilencePadder":
        return cls(msgspec.convert(config, Settings))

    def process(
        self, messages: list[Message], tracker: DialogueStateTracker | None = None
    ) -> list[Message]:
        if tracker and is_asking(tracker, self._settings):
            for message in messages:
                if not message.get("text"):
                    message.set("text", "…")
                    message.set(_PADDED, True)
        return messages


def unpad(message: Message) -> None:
    if message.get(_PADDED):
        message.set("text", "")
