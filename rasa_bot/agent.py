"""The bot as a Rasa agent, without the work that Rasa would repeat on every message."""

from pathlib import Path

from rasa.core.agent import Agent
from rasa.core.tracker_store import InMemoryTrackerStore
from rasa.shared.core.constants import ACTION_LISTEN_NAME
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import ActionExecuted
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_bot.rasa_private import run_graph_directly


class ForgetfulTrackerStore(InMemoryTrackerStore):
    """The database owns each call. A kept tracker would only slow every turn and fill memory."""

    async def retrieve(self, sender_id: str) -> DialogueStateTracker:
        tracker = self.init_tracker(sender_id)
        # With no event at all, Rasa would first run the action that starts a session.
        tracker.update(ActionExecuted(ACTION_LISTEN_NAME))
        return tracker

    async def save(self, tracker: DialogueStateTracker) -> None:
        return None


def load_agent(model: Path) -> Agent:
    agent = Agent.load(model, tracker_store=ForgetfulTrackerStore(Domain.empty()))
    run_graph_directly(agent)
    return agent
