"""Every use of a part of Rasa that its docs don't promise."""

from collections.abc import Iterable, Iterator
from typing import Any

from rasa.core.agent import Agent
from rasa.engine.runner.dask import DaskGraphRunner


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


def run_graph_directly(agent: Agent) -> None:
    processor: Any = agent.processor
    processor.graph_runner = DirectRunner(processor.graph_runner)
