"""Looking up what a call has been told."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import bindparam, func, select
from sqlalchemy.engine import Connection

from menpai.result import CallResult, Result, Turn, Voice, voice_of
from menpai_db.records import Action, CallRecord
from menpai_db.tables import actions, turns

_IN_CALL = turns.c.call_id == bindparam("call")
_TURN = turns.c.speaker, turns.c.bot, turns.c.text, turns.c.entities, turns.c.alternatives
_TURNS = (
    select(*_TURN)
    .where(_IN_CALL, turns.c.position >= bindparam("first"), turns.c.position < bindparam("end"))
    .order_by(turns.c.position)
)
_SENT = select(turns.c.position, *_TURN).where(_IN_CALL, turns.c.turn_id == bindparam("id"))
_AT = turns.c.position == bindparam("at")
_OUTCOME = select(turns.c.outcome).where(_IN_CALL, _AT)
_BOTS_OUTCOME = _OUTCOME.where(turns.c.bot, turns.c.turn_id.is_(None))
_FIRST_AFTER = select(func.min(turns.c.position)).where(
    _IN_CALL, turns.c.version > bindparam("version")
)
_ON_CALL = actions.c.call_id == bindparam("call")
_ACTIONS = select(*(actions.c[name] for name in Action._fields)).where(_ON_CALL)
_DONE = _ACTIONS.where(actions.c.action_id == bindparam("id"))
_ACTION_COUNT = select(func.count()).select_from(actions).where(_ON_CALL)


class SentTurn(NamedTuple):
    position: int
    speaker: Voice | None
    text: str
    alternatives: Sequence[str]


def turns_between(connection: Connection, call_id: str, first: int, end: int) -> list[Turn]:
    if first >= end:
        return []
    rows = connection.execute(_TURNS, {"call": call_id, "first": first, "end": end})
    return list(map(_turn, rows))


def _turn(row: Any) -> Turn:
    turn = Turn(speaker=row.speaker, bot=row.bot, text=row.text, entities=row.entities)
    if row.alternatives:
        turn["alternatives"] = row.alternatives
    return turn


def sent_turn(connection: Connection, record: CallRecord, turn_id: str) -> SentTurn | None:
    if not record.version:
        return None
    row = connection.execute(_SENT, {"call": record.call_id, "id": turn_id}).first()
    # A turn stored since the record was loaded counts as unseen: the write will then be stale.
    if not row or row.position >= record.state.turns:
        return None
    return SentTurn(row.position, voice_of(_turn(row)), row.text, row.alternatives or ())


def turns_at(connection: Connection, record: CallRecord, version: int) -> int:
    """How many turns the call had at that version."""
    first = connection.scalar(_FIRST_AFTER, {"call": record.call_id, "version": version})
    return record.state.turns if first is None else min(first, record.state.turns)


def done_action(connection: Connection, call_id: str, action_id: str) -> Action | None:
    row = connection.execute(_DONE, {"call": call_id, "id": action_id}).first()
    return _action(row) if row else None


def done_actions(connection: Connection, call_id: str) -> list[Action]:
    return list(map(_action, connection.execute(_ACTIONS, {"call": call_id})))


def _action(row: Any) -> Action:
    return Action(*row)._replace(region=None if row.region is None else tuple(row.region))


def action_count(connection: Connection, call_id: str) -> int:
    return connection.scalar(_ACTION_COUNT, {"call": call_id})


def outcome(connection: Connection, call_id: str, position: int) -> Result:
    return connection.scalar(_OUTCOME, {"call": call_id, "at": position})


def bots_answer(connection: Connection, call_id: str, position: int) -> CallResult | None:
    """The call as it stood after this turn, if the turn is a line of the bot's."""
    result: Result | None = connection.scalar(_BOTS_OUTCOME, {"call": call_id, "at": position})
    if result is None:
        return None
    return {**result, "turns": turns_between(connection, call_id, 0, position + 1)}
