"""The plugin's NLU component: while the form asks for the address, it takes the caller's turns."""

import logging
import uuid
from collections.abc import Callable
from functools import partial
from typing import Any

import msgspec
from rasa.engine.graph import ExecutionContext, GraphComponent
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.shared.core.constants import REQUESTED_SLOT
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.nlu.training_data.message import Message

from menpai import CallResult, InputError
from menpai.call.state import CallState
from menpai.call.step import bot_line, summarise, warm_up
from menpai.limits import LONGEST_ID, LONGEST_TURN, check_text
from menpai.result import Result
from menpai_components.plugin.opening import Start, preview, state_at
from menpai_components.plugin.settings import CALL_ID, GIVE_ADDRESS, START, STATUS, Settings
from menpai_components.plugin.slots import PARSED, slot_values
from menpai_components.plugin.topic import is_about_address
from menpai_components.shared import call_service
from menpai_db.database import StorageError

logger = logging.getLogger(__name__)


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.INTENT_CLASSIFIER, is_trainable=False)
class AddressListener(GraphComponent):
    """It comes last in the pipeline, and leaves every other message exactly as it finds it."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    @classmethod
    def create(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> "AddressListener":
        warm_up()
        # A database that can't be opened is reported at the start, and not to the first caller.
        call_service()
        return cls(msgspec.convert(config, Settings))

    def process(
        self, messages: list[Message], tracker: DialogueStateTracker | None = None
    ) -> list[Message]:
        if not tracker or not self._is_asking(tracker):
            return messages
        for message in messages:
            # A button's payload is a command to Rasa.
            if (message.get("text") or "").startswith("/"):
                continue
            try:
                self._hear(message, tracker)
            except (InputError, StorageError) as error:
                logger.warning("An address turn was not stored, so the form asks again: %s", error)
                if not self._claim(message, tracker.active_loop_name):
                    _take(message, GIVE_ADDRESS, {})
        return messages

    def _is_asking(self, tracker: DialogueStateTracker) -> bool:
        return (
            tracker.active_loop_name in self._settings.forms
            and tracker.get_slot(REQUESTED_SLOT) == self._settings.options.slot
            and not tracker.is_paused()
        )

    def _hear(self, message: Message, tracker: DialogueStateTracker) -> None:
        options, text = self._settings.options, message.get("text") or ""
        call_id = tracker.get_slot(CALL_ID) if tracker.get_slot(STATUS) == "open" else None
        start = msgspec.convert(tracker.get_slot(START) or {}, Start)
        claim = self._claim(message, tracker.active_loop_name)
        if not claim or is_about_address(text, claim, *_lookout(call_id, start)):
            check_text(text, "the turn", LONGEST_TURN)
            call_id = call_id or _begin(tracker.sender_id, start)[0]
            result = call_service().converse(call_id, message.get("message_id"), text)
            intent = options.endings().get(result["status"], GIVE_ADDRESS)
            _take(message, intent, slot_values(result, options))
        # The bot may now hand the caller over, and the agent should see what was volunteered.
        elif not call_id and start.volunteered and (begun := _begin(tracker.sender_id, start)[1]):
            message.set(PARSED, slot_values(begun, options), add_to_output=True)

    def _claim(self, message: Message, form: str) -> float:
        """How sure it is that the bot has its own use for the message."""
        entities = {entity["entity"] for entity in message.get("entities") or []}
        if entities.intersection(self._settings.their_entities[form]):
            return 1.0
        intent = message.get("intent") or {}
        is_theirs = intent.get("name") in self._settings.their_intents[form]
        return intent["confidence"] if is_theirs else 0.0


def _lookout(call_id: str | None, start: Start) -> tuple[Result, Callable[[str], CallResult]]:
    """The call as it stands, and what a turn would make of it. It may not be stored yet."""
    if call_id:
        service = call_service()
        return service.result(call_id), partial(service.preview, call_id, speaker="caller")
    state = state_at(start)
    return summarise(state, None), partial(preview, state)


def _begin(sender_id: str, start: Start) -> tuple[str, CallResult | None]:
    """A new call's id, and its result if the caller has already spoken in it."""
    suffix = f"-{uuid.uuid4().hex[:12]}"
    call_id = sender_id[: LONGEST_ID - len(suffix)] + suffix
    if start.on_file:
        call_service().start(call_id, "on-file", start.on_file, by_bot=True)
    elif not start.volunteered:
        # An answer is a failed try only after a question, and the form has put this one.
        call_service().hear(call_id, "question", bot_line(CallState()), "agent")
    if not start.volunteered:
        return call_id, None
    return call_id, call_service().converse(call_id, "opening", start.volunteered)


def _take(message: Message, intent: str, slots: dict[str, Any]) -> None:
    chosen = {"name": intent, "confidence": 1.0}
    message.set("intent", chosen, add_to_output=True)
    message.set("intent_ranking", [chosen], add_to_output=True)
    message.set(PARSED, slots, add_to_output=True)
