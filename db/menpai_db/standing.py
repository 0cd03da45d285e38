"""What is known of a stored call beside its result: who confirmed it, and who has it in hand."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from sqlalchemy import bindparam, case, func, inspect, select
from sqlalchemy.engine import Connection, Engine

from menpai.result import Speaker
from menpai_db.database import transaction
from menpai_db.listing import BATCH, StoredCall
from menpai_db.tables import actions, calls, turns

# A stored state follows its format's version.
_CONFIRMED_BY = calls.c.state[1, "confirmed_by"].as_string()
_LAST_CONFIRMER = (
    select(actions.c.holder)
    .where(actions.c.call_id == calls.c.id, actions.c.kind == "confirm")
    .order_by(actions.c.version.is_(None), actions.c.version.desc())
    .limit(1)
    .scalar_subquery()
)
_IN_CALL = turns.c.call_id == calls.c.id
_LAST_IS_BOTS = select(turns.c.bot).where(_IN_CALL).order_by(turns.c.position.desc()).limit(1)
_LAST_ASKER_IS_BOT = _LAST_IS_BOTS.where(turns.c.speaker == "agent").scalar_subquery()
_SINCE_HAND_OVER = select(func.count()).where(
    _IN_CALL, turns.c.outcome["status"].as_string() == "handed_over"
)
# After a hand-over, only the caller's side may be heard. The turn that caused it does not count.
_NOBODY_TOOK_IT = _LAST_IS_BOTS.scalar_subquery() | (_SINCE_HAND_OVER.scalar_subquery() <= 1)
_WITH_BOT = case(
    (calls.c.status == "handed_over", _NOBODY_TOOK_IT),
    (calls.c.status == "open", _LAST_ASKER_IS_BOT),
)
_IS_WITH_BOT = select(_WITH_BOT).where(calls.c.id == bindparam("call"))
_STANDINGS = select(calls.c.id, calls.c.live_at, _CONFIRMED_BY, _LAST_CONFIRMER, _WITH_BOT).where(
    calls.c.id.in_(bindparam("ids", expanding=True))
)


class Standing(NamedTuple):
    live: bool = False
    confirmed_by: Speaker | None = None
    # The name in the token of the agent who confirmed it.
    confirmer: str | None = None
    with_bot: bool = False


def is_with_bot(connection: Connection, call_id: str) -> bool:
    """Whether the bot asked last and got no yes, or handed the call over and nobody took it."""
    return bool(connection.scalar(_IS_WITH_BOT, {"call": call_id}))


def with_standings(
    engine: Engine, stored: Iterator[StoredCall]
) -> Iterator[tuple[StoredCall, Standing]]:
    """The first release's database, which an export does not migrate, tells only of hand-overs."""
    with transaction(engine) as connection:
        columns = {column["name"] for column in inspect(connection).get_columns(calls.name)}
    while batch := list(islice(stored, BATCH)):
        rows = []
        if calls.c.live_at.name in columns:
            with transaction(engine) as connection:
                rows = connection.execute(_STANDINGS, {"ids": [c.call_id for c in batch]}).all()
        known = {call_id: rest for call_id, *rest in rows}
        for call in batch:
            status = call.result["status"]
            unknown = None, None, None, status == "handed_over"
            live_at, by, holder, with_bot = known.get(call.call_id, unknown)
            by = by if status == "confirmed" else None
            holder = holder if by == "agent" else None
            yield call, Standing(live_at is not None, by, holder, bool(with_bot))
