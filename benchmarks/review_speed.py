"""What the review page's requests take with a million calls, against ten thousand.

    python benchmarks/review_speed.py

It replays a file of everyday calls, and stores copies of their results and review entries, spread
over a year and 200 agents. Nobody has cleared any, so the queue is as long as it can be. Turns
and states are not copied, since no request reads them. A time is the least of five, from the
request's function to its rows. On SQLite, which works in this process, it is CPU time.
"""

import argparse
import random
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from datetime import datetime, timedelta, timezone
from pathlib import Path

from sqlalchemy import select

import menpai
from menpai.io.transcripts.reading import TranscribedCall
from menpai_db.archive import Archive
from menpai_db.review import quality, queue
from menpai_db.review.claiming import Claims, Desk
from menpai_db.review.entries import BEIJING, Entry
from menpai_db.review.keeping import recount
from menpai_db.review.queue import Filter, Scope
from menpai_db.tables import calls, reviews

SAMPLE = Path(__file__).parent / "calls" / "everyday-tuning-a.jsonl"
FEW, DAYS, AGENTS, BATCH, TRIES = 10_000, 365, 200, 5000, 5
NOW = datetime.now(timezone.utc)

Original = tuple[Entry, menpai.CallResult]


def replay_sample(archive: Archive) -> list[Original]:
    results = {}
    for number, call in enumerate(menpai.read_calls(SAMPLE)):
        turns = [(turn["speaker"], turn["text"]) for turn in call["turns"]]
        results[str(number)] = archive.replay(TranscribedCall("", (str(number),), turns)).result
    with archive.engine.connect() as connection:
        entries = [Entry(**row._mapping) for row in connection.execute(select(reviews))]
    return [(entry, {**results[entry.call_id], "turns": []}) for entry in entries]


def add_copies(archive: Archive, originals: list[Original], first: int, end: int) -> None:
    rng = random.Random(first)
    for start in range(first, end, BATCH):
        entries, rows = [], []
        for number in range(start, min(start + BATCH, end)):
            entry, result = rng.choice(originals)
            began_at = NOW - timedelta(days=DAYS * (end - number) / (end - first))
            lot = None if entry.lot is None else rng.getrandbits(31)
            call_id, agent = f"{rng.getrandbits(64):016x}", str(8000 + rng.randrange(AGENTS))
            entries.append(entry._replace(call_id=call_id, began_at=began_at, agent=agent, lot=lot))
            rows.append(
                {"id": call_id, "status": result["status"], "verdict": entry.verdict}
                | {"result": result, "state": [], "version": 1}
                | {"created_at": began_at, "updated_at": began_at}
            )
        with archive.writes.transaction() as connection:
            connection.execute(calls.insert(), rows)
            connection.execute(reviews.insert(), [entry._asdict() for entry in entries])
            recount(connection, [], entries)
    if archive.engine.name != "sqlite":
        # These two gather statistics by themselves, in time.
        analyse = "ANALYZE" if archive.engine.name == "postgresql" else "ANALYZE TABLE review_calls"
        with archive.writes.transaction() as connection:
            connection.exec_driver_sql(analyse)


def requests(archive: Archive) -> dict[str, Callable[[], object]]:
    engine, claims = archive.engine, Claims(archive.engine, archive.writes)
    today = NOW.astimezone(BEIJING).date()
    month, half_way = today - timedelta(days=29), (NOW - timedelta(days=DAYS / 2), "")
    return {
        "the queue": lambda: queue.page(engine, Filter(), 50),
        "one day's queue": lambda: queue.page(engine, Filter(since=month, until=month), 50),
        "one agent's queue": lambda: queue.page(engine, Filter(agent="8001"), 50),
        "a search that finds much": lambda: queue.page(engine, Filter(text="号"), 50),
        "a search that finds nothing": lambda: queue.page(engine, Filter(text="查无此路"), 50),
        "claiming the next call": lambda: claims.take_next(Desk("desk"), Filter(), half_way),
        "drawing 20 of a month": lambda: queue.draw(engine, archive.writes, Scope(since=month), 20),
        "a month's quality": lambda: quality.measure(engine, Scope(since=month)),
        "a year's quality": lambda: quality.measure(engine, Scope()),
        "Prometheus": lambda: (queue.waiting(engine), quality.of_busiest(engine, AGENTS, "")),
    }


def milliseconds(request: Callable[[], object], clock: Callable[[], float]) -> float:
    times = []
    for _ in range(TRIES):
        began = clock()
        request()
        times.append(clock() - began)
    return 1000 * min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=1_000_000)
    parser.add_argument("--db", help="an empty database, which is left full; by default, SQLite")
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Archive(options.db or f"sqlite:///{folder}/calls.db")) as archive,
    ):
        clock = time.process_time if archive.engine.name == "sqlite" else time.perf_counter
        originals = replay_sample(archive)
        add_copies(archive, originals, len(originals), FEW)
        few = {name: milliseconds(request, clock) for name, request in requests(archive).items()}
        add_copies(archive, originals, FEW, options.calls)
        print(f"{queue.waiting(archive.engine)['doubted']:,} of {options.calls:,} calls wait")
        for name, request in requests(archive).items():
            many = milliseconds(request, clock)
            print(f"{name}: {many:.0f} ms, x{many / few[name]:.1f} of {few[name]:.0f} ms")


if __name__ == "__main__":
    main()
