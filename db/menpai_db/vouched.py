"""The calls whose address an agent confirmed. A caller's yes alone does not count."""

from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import bindparam, func, select
from sqlalchemy.engine import Engine

from menpai.result import Speaker
from menpai_db import listing
from menpai_db.database import transaction
from menpai_db.tables import actions, turns

# Only columns that every release has, since a database that is only read is not migrated.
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
    """Oldest first, in flat memory. One that was opened again since needs a new confirmation."""
    for call in listing.stored_calls(engine, None, None, ["confirmed"], (), None, listing.BATCH):
        own = {"call": call.call_id}
        with transaction(engine) as connection:
            if (position := connection.scalar(_CONFIRMED_AT, own)) is None:
                continue
            later = connection.scalars(_LATER, own | {"first": position}).all()
            said = [(speaker, text) for speaker, text in connection.execute(_SAID, own)]
        if all(outcome["status"] == "confirmed" for outcome in later):
            yield VouchedCall(call.call_id, said, call.result["formatted"] or "")
