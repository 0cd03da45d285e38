"""What a tracker's events say about the forms that ask for the address."""

from collections.abc import Collection
from dataclasses import dataclass, field

from rasa.shared.core.constants import REQUESTED_SLOT
from rasa.shared.core.events import (
    ActionExecuted,
    ActionExecutionRejected,
    ActiveLoop,
    SlotSet,
    UserUttered,
)
from rasa.shared.core.trackers import DialogueStateTracker

from menpai_components.plugin.settings import GIVE_ADDRESS, Settings
from menpai_components.plugin.slots import PARSED

# In the metadata of the events by which the plugin sets slots.
MARK = "menpai"


@dataclass
class History:
    # The message that would open the form, if it started now. An answer to a form is none.
    opening: str | None = None
    # The form that the latest action started, if it is one of ours.
    just_started: str | None = None
    # The form of ours that another took over from, if none of ours has run since, unless just now.
    set_aside: str | None = None
    # How many messages running the bot has answered itself, while a form waited for one slot.
    asides: int = 0
    # The slots to which the plugin last gave a value.
    filled: set[str] = field(default_factory=set)


def is_asking(tracker: DialogueStateTracker, settings: Settings) -> bool:
    is_ours = tracker.active_loop_name in settings.forms
    return is_ours and tracker.get_slot(REQUESTED_SLOT) == settings.options.slot


def read_history(tracker: DialogueStateTracker, forms: Collection[str]) -> History:
    history = History()
    active = said = requested = None
    for event in tracker.events_after_latest_restart():
        if isinstance(event, UserUttered):
            said = None if (event.text or "").startswith(("/", "EXTERNAL: ")) else event.text
            history.asides = 0 if event.intent_name == GIVE_ADDRESS else history.asides + bool(said)
            if PARSED in event.parse_data:
                history.opening = said = None
            elif active is None:
                history.opening = said
        elif isinstance(event, ActionExecutionRejected) and active not in forms:
            history.opening = said
        elif isinstance(event, ActionExecuted):
            if history.just_started:
                history.just_started, history.set_aside = None, None
            if event.action_name == "action_session_start":
                history.opening, history.set_aside, active = None, None, None
        elif isinstance(event, ActiveLoop):
            if active in forms:
                history.set_aside = event.name and active
            if event.name in forms:
                history.just_started = event.name
            active, history.asides = event.name, 0
        elif isinstance(event, SlotSet) and event.key == REQUESTED_SLOT:
            history.asides *= event.value == requested
            requested = event.value
        elif isinstance(event, SlotSet) and event.metadata.get(MARK):
            (history.filled.discard if event.value is None else history.filled.add)(event.key)
    return history
