"""A stored call: loading it, adding turns in memory, and writing them back."""

import hashlib
from dataclasses import dataclass, field
from datetime import datetime, timezone

import msgspec
from sqlalchemy import exists, select
from sqlalchemy.engine import Connection

from menpai.call.state import CallState
from menpai.call.step import step, summarise
from menpai.result import CallResult, Result, Speaker, Turn
from menpai_db.database import StaleWriteError
from menpai_db.tables import addresses, calls, turns


@dataclass
class CallRecord:
    """`version` is 0 for a call that is not stored yet."""

    call_id: str
    state: CallState = field(default_factory=CallState)
    version: int = 0
    address_id: int | None = None
    turns: list[Turn] = field(default_factory=list)
    turn_ids: list[str | None] = field(default_factory=list)
    # The outcomes of the turns that were added since loading.
    unsaved: list[Result] = field(default_factory=list)

    def add(self, text: str, speaker: Speaker | None, turn_id: str | None = None) -> None:
        self.state, turn = step(self.state, text, speaker)
        self.turns.append(turn)
        self.turn_ids.append(turn_id)
        self.unsaved.append(summarise(self.state, self.call_id))


def load(connection: Connection, call_id: str) -> CallRecord:
    query = select(calls.c.state, calls.c.version, calls.c.address_id).where(calls.c.id == call_id)
    if (call := connection.execute(query).first()) is None:
        return CallRecord(call_id)
    state = msgspec.convert(call.state, CallState)
    rows = connection.execute(
        select(turns.c.turn_id, turns.c.speaker, turns.c.text, turns.c.entities)
        # Another writer may have added turns since the state was read.
        .where(turns.c.call_id == call_id, turns.c.position < state.turns)
        .order_by(turns.c.position)
    ).all()
    said: list[Turn] = [
        {"speaker": r.speaker, "text": r.text, "entities": r.entities} for r in rows
    ]
    return CallRecord(
        call_id, state, call.version, call.address_id, said, [r.turn_id for r in rows]
    )


def result_after(connection: Connection, record: CallRecord, count: int) -> CallResult:
    """The call as it stood after its first `count` turns, all of which are saved."""
    if not count:
        return {**summarise(CallState(), record.call_id), "turns": []}
    outcome: Result = connection.scalar(
        select(turns.c.outcome).where(
            turns.c.call_id == record.call_id, turns.c.position == count - 1
        )
    )
    return {**outcome, "turns": record.turns[:count]}


def save(connection: Connection, record: CallRecord) -> None:
    """Raises StaleWriteError if the call has been written since `record` was loaded."""
    if record.version and not record.unsaved:
        return
    result = record.unsaved[-1] if record.unsaved else summarise(record.state, record.call_id)
    now = datetime.now(timezone.utc)
    values = {
        "status": result["status"],
        "verdict": result["verdict"],
        "address_id": _address_id(connection, result),
        "result": result,
        "state": msgspec.to_builtins(record.state),
        "version": record.version + 1,
        "updated_at": now,
    }
    as_loaded = calls.update().where(
        calls.c.id == record.call_id, calls.c.version == record.version
    )
    if not record.version:
        connection.execute(calls.insert(), {"id": record.call_id, "created_at": now, **values})
    elif not connection.execute(as_loaded, values).rowcount:
        raise StaleWriteError(f"call {record.call_id!r} is being written from elsewhere")
    for position, outcome in enumerate(record.unsaved, len(record.turns) - len(record.unsaved)):
        key = {
            "call_id": record.call_id,
            "position": position,
            "turn_id": record.turn_ids[position],
        }
        row = {**key, **record.turns[position], "outcome": outcome, "created_at": now}
        connection.execute(turns.insert(), row)
    if record.address_id not in (None, values["address_id"]):
        unused = ~exists().where(calls.c.address_id == record.address_id)
        connection.execute(addresses.delete().where(addresses.c.id == record.address_id, unused))


def _address_id(connection: Connection, result: Result) -> int | None:
    """Calls to one address share its row, so a row never changes."""
    if not result["formatted"]:
        return None
    row = {"formatted": result["formatted"], "code": result["code"], **result["address"]}
    fingerprint = hashlib.sha256(msgspec.json.encode(row, order="sorted")).hexdigest()
    known = connection.scalar(select(addresses.c.id).where(addresses.c.fingerprint == fingerprint))
    if known is not None:
        return known
    inserted = connection.execute(addresses.insert(), {"fingerprint": fingerprint, **row})
    return inserted.inserted_primary_key[0]
