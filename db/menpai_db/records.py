"""A stored call: loading it, changing it in memory, and writing it back.

No step here reads the call's earlier turns, so a late turn costs no more than an early one.
"""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timezone
from types import MappingProxyType
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace
from sqlalchemy import bindparam, exists, select
from sqlalchemy.engine import Connection

from menpai.call import editing
from menpai.call.standing import has_changed
from menpai.call.state import CallState, dump
from menpai.call.state import load as load_state
from menpai.call.step import step, summarise
from menpai.configuration import Purpose
from menpai.limits import check_meta
from menpai.result import Result, Turn, Voice, value_of
from menpai_db.changes import Change, Done, Kind
from menpai_db.database import StaleWriteError
from menpai_db.listing import in_utc
from menpai_db.tables import actions, addresses, calls, turns

# Built once: SQLAlchemy takes longer to build a statement than the database takes to run it.
_LOADED = "version", "address_id", "worked_with"
_TIMES = "began_at", "created_at", "live_at"
_CALL = select(calls.c.state, calls.c.result, *(calls.c[name] for name in _LOADED + _TIMES)).where(
    calls.c.id == bindparam("call")
)
_AS_LOADED = calls.update().where(
    calls.c.id == bindparam("call"), calls.c.version == bindparam("loaded")
)
_ADDRESS = select(addresses.c.id, addresses.c.door_key).where(
    addresses.c.fingerprint == bindparam("fingerprint")
)
_SET_DOOR_KEY = addresses.update().where(addresses.c.id == bindparam("row"))
_IS_LEFT = addresses.c.id == bindparam("left")
_HOLD_ADDRESS = select(addresses.c.id).where(_IS_LEFT).with_for_update(key_share=True)
_DROP_ADDRESS = addresses.delete().where(
    _IS_LEFT, ~exists().where(calls.c.address_id == bindparam("left"))
)
_NEW_CALL, _NEW_TURN, _NEW_ACTION, _NEW_ADDRESS = (
    table.insert() for table in (calls, turns, actions, addresses)
)


class Action(NamedTuple):
    """What was asked for. The same again under the same id is not done twice."""

    kind: Kind
    field: str | None = None
    value: str | None = None
    region: tuple[str, ...] | None = None
    purpose: Purpose | None = None
    code: str | None = None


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
    created_at: datetime | None = None
    live_at: datetime | None = None
    # What was added since loading.
    new_turns: list[Turn] = field(default_factory=list)
    _turn_rows: list[dict[str, Any]] = field(default_factory=list)
    new_actions: list[Done] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._loaded = self.result

    def become(self, state: CallState, editor: str = "") -> None:
        if has_changed(self.state, state):
            others = [change for change in state.changes if change[0] != editor]
            state = replace(state, changes=(*others[-1:], (editor, self.version + 1)))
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
        self._turn_rows.append({**row, "outcome": self.result, "version": self.version + 1})

    def act(
        self,
        action_id: str,
        action: Action,
        state: CallState,
        holder: str | None = None,
        editor: str = "",
    ) -> None:
        """`state` is what the action made of the call."""
        before, key = self.result, action.field or ""
        self.become(state, editor)
        done = Done(
            action_id,
            *action,
            holder=holder,
            position=state.turns,
            version=self.version + 1,
            status=before["status"],
            verdict=before["verdict"],
            held=value_of(before, key),
            held_source=before["fields"][key]["source"] if key in before["fields"] else None,
            became=value_of(self.result, key),
        )
        self.new_actions.append(done)

    def save(self, connection: Connection, is_live: bool = True) -> Change:
        """Raises StaleWriteError if the call has been written since it was loaded."""
        change = self._change(is_live)
        moved = _address_row(self.result) != _address_row(self._loaded)
        address_id = _address_id(connection, self.result) if moved else self.address_id
        values = self._row(change) | {"address_id": address_id}
        as_loaded = {"call": self.call_id, "loaded": self.version}
        if not self.version:
            connection.execute(_NEW_CALL, {"id": self.call_id, **values})
        elif not connection.execute(_AS_LOADED, as_loaded | values).rowcount:
            raise StaleWriteError("the call is being written from elsewhere")
        stamp = {"call_id": self.call_id, "created_at": change.at}
        acted = [done._asdict() for done in self.new_actions]
        for insert, rows in (_NEW_TURN, self._turn_rows), (_NEW_ACTION, acted):
            if rows:
                connection.execute(insert, [row | stamp for row in rows])
        if self.address_id not in (None, address_id):
            _drop_if_unused(connection, self.address_id)
        self.version += 1
        return change

    def _change(self, is_live: bool) -> Change:
        now = datetime.now(timezone.utc)
        # A call that was dated ahead would never be old enough to erase.
        own_time = self.began_at if self.began_at and self.began_at < now else None
        return Change(
            self.call_id,
            version=self.version + 1,
            at=now,
            created_before=self.created_at,
            created_at=own_time or self.created_at or now,
            before=self._loaded if self.version else None,
            after=self.result,
            actions=self.new_actions,
            turns=self.new_turns,
            is_live=is_live,
            is_vouched=self.state.status == "confirmed" and self.state.confirmed_by == "agent",
        )

    def _row(self, change: Change) -> dict[str, Any]:
        result = self.result
        # To correct a call from an archive does not make it a live one.
        goes_on = self.live_at or (change.is_live and (self.new_turns or not self.version))
        return {
            "status": result["status"],
            "verdict": result["verdict"],
            "ended": result["ended"],
            "dismissed": result["dismissed"],
            "door_key": result["door_key"],
            "result": result,
            "state": dump(self.state),
            "version": change.version,
            "created_at": change.created_at,
            "updated_at": change.at,
            "live_at": change.at if goes_on and not result["ended"] else None,
            "began_at": self.began_at,
            "worked_with": self.worked_with,
        }


def new(call_id: str) -> CallRecord:
    return CallRecord(call_id, CallState(), summarise(CallState(), call_id))


def load(connection: Connection, call_id: str) -> CallRecord:
    if (call := connection.execute(_CALL, {"call": call_id}).first()) is None:
        return new(call_id)
    own = {name: call._mapping[name] for name in _LOADED}
    own |= {name: in_utc(time) for name in _TIMES if (time := call._mapping[name])}
    return CallRecord(call_id, load_state(call.state), call.result, **own)


def _address_row(result: Result) -> dict[str, str | None] | None:
    if not result["formatted"]:
        return None
    line = {"formatted": result["formatted"], "code": result["code"]}
    return {**line, **result["address"], "door_key": result["door_key"]}


def _address_id(connection: Connection, result: Result) -> int | None:
    """Calls to one address share its row, so only its door's key may change, to the latest."""
    if (row := _address_row(result)) is None:
        return None
    door = {"door_key": row.pop("door_key")}
    key = {"fingerprint": hashlib.sha256(msgspec.json.encode(row, order="sorted")).hexdigest()}
    if not (known := connection.execute(_ADDRESS, key).first()):
        return connection.execute(_NEW_ADDRESS, key | row | door).inserted_primary_key[0]
    if result["door_key"] not in (None, known.door_key):
        connection.execute(_SET_DOOR_KEY, {"row": known.id, **door})
    return known.id


def _drop_if_unused(connection: Connection, address_id: int | None) -> None:
    if connection.dialect.name != "sqlite":
        # Otherwise two calls that leave a row at once would each see the other still using it.
        connection.execute(_HOLD_ADDRESS, {"left": address_id})
    connection.execute(_DROP_ADDRESS, {"left": address_id})
