"""Erasing calls, and finding out whether the database can be written."""

import time
import uuid
from datetime import datetime, timezone
from typing import Any

from sqlalchemy import and_, exists, func, or_, select
from sqlalchemy.engine import Connection, Engine

from address_models.caches import forget
from menpai_db.database import StorageError, WriteQueue, transaction
from menpai_db.lessons import erase_lessons
from menpai_db.listing import in_utc
from menpai_db.review import keeping
from menpai_db.tables import actions, addresses, calls, metadata, outbox, turns

# Few enough that a live call never waits long for the lock.
_CALLS_AT_ONCE = 200
# SQLite's other writers poll this often for the lock, and would miss a shorter gap.
_PAUSE_SECONDS = 0.1
# More than a turn writes, so that a disk with no room for a turn has none for this.
_PROBE_TEXT = "0" * 32_000


def erase_call(writes: WriteQueue, call_id: str) -> int:
    return _erase(writes, calls.c.id == call_id)


def erase_idle_since(writes: WriteQueue, moment: datetime) -> int:
    return _erase(writes, _idle_since(in_utc(moment)))


def count_idle_since(engine: Engine, moment: datetime) -> int:
    with transaction(engine) as connection:
        counted = select(func.count()).select_from(calls).where(_idle_since(in_utc(moment)))
        return connection.scalar(counted)


def _idle_since(moment: datetime) -> Any:
    """A call with a time of its own is that old, whenever it was stored, until an agent acts."""
    acted = exists().where(actions.c.call_id == calls.c.id, actions.c.created_at >= moment)
    is_old = or_(calls.c.updated_at < moment, and_(calls.c.began_at < moment, ~acted))
    return and_(calls.c.created_at < moment, is_old)


def _erase(writes: WriteQueue, condition: Any) -> int:
    erased = 0
    while True:
        with writes.transaction() as connection:
            if connection.dialect.name == "sqlite":
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            chosen = select(calls.c.id, calls.c.address_id).where(condition).limit(_CALLS_AT_ONCE)
            rows = connection.execute(chosen.with_for_update(of=calls)).all()
            _delete_calls(connection, [row.id for row in rows])
            theirs = addresses.c.id.in_([row.address_id for row in rows])
            unused = ~exists().where(calls.c.address_id == addresses.c.id)
            connection.execute(addresses.delete().where(theirs, unused))
        erased += len(rows)
        if len(rows) < _CALLS_AT_ONCE:
            forget()
            return erased
        time.sleep(_PAUSE_SECONDS)


def _delete_calls(connection: Connection, call_ids: list[str]) -> None:
    keeping.forget(connection, call_ids)
    erase_lessons(connection, call_ids)
    for column in outbox.c.call_id, turns.c.call_id, actions.c.call_id, calls.c.id:
        connection.execute(column.table.delete().where(column.in_(call_ids)))


def purge(engine: Engine) -> None:
    """Drop the copies of deleted rows that the database's files still hold."""
    tables = ", ".join(metadata.tables)
    with transaction(engine.execution_options(isolation_level="AUTOCOMMIT")) as connection:
        if engine.name == "postgresql":
            connection.exec_driver_sql(f"VACUUM ANALYZE {tables}")
        elif engine.name == "mysql":
            # It reports a failure as a row.
            notes = connection.exec_driver_sql(f"OPTIMIZE TABLE {tables}")
            if failures := [note for _, _, kind, note in notes if kind.lower() == "error"]:
                raise StorageError(
                    f"database {engine.url!r}: its files still hold the erased text "
                    f"({failures[0]}); run this again"
                )
        else:
            connection.exec_driver_sql("VACUUM")
            if connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
                raise StorageError(
                    f"database {engine.url!r}: another program is reading it, so its log still "
                    "holds the erased text; run this again when that one has finished"
                )


def probe(writes: WriteQueue) -> None:
    """Write a call and delete it in one transaction, which no reader sees."""
    call_id, now = f"probe-{uuid.uuid4()}", datetime.now(timezone.utc)
    call = {"id": call_id, "status": "", "verdict": "", "result": {}, "state": {}, "version": 0}
    turn = {"call_id": call_id, "position": 0, "text": _PROBE_TEXT, "entities": [], "outcome": {}}
    with writes.transaction() as connection:
        connection.execute(calls.insert(), call | {"created_at": now, "updated_at": now})
        connection.execute(turns.insert(), turn | {"created_at": now})
        _delete_calls(connection, [call_id])
