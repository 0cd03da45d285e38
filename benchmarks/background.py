"""What a server's rounds cost with a million stored calls, against the same with a thousand.

    python benchmarks/background.py [--db URL]

A round looks for silent calls, or for the webhook's next events. Each stored call is a small row
that has ended, and has an event that waits for a later try. URL must be an empty database.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from datetime import datetime, timedelta, timezone
from statistics import median

from sqlalchemy import func, literal, select

from menpai_db.database import open_database, transaction
from menpai_db.outbox import Outbox
from menpai_db.service import CallService
from menpai_db.tables import calls, outbox

DOUBLINGS = 10, 20
ROUNDS = 300


def milliseconds(work: Callable[[], object]) -> float:
    def once() -> float:
        began = time.perf_counter()
        work()
        return 1000 * (time.perf_counter() - began)

    return median(once() for _ in range(ROUNDS))


def grow(url: str, doublings: range) -> int:
    now = datetime.now(timezone.utc)
    call = {"id": "c", "status": "open", "verdict": "none", "result": {}, "state": [], "version": 1}
    event = {"message_id": "", "body": "", "created_at": now, "tries": 1}
    event["due_at"] = now + timedelta(days=1)
    values = [literal(value, outbox.c[name].type) for name, value in event.items()]
    engine = open_database(url, "change")
    with transaction(engine) as connection:
        if not doublings.start:
            connection.execute(calls.insert(), call | {"created_at": now, "updated_at": now})
        for step in doublings:
            copies = select(*(c + f".{step}" if c is calls.c.id else c for c in calls.c))
            connection.execute(calls.insert().from_select(list(calls.c), copies))
        connection.execute(outbox.delete())
        events = select(calls.c.id, *values)
        connection.execute(outbox.insert().from_select(["call_id", *event], events))
        count = connection.scalar(select(func.count()).select_from(calls))
    engine.dispose()
    return count


def measure(url: str) -> None:
    with closing(CallService(url)) as service:
        if next(service.results(limit=1), None):
            raise SystemExit("the database must be empty")
        waiting = Outbox(service.engine, service.writes)
        rounds: dict[str, Callable[[], object]] = {
            "silent calls": lambda: service.silent_calls(datetime.now(timezone.utc), 100),
            "next events": lambda: waiting.due(16),
        }
        first: dict[str, float] = {}
        for doublings in range(DOUBLINGS[0]), range(*DOUBLINGS):
            count = grow(url, doublings)
            for name, work in rounds.items():
                took = milliseconds(work)
                ratio = took / first.setdefault(name, took)
                print(f"{count:>9,} calls  {name:<12}  {took:.2f} ms  {ratio:.1f} times")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--db")
    with tempfile.TemporaryDirectory() as folder:
        measure(parser.parse_args().db or f"sqlite:///{folder}/calls.db")


if __name__ == "__main__":
    main()
