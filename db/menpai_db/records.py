"""A stored call: loading it, changing it in memory, and writing it back.

No step here reads the call's earlier turns, so a late turn costs no more than an early one.
"""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timezone
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

import msgspec
from sqlalchemy import bindparam, exists, select
from sqlalchemy.engine import Connection

from menpai.call import editing
from menpai.call.state import CallState, dump
from menpai.call.state import load as load_state
from menpai.call.step import step, summarise
from menpai.configuration import Purpose
from menpai.limits import check_meta
from menpai.result import Result, Turn, Voice
from menpai_db.database import StaleWriteError
from menpai_db.listing import in_utc
from menpai_db.tables import actions, addresses, calls, turns

# Built once: SQLAlchemy takes longer to build a statement than the database takes to run it.
_CALL = select(
    *(calls.c[name] for name in ("state", "result", "version", "address_id")),
    calls.c.began_at,
    calls.c.worked_with,
).where(calls.c.id == bindparam("call"))
_AS_LOADED = calls.update().where(
    calls.c.id == bindparam("call"), calls.c.version == bindparam("loaded")
)
_ADDRESS = select(addresses.c.id).where(addresses.c.fingerprint == bindparam("fingerprint"))
_IS_LEFT = addresses.c.id == bindparam("left")
_HOLD_ADDRESS = select(addresses.c.id).where(_IS_LEFT).with_for_update(key_share=True)
_DROP_ADDRESS = addresses.delete().where(
    _IS_LEFT, ~exists().where(calls.c.address_id == bindparam("left"))
)
_NEW_CALL, _NEW_TURN, _NEW_ACTION, _NEW_ADDRESS = (
    table.insert() for table in (calls, turns, actions, addresses)
)


class Action(NamedTuple):
    kind: Literal["edit", "confirm", "start"]
    field: str | None = None
    value: str | None = None
    region: tuple[str, ...] | None = None
    purpose: Purpose | None = None


class Start(NamedTuple):
    """How a call begins: with an address on file, or with a region or a purpose of its own."""

    address: str | None = None
    region: tuple[str, ...] | None = None
    purpose: Purpose | None = None

    @property
    def is_given(self) -> bool:
        return self != Start()

    @property
    def action(self) -> Action:
        return Action("start", None, *self)

    def applied_to(self, state: CallState) -> CallState:
        if self.region is not None or self.purpose or self.address is None:
            state = editing.set_up(state, self.region, self.purpose)
        return state if self.address is None else editing.start_from(state, self.address)


class About(NamedTuple):
    """What a user says of a call beside its words."""

    began_at: datetime | None = None
    meta: Mapping[str, str] = MappingProxyType({})


@dataclass
class CallRecord:
    """`version` is 0 for a call that is not stored yet."""

    call_id: str
    state: CallState
    result: Result
    version: int = 0
    address_id: int | None = None
    began_at: datetime | None = None
    worked_with: str | None = None
    # What was added since loading.
    new_turns: list[Turn] = field(default_factory=list)
    _turn_rows: list[dict[str, Any]] = field(default_factory=list)
    new_actions: list[dict[str, Any]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._loaded_address = _address_row(self.result)

    def become(self, state: CallState) -> None:
        self.state = state
        self.result = {**summarise(state, self.call_id), "meta": self.result["meta"]}

    def describe(self, about: About) -> bool:
        """Whether any of it is new. A later value replaces an earlier, but not a time."""
        meta = {**self.result["meta"], **about.meta}
        check_meta(meta)
        began_at = self.began_at or (about.began_at and in_utc(about.began_at))
        is_news = (meta, began_at) != (self.result["meta"], self.began_at)
        self.result, self.began_at = {**self.result, "meta": meta}, began_at
        return is_news

    def add(
        self,
        text: str,
        speaker: Voice | None,
        turn_id: str | None = None,
        alternatives: Sequence[str] = (),
    ) -> None:
        self.enter(*step(self.state, text, speaker, alternatives), turn_id)

    def enter(self, state: CallState, turn: Turn, turn_id: str | None = None) -> None:
        """`state` is what the turn made of the call."""
        row = {"position": self.state.turns, "turn_id": turn_id, "alternatives": None, **turn}
        self.become(state)
        self.new_turns.append(turn)
        self._turn_rows.append({**row, "outcome": self.result})

    def act(self, action_id: str, action: Action, state: CallState) -> None:
        """`state` is what the action made of the call."""
        self.become(state)
        self.new_actions.append(
            {"action_id": action_id, **action._asdict(), "position": state.turns}
        )

    def save(self, connection: Connection) -> None:
        """Raises StaleWriteError if the call has been written since it was loaded."""
        now = datetime.now(timezone.utc)
        row = _address_row(self.result)
        moved = row != self._loaded_address
        address_id = _address_id(connection, row) if moved else self.address_id
        values = {
            "status": self.result["status"],
            "verdict": self.result["verdict"],
            "address_id": address_id,
            "result": self.result,
            "state": dump(self.state),
            "version": self.version + 1,
            "updated_at": now,
            "began_at": self.began_at,
            "worked_with": self.worked_with,
        }
        # A call that was dated ahead would never be old enough to erase.
        if self.began_at and self.began_at < now:
            values["created_at"] = self.began_at
        as_loaded = {"call": self.call_id, "loaded": self.version}
        if not self.version:
            connection.execute(_NEW_CALL, {"id": self.call_id, "created_at": now, **values})
        elif not connection.execute(_AS_LOADED, as_loaded | values).rowcount:
            raise StaleWriteError("the call is being written from elsewhere")
        stamp = {"call_id": self.call_id, "created_at": now}
        for insert, rows in (_NEW_TURN, self._turn_rows), (_NEW_ACTION, self.new_actions):
            if rows:
                connection.execute(insert, [row | stamp for row in rows])
        if self.address_id not in (None, address_id):
            _drop_if_unused(connection, self.address_id)
        self.version += 1


def new(call_id: str) -> CallRecord:
    return CallRecord(call_id, CallState(), summarise(CallState(), call_id))


def load(connection: Connection, call_id: str) -> CallRecord:
    if (call := connection.execute(_CALL, {"call": call_id}).first()) is None:
        return new(call_id)
    state = load_state(call.state)
    began_at = call.began_at and in_utc(call.began_at)
    return CallRecord(
        call_id, state, call.result, call.version, call.address_id, began_at, call.worked_with
    )


def _address_row(result: Result) -> dict[str, str | None] | None:
    if not result["formatted"]:
        return None
    return {"formatted": result["formatted"], "code": result["code"], **result["address"]}


def _address_id(connection: Connection, row: dict[str, str | None] | None) -> int | None:
    """Calls to one address share its row, so a row never changes."""
    if row is None:
        return None
    key = {"fingerprint": hashlib.sha256(msgspec.json.encode(row, order="sorted")).hexdigest()}
    if (known := connection.scalar(_ADDRESS, key)) is not None:
        return known
    return connection.execute(_NEW_ADDRESS, key | row).inserted_primary_key[0]


def _drop_if_unused(connection: Connection, address_id: int | None) -> None:
    if connection.dialect.name != "sqlite":
        # Otherwise two calls that leave a row at once would each see the other still using it.
        connection.execute(_HOLD_ADDRESS, {"left": address_id})
    connection.execute(_DROP_ADDRESS, {"left": address_id})
