"""The quality tab's counts for Prometheus. They are the database's, the same on every server."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress

from prometheus_client import generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector
from sqlalchemy.engine import Engine

from menpai_components.faults import BusyError
from menpai_components.threads import Threads
from menpai_db.database import StorageError
from menpai_db.review import quality, queue

# Each agent makes a dozen series or more.
_MOST_AGENTS, _THE_REST = 200, "其他"
# The other metrics matter most when the database is down.
_PATIENCE_SECONDS = 2
_PLAIN = {
    "handed_over": "Calls that the bot handed over",
    "checked": "Accepted calls that a person edited, confirmed or dismissed",
    "changed": "Accepted calls whose address a person changed",
    "sample_checked": "Calls of the random sample that a reviewer checked",
    "sample_changed": "Those of them whose address a person changed",
}


class QualityMetrics:
    def __init__(self, engine: Engine, threads: Threads) -> None:
        self._counts, self._threads = _Counts(engine), threads
        self._reading: asyncio.Task[bytes] | None = None

    async def text(self) -> bytes:
        """Nothing if the database can't tell in time. All who ask meanwhile share one reading."""
        if not self._reading or self._reading.done():
            self._reading = asyncio.create_task(self._read())
        with suppress(asyncio.TimeoutError):
            return await asyncio.wait_for(asyncio.shield(self._reading), _PATIENCE_SECONDS)
        return b""

    async def _read(self) -> bytes:
        with suppress(StorageError, BusyError):
            return await self._threads.run(generate_latest, self._counts)
        return b""


class _Counts(Collector):
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def collect(self) -> Iterator[GaugeMetricFamily]:
        waiting = _gauge("review_waiting", "Calls that wait for a reviewer", "queue")
        for name, count in queue.waiting(self._engine).items():
            waiting.add_metric([name], count)
        calls = _gauge("quality_calls", "Stored calls, by the engine's verdict", "agent", "verdict")
        fields = _gauge("quality_changed_fields", "Changed calls, by field", "agent", "field")
        plain = {name: _gauge(f"quality_{name}", text, "agent") for name, text in _PLAIN.items()}
        for agent, counts in quality.of_busiest(self._engine, _MOST_AGENTS, _THE_REST).items():
            for name, family in plain.items():
                family.add_metric([agent], getattr(counts, name))
            for family, parts in (calls, counts.verdicts), (fields, counts.fields):
                for label, count in parts.items():
                    family.add_metric([agent, label], count)
        yield from (waiting, calls, *plain.values(), fields)


def _gauge(name: str, text: str, *labels: str) -> GaugeMetricFamily:
    return GaugeMetricFamily(f"menpai_{name}", text, labels=labels)
