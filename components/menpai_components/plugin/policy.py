"""The plugin's policy. It sets slots, which nothing else can do without an action server.

Rasa applies every policy's events before the chosen action runs, whichever policy chose it.
"""

from typing import Any

import msgspec
from rasa.core.constants import POLICY_PRIORITY, RULE_POLICY_PRIORITY
from rasa.core.policies.policy import (
    Policy,
    PolicyPrediction,
    SupportedData,
    confidence_scores_for,
)
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.shared.core.constants import ACTION_LISTEN_NAME
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import ActionReverted, Event, LoopInterrupted, SlotSet
from rasa.shared.core.generator import TrackerWithCachedStates
from rasa.shared.core.trackers import DialogueStateTracker

from menpai_components.plugin.history import MARK, History, read_history
from menpai_components.plugin.opening import Given, opening
from menpai_components.plugin.settings import (
    CALL_ID,
    GIVE_ADDRESS,
    REPLY,
    SO_FAR,
    START,
    STATUS,
    Settings,
)
from menpai_components.plugin.slots import PARSED
from menpai_components.templates import as_text


@DefaultV1Recipe.register(
    DefaultV1Recipe.ComponentType.POLICY_WITHOUT_END_TO_END_SUPPORT, is_trainable=True
)
class AddressPolicy(Policy):
    @staticmethod
    def get_default_config() -> dict[str, Any]:
        return {POLICY_PRIORITY: RULE_POLICY_PRIORITY + 3}

    @staticmethod
    def supported_data() -> SupportedData:
        return SupportedData.ML_AND_RULE_DATA

    def train(
        self, training_trackers: list[TrackerWithCachedStates], domain: Domain, **kwargs: Any
    ) -> Resource:
        return self._resource

    def predict_action_probabilities(
        self,
        tracker: DialogueStateTracker,
        domain: Domain,
        rule_only_data: dict[str, Any] | None = None,
        **kwargs: Any,
    ) -> PolicyPrediction:
        settings = msgspec.convert(self.config, Settings)
        history = read_history(tracker, settings.forms)
        events: list[Event] = []
        if tracker.latest_action_name == ACTION_LISTEN_NAME and _is_heard(tracker):
            events = _heard(tracker, settings)
        elif _resumes(tracker, settings, history):
            events = _resumed(tracker, settings, history)
        elif history.just_started:
            events = _emptied(tracker, settings, history)
            if tracker.active_loop_name is None and settings.options.slot in history.filled:
                # The form found the last address in its slot, and ended without a word.
                return self._prediction(
                    confidence_scores_for(history.just_started, 1.0, domain),
                    events=[ActionReverted(), *events],
                    is_no_user_prediction=True,
                )
        elif tracker.active_loop_name not in settings.forms or not tracker.get_slot(STATUS):
            events = _changes(tracker, _first_questions(tracker, settings, history))
        return self._prediction(self._default_predictions(domain), events=events)


def _resumes(tracker: DialogueStateTracker, settings: Settings, history: History) -> bool:
    """A call that another form broke off goes on, unless the caller opens with a new address."""
    if not history.set_aside or tracker.get_slot(STATUS) != "open":
        return False
    wanted = settings.wanted_by(history.set_aside)
    if history.just_started and settings.wanted_by(history.just_started) != wanted:
        return False
    return not opening(wanted, _given(tracker, settings, history)).given.volunteered


def _resumed(tracker: DialogueStateTracker, settings: Settings, history: History) -> list[Event]:
    """A form that wants another address would still start afresh."""
    wanted = settings.wanted_by(history.set_aside)
    going_on = (slot for slot, each in settings.questions().items() if each == wanted)
    values = _first_questions(tracker, settings, history)
    return _changes(tracker, values | dict.fromkeys(going_on, tracker.get_slot(REPLY)))


def _is_heard(tracker: DialogueStateTracker) -> bool:
    return PARSED in tracker.latest_message.parse_data


def _heard(tracker: DialogueStateTracker, settings: Settings) -> list[Event]:
    message = tracker.latest_message
    values = message.parse_data[PARSED]
    events = _changes(tracker, values)
    if message.intent_name == GIVE_ADDRESS and not values.get(settings.options.slot):
        # A form turns down a message that fills no slot. After this event it just asks again.
        events.append(LoopInterrupted(True))
    return events


def _emptied(tracker: DialogueStateTracker, settings: Settings, history: History) -> list[Event]:
    """Each run of the form is a new call, and what the last one filled must not pass for its."""
    options = settings.options
    stale = history.filled & {options.slot, *options.fields.values()} - {options.on_file}
    return [
        *(SlotSet(slot, None, metadata={MARK: True}) for slot in sorted(stale)),
        *_changes(tracker, dict.fromkeys([STATUS, CALL_ID, SO_FAR, REPLY])),
    ]


def _first_questions(
    tracker: DialogueStateTracker, settings: Settings, history: History
) -> dict[str, Any]:
    """Any action may be a form, so the first question of each is always ready."""
    given = _given(tracker, settings, history)
    openings = {slot: opening(wanted, given) for slot, wanted in settings.questions().items()}
    values = {slot: as_text(each.question) for slot, each in openings.items()}
    fullest = max((each.given for each in openings.values()), key=lambda g: bool(g.volunteered))
    return {**values, START: msgspec.to_builtins(fullest) or None}


def _given(tracker: DialogueStateTracker, settings: Settings, history: History) -> Given:
    on_file = settings.options.on_file and tracker.get_slot(settings.options.on_file)
    return Given(str(on_file) if on_file else None, history.opening)


def _changes(tracker: DialogueStateTracker, values: dict[str, Any]) -> list[Event]:
    return [
        SlotSet(slot, value, metadata={MARK: True})
        for slot, value in values.items()
        if tracker.get_slot(slot) != value
    ]
