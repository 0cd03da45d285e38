"""The calls whose address an agent confirmed. A caller's yes alone does not count."""

from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import bindparam, func, select
from sqlalchemy.engine import Engine

from menpai.result import Speaker
from menpai_db import listing
from menpai_db.database import transaction
from menpai_db.tables import actions, calls, turns

# Only columns that every release has, since a database that is only read is not migrated.
_STATE = select(calls.c.state).where(calls.c.id == bindparam("call"), calls.c.status == "confirmed")
_CONFIRMED_AT = select(func.max(actions.c.position)).where(
    actions.c.call_id == bindparam("call"), actions.c.kind == "confirm"
)
_IN_CALL = turns.c.call_id == bindparam("call")
_SAID = select(turns.c.speaker, turns.c.text).where(_IN_CALL).order_by(turns.c.position)
_LATER = select(turns.c.outcome).where(_IN_CALL, turns.c.position >= bindparam("first"))


class VouchedCall(NamedTuple):
    call_id: str
    turns: list[tuple[Speaker | None, str]]
    address: str


def vouched_calls(engine: Engine) -> Iterator[VouchedCall]:
    """Oldest first, in flat memory."""
    for call in listing.stored_calls(engine, None, None, ["confirmed"], (), None, listing.BATCH):
        if is_vouched(engine, call.call_id):
            with transaction(engine) as connection:
                rows = connection.execute(_SAID, {"call": call.call_id})
                said = [(speaker, text) for speaker, text in rows]
            yield VouchedCall(call.call_id, said, call.result["formatted"] or "")


def is_vouched(engine: Engine, call_id: str) -> bool:
    """Whether it is confirmed, and the last to confirm it was an agent."""
    own = {"call": call_id}
    with transaction(engine) as connection:
        if (state := connection.scalar(_STATE, own)) is None:
            return False
        if isinstance(state, list) and "confirmed_by" in state[1]:
            return bool(state[1]["confirmed_by"] == "agent")
        # The first release's state does not say, but each turn kept the status after it.
        if (position := connection.scalar(_CONFIRMED_AT, own)) is None:
            return False
        later = connection.scalars(_LATER, own | {"first": position}).all()
        return all(outcome["status"] == "confirmed" for outcome in later)
