"""The bot as a Rasa agent, without the work that Rasa would repeat on every message."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from rasa.core.agent import Agent
from rasa.core.tracker_store import InMemoryTrackerStore
from rasa.engine.runner.dask import DaskGraphRunner
from rasa.shared.core.constants import ACTION_LISTEN_NAME
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import ActionExecuted
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_bot.model import model_path


class ForgetfulTrackerStore(InMemoryTrackerStore):
    """The database owns each call. A kept tracker would only slow every turn and fill memory."""

    async def retrieve(self, sender_id: str) -> DialogueStateTracker:
        tracker = self.init_tracker(sender_id)
        # With no event at all, Rasa would first run the action that starts a session.
        tracker.update(ActionExecuted(ACTION_LISTEN_NAME))
        return tracker

    async def save(self, tracker: DialogueStateTracker) -> None:
        return None


class DirectRunner:
    """Calls the model's few nodes in order. Dask would plan them anew, three times a message."""

    def __init__(self, loaded: DaskGraphRunner) -> None:
        self._schema = loaded._graph_schema
        self._nodes = loaded._instantiated_nodes

    def run(self, inputs: dict[str, Any], targets: list[str]) -> dict[str, Any]:
        return dict(self._outputs(targets, dict(inputs)))

    def _outputs(self, names: Iterable[str], known: dict[str, Any]) -> Iterator[tuple[str, Any]]:
        for name in names:
            if name not in known:
                needs = self._schema.nodes[name].needs.values()
                _, known[name] = self._nodes[name](*self._outputs(needs, known))
            yield name, known[name]


def load_agent() -> Agent:
    agent = Agent.load(model_path(), tracker_store=ForgetfulTrackerStore(Domain.empty()))
    processor: Any = agent.processor
    processor.graph_runner = DirectRunner(processor.graph_runner)
    # To answer this, Rasa builds an empty domain for each message.
    processor.domain.is_empty = cache(processor.domain.is_empty)
    return agent
