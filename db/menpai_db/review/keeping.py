"""Keeping the entries and their sums true, in the transaction that writes or erases a call."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date
from typing import Any

from sqlalchemy import bindparam, exists, select
from sqlalchemy.engine import Connection

from menpai.limits import MOST_TURNS
from menpai_db import history
from menpai_db.changes import Change
from menpai_db.listing import in_utc
from menpai_db.review.entries import Entry, changed_by, said_in
from menpai_db.tables import COUNTS, claims, quality, reviews

_ITS_OWN = reviews.c.call_id == bindparam("call")
# Locked, since drawing a sample writes the row without writing the call.
_ENTRY = select(reviews).where(_ITS_OWN).with_for_update()
_NEW_ENTRY, _REWRITE = reviews.insert(), reviews.update().where(_ITS_OWN)
_IS_CLAIMED = select(exists().where(claims.c.call_id == bindparam("call")))
_ON_THE_DAY = quality.c.day == bindparam("on"), quality.c.agent == bindparam("by")
_ADD = (
    quality.update()
    .where(*_ON_THE_DAY)
    .values({name: quality.c[name] + bindparam(f"more_{name}") for name in COUNTS})
)
_NEW_DAY = quality.insert()
_DROP_IF_EMPTY = quality.delete().where(*_ON_THE_DAY, quality.c.calls == 0)


def follow(connection: Connection, change: Change) -> None:
    own = {"call": change.call_id}
    row = connection.execute(_ENTRY, own).first() if change.before else None
    old = _entry(row) if row else None
    is_named = any(action.holder for action in change.actions)
    is_claimed = is_named and connection.scalar(_IS_CLAIMED, own)
    new = changed_by(old or Entry(change.call_id, change.created_at), change, is_claimed)
    if old and not change.is_live:
        # Replay may have written the same turns again.
        turns = history.turns_between(connection, change.call_id, 0, MOST_TURNS)
        new = new._replace(said=said_in(turns))
    if not old:
        connection.execute(_NEW_ENTRY, new._asdict())
    elif news := {key: value for key, value in new._asdict().items() if value != getattr(old, key)}:
        connection.execute(_REWRITE, own | news)
    recount(connection, [old] if old else [], [new])


def forget(connection: Connection, call_ids: list[str]) -> None:
    rows = connection.execute(select(reviews).where(reviews.c.call_id.in_(call_ids)))
    gone = list(map(_entry, rows))
    for table in claims, reviews:
        connection.execute(table.delete().where(table.c.call_id.in_(call_ids)))
    recount(connection, gone, [])


def _entry(row: Any) -> Entry:
    entry = Entry(**row._mapping)
    heard_at = entry.heard_at and in_utc(entry.heard_at)
    return entry._replace(began_at=in_utc(entry.began_at), heard_at=heard_at)


def recount(connection: Connection, gone: Iterable[Entry], come: Iterable[Entry]) -> None:
    steps: dict[tuple[date, str], Counter[str]] = defaultdict(Counter)
    for entry in gone:
        steps[entry.day, entry.agent].subtract(entry.counts)
    for entry in come:
        steps[entry.day, entry.agent].update(entry.counts)
    # In one order, so that two writers never wait for each other.
    for (day, agent), step in sorted(steps.items()):
        if not any(step.values()):
            continue
        key = {"on": day, "by": agent}
        if not connection.execute(_ADD, key | {f"more_{n}": step[n] for n in COUNTS}).rowcount:
            # Of two that begin a day at once, one fails here, and its write is tried again.
            connection.execute(
                _NEW_DAY, {"day": day, "agent": agent} | {n: step[n] for n in COUNTS}
            )
        elif step["calls"] < 0:
            connection.execute(_DROP_IF_EMPTY, key)
