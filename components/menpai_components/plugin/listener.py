"""The plugin's NLU component: while a form runs, it takes the turns that are about the address."""

import logging
import re
import uuid
from collections.abc import Callable
from typing import Any

import msgspec
from msgspec.structs import replace
from rasa.engine.graph import ExecutionContext, GraphComponent
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.shared.core.constants import REQUESTED_SLOT
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.nlu.training_data.message import Message

from menpai import CallResult, InputError
from menpai.call.policy import MOST_FAILURES
from menpai.call.relevance import is_about_address, is_correction
from menpai.call.state import CallState
from menpai.call.step import Stepped, bot_line, stepped, warm_up
from menpai.limits import LONGEST_ID, LONGEST_TURN
from menpai_components import background
from menpai_components.plugin.history import is_asking, read_history
from menpai_components.plugin.opening import Given, opening
from menpai_components.plugin.settings import CALL_ID, GIVE_ADDRESS, START, STATUS, Settings
from menpai_components.plugin.silence import unpad
from menpai_components.plugin.slots import PARSED, reopened, slot_values
from menpai_components.shared import call_service
from menpai_db.database import StorageError
from menpai_db.records import CallRecord

logger = logging.getLogger(__name__)

# A classifier that is this sure has seen the phrase: 取消订单 is not about the address.
_SURE = 0.9
# A message that the bot answers is a failed try too, but a lesser one: it may be a fair question.
_ASIDES_A_FAILURE = 2
# Of the bot's own questions, those that take a yes or a no.
_POLAR = re.compile(r"吗|是否|(.)[不没]\1")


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
        # A bad setting or database is reported at the start, and not to the first caller.
        background.keep_running()
        return cls(msgspec.convert(config, Settings))

    def process(
        self, messages: list[Message], tracker: DialogueStateTracker | None = None
    ) -> list[Message]:
        if not tracker or tracker.active_loop_name not in self._settings.forms:
            return messages
        for message in messages:
            unpad(message)
            # A button's payload is a command to Rasa.
            if not (tracker.is_paused() or (message.get("text") or "").startswith("/")):
                _Hearing(self._settings, tracker, message).run()
        return messages


class _Hearing:
    """One message, while a form that wants the address is active."""

    def __init__(self, settings: Settings, tracker: DialogueStateTracker, message: Message) -> None:
        self._settings, self._tracker, self._message = settings, tracker, message
        self._form: str = tracker.active_loop_name
        self._text: str = message.get("text") or ""
        self._turn_id: str = message.get("message_id")
        self._is_taken = False

    def run(self) -> None:
        is_answer = is_asking(self._tracker, self._settings)
        try:
            if is_answer:
                self._hear_answer()
            # Silence and keys can only be for the question that the form has put.
            elif self._tracker.get_slot(STATUS) == "confirmed" and self._text.strip("0123456789#"):
                self._hear_correction()
        except (InputError, StorageError) as error:
            logger.warning("A message could not be heard as a turn of the call: %s", error)
            # The form asks again, and a correction does not pass for the answer to its question.
            if (is_answer and not self._claim()) or self._is_taken:
                self._take(GIVE_ADDRESS, {} if is_answer else self._unanswered())

    def _hear_answer(self) -> None:
        is_open = self._tracker.get_slot(STATUS) == "open"
        call_id = self._tracker.get_slot(CALL_ID) if is_open else _new_id(self._tracker.sender_id)
        if not (result := self._committed(call_id, self._add_answer)):
            return
        values = slot_values(result, self._settings, self._form)
        if self._is_taken:
            self._take(self._settings.options.endings().get(result["status"], GIVE_ADDRESS), values)
        else:
            self._message.set(PARSED, values, add_to_output=True)

    def _hear_correction(self) -> None:
        if result := self._committed(self._tracker.get_slot(CALL_ID), self._add_correction):
            values = reopened(self._settings.options) | self._unanswered()
            self._take(GIVE_ADDRESS, values | slot_values(result, self._settings, self._form))

    def _committed(self, call_id: str, work: Callable[[CallRecord], None]) -> CallResult | None:
        """The call, if `work` added to it, or did when the same message came before."""
        earlier = call_service().answered(call_id, self._turn_id, self._text)
        self._is_taken = bool(earlier)
        if earlier:
            return earlier
        update = call_service().work_on(call_id, work)
        return update.result if update.changed else None

    def _add_answer(self, record: CallRecord) -> None:
        given = msgspec.convert(self._tracker.get_slot(START) or {}, Given)
        begun = None if record.version else opening(self._settings.wanted_by(self._form), given)
        before = begun.state if begun else record.state
        taken = self._as_answer(before, stepped(before, self._text, "caller"))
        # The bot may now hand the caller over, and the agent should see what was volunteered.
        if begun and (taken or begun.given.volunteered):
            begun.enter(record)
        if taken:
            self._add(record, taken)

    def _as_answer(self, before: CallState, taken: Stepped) -> Stepped | None:
        """None leaves the message to the bot.

        Its classifier has never seen an address, and gives any text some intent. So the engine
        goes first, and the classifier gets what the engine makes nothing of.
        """
        if not (claim := self._claim()):
            return taken
        if is_about_address(before, taken):
            is_ending = taken.frame.act in ("cancel", "hand_over")
            return None if is_ending and claim >= _SURE else taken
        if self._fills_a_slot():
            return None
        asides = read_history(self._tracker, self._settings.forms).asides + 1
        if before.asking.failures + asides // _ASIDES_A_FAILURE < MOST_FAILURES:
            return None
        return taken._replace(state=replace(taken.state, status="handed_over"))

    def _add_correction(self, record: CallRecord) -> None:
        if record.state.status != "confirmed":
            return
        # The tagger reads a turn by the question before it, and that was the form's own.
        line = (self._tracker.latest_bot_utterance.text or "")[-LONGEST_TURN:]
        asked = stepped(record.state, line, "bot")
        taken = stepped(asked.state, self._text, "caller")
        if is_correction(asked.state, taken, self._may_answer_no(line)):
            record.enter(asked.state, asked.turn)
            self._add(record, taken)

    def _add(self, record: CallRecord, taken: Stepped) -> None:
        record.enter(taken.state, taken.turn, self._turn_id)
        record.add(bot_line(record.state), "bot")
        self._is_taken = True

    def _claim(self) -> float:
        """How sure it is that the bot has its own use for the message."""
        if self._fills_a_slot():
            return 1.0
        intent = self._message.get("intent") or {}
        is_theirs = intent.get("name") in self._settings.their_intents[self._form]
        return intent["confidence"] if is_theirs else 0.0

    def _fills_a_slot(self) -> bool:
        entities = {entity["entity"] for entity in self._message.get("entities") or []}
        return not entities.isdisjoint(self._settings.their_entities[self._form])

    def _may_answer_no(self, question: str) -> bool:
        slot = self._tracker.slots.get(self._tracker.get_slot(REQUESTED_SLOT))
        by_intent = slot and any(mapping["type"] == "from_intent" for mapping in slot.mappings)
        return bool(by_intent or self._fills_a_slot() or _POLAR.search(question))

    def _unanswered(self) -> dict[str, None]:
        """A from_text mapping takes any words for the slot that the form asked for."""
        return dict.fromkeys(filter(None, [self._tracker.get_slot(REQUESTED_SLOT)]))

    def _take(self, intent: str, slots: dict[str, Any]) -> None:
        chosen = {"name": intent, "confidence": 1.0}
        self._message.set("intent", chosen, add_to_output=True)
        self._message.set("intent_ranking", [chosen], add_to_output=True)
        self._message.set(PARSED, slots, add_to_output=True)


def _new_id(sender_id: str) -> str:
    suffix = f"-{uuid.uuid4().hex[:12]}"
    return sender_id[: LONGEST_ID - len(suffix)] + suffix
