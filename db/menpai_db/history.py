"""Looking up what a call has been told."""

from typing import NamedTuple

from sqlalchemy import bindparam, func, select
from sqlalchemy.engine import Connection

from menpai.result import CallResult, Result, Speaker, Turn
from menpai_db.records import Action, CallRecord
from menpai_db.tables import actions, turns

_IN_CALL = turns.c.call_id == bindparam("call")
_TURNS = (
    select(turns.c.speaker, turns.c.bot, turns.c.text, turns.c.entities)
    .where(_IN_CALL, turns.c.position >= bindparam("first"), turns.c.position < bindparam("end"))
    .order_by(turns.c.position)
)
_SENT = select(turns.c.position, turns.c.speaker, turns.c.text).where(
    _IN_CALL, turns.c.turn_id == bindparam("id")
)
_AT = turns.c.position == bindparam("at")
_OUTCOME = select(turns.c.outcome).where(_IN_CALL, _AT)
_BOTS_OUTCOME = _OUTCOME.where(turns.c.bot, turns.c.turn_id.is_(None))
_ON_CALL = actions.c.call_id == bindparam("call")
_DONE = select(actions.c.kind, actions.c.field, actions.c.value).where(
    _ON_CALL, actions.c.action_id == bindparam("id")
)
_ACTION_COUNT = select(func.count()).select_from(actions).where(_ON_CALL)


class SentTurn(NamedTuple):
    position: int
    speaker: Speaker | None
    text: str


def turns_between(connection: Connection, call_id: str, first: int, end: int) -> list[Turn]:
    if first >= end:
        return []
    rows = connection.execute(_TURNS, {"call": call_id, "first": first, "end": end})
    return [
        {"speaker": speaker, "bot": bot, "text": text, "entities": found}
        for speaker, bot, text, found in rows
    ]


def sent_turn(connection: Connection, record: CallRecord, turn_id: str) -> SentTurn | None:
    if not record.version:
        return None
    row = connection.execute(_SENT, {"call": record.call_id, "id": turn_id}).first()
    # A turn stored since the record was loaded counts as unseen: the write will then be stale.
    return SentTurn(*row) if row and row.position < record.state.turns else None


def done_action(connection: Connection, call_id: str, action_id: str) -> Action | None:
    row = connection.execute(_DONE, {"call": call_id, "id": action_id}).first()
    return Action(*row) if row else None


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
