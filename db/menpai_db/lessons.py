"""The names that agents typed: written with their call, and erased with it."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import bindparam, select
from sqlalchemy.engine import Connection, Engine

from menpai.gazetteer.entry import Entry
from menpai.gazetteer.table import division_at
from menpai.learning.sightings import sightings
from menpai.result import Result
from menpai_db import listing
from menpai_db.changes import Change
from menpai_db.tables import lesson_clock, lessons
from menpai_db.vouched import is_vouched

# The clock's row stays locked until the commit, so revisions become visible in their order.
_TICK = lesson_clock.update().values(revision=lesson_clock.c.revision + 1)
_TICK_ERASURE = _TICK.values(erased=lesson_clock.c.erased + 1)
_REVISION = select(lesson_clock.c.revision)
_OF_CALL = lessons.update().where(lessons.c.call_id == bindparam("call"))


def keep_lesson(connection: Connection, change: Change) -> None:
    """A lesson that is taken back leaves an empty row, which tells the other servers so."""
    taught = _typed(change.after)
    if taught == (_typed(change.before) if change.before else []):
        return
    if not connection.execute(_TICK).rowcount:
        connection.execute(lesson_clock.insert(), {"id": 1, "revision": 1, "erased": 0})
    row = {"revision": connection.scalar(_REVISION), "places": list(map(_as_stored, taught))}
    if not connection.execute(_OF_CALL, {"call": change.call_id, **row}).rowcount:
        connection.execute(lessons.insert(), {"call_id": change.call_id, **row})


def erase_lessons(connection: Connection, call_ids: list[str]) -> None:
    if connection.execute(lessons.delete().where(lessons.c.call_id.in_(call_ids))).rowcount:
        connection.execute(_TICK_ERASURE)


def stored_sightings(engine: Engine) -> Iterator[list[Entry]]:
    """For each call that an agent confirmed, its names; for any other, those that one typed."""
    for call in listing.stored_calls(engine, None, None, (), (), None, listing.BATCH):
        if call.result["status"] == "confirmed" and is_vouched(engine, call.call_id):
            yield sightings(call.result)
        elif typed := _typed(call.result):
            yield typed


def _typed(result: Result) -> list[Entry]:
    return [] if result.get("dismissed") else sightings(result, only_typed=True)


def _as_stored(entry: Entry) -> dict[str, Any]:
    facts = {key: getattr(entry, key) for key in ("name", "label", "road", "number")}
    return {**facts, "place": [division.name for division in entry.place.path]}


def as_entry(stored: dict[str, Any]) -> Entry:
    place, site = division_at(*stored["place"]), (stored["road"], stored["number"])
    return Entry(stored["name"], stored["label"], place, (), 1, 1, *site)
