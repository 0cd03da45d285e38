"""What a tracker's events say about the forms that ask for the address."""

from collections.abc import Collection
from dataclasses import dataclass, field

from rasa.shared.core.events import (
    ActionExecuted,
    ActionExecutionRejected,
    ActiveLoop,
    SlotSet,
    UserUttered,
)
from rasa.shared.core.trackers import DialogueStateTracker

from menpai_components.plugin.slots import PARSED

# In the metadata of the events by which the plugin sets slots.
MARK = "menpai"


@dataclass
class History:
    # The message that would open the form, if it started now. An answer to a form is none.
    opening: str | None = None
    # The form that the latest action started, if it is one of ours.
    just_started: str | None = None
    # Another form took over from one of ours, and none of ours has run since, unless just now.
    set_aside: bool = False
    # The slots to which the plugin last gave a value.
    filled: set[str] = field(default_factory=set)


def read_history(tracker: DialogueStateTracker, forms: Collection[str]) -> History:
    history = History()
    active = said = None
    for event in tracker.events_after_latest_restart():
        if isinstance(event, UserUttered):
            said = None if (event.text or "").startswith(("/", "EXTERNAL: ")) else event.text
            if PARSED in event.parse_data:
                history.opening = said = None
            elif active is None:
                history.opening = said
        elif isinstance(event, ActionExecutionRejected) and active not in forms:
            history.opening = said
        elif isinstance(event, ActionExecuted):
            if history.just_started:
                history.just_started, history.set_aside = None, False
            if event.action_name == "action_session_start":
                history.opening, history.set_aside, active = None, False, None
        elif isinstance(event, ActiveLoop):
            if active in forms:
                history.set_aside = event.name is not None
            if event.name in forms:
                history.just_started = event.name
            active = event.name
        elif isinstance(event, SlotSet) and event.metadata.get(MARK):
            (history.filled.discard if event.value is None else history.filled.add)(event.key)
    return history
