"""What an export tells of a call beside its result: who confirmed it, and if it is going on."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from sqlalchemy import bindparam, inspect, select
from sqlalchemy.engine import Engine

from menpai.result import Speaker
from menpai_db.database import transaction
from menpai_db.listing import BATCH, StoredCall
from menpai_db.tables import actions, calls

# A stored state follows its format's version.
_CONFIRMED_BY = calls.c.state[1, "confirmed_by"].as_string()
_LAST_CONFIRMER = (
    select(actions.c.holder)
    .where(actions.c.call_id == calls.c.id, actions.c.kind == "confirm")
    .order_by(actions.c.version.is_(None), actions.c.version.desc())
    .limit(1)
    .scalar_subquery()
)
_STANDINGS = select(calls.c.id, calls.c.live_at, _CONFIRMED_BY, _LAST_CONFIRMER).where(
    calls.c.id.in_(bindparam("ids", expanding=True))
)


class Standing(NamedTuple):
    live: bool = False
    confirmed_by: Speaker | None = None
    # The name in the token of the agent who confirmed it.
    confirmer: str | None = None


def with_standings(
    engine: Engine, stored: Iterator[StoredCall]
) -> Iterator[tuple[StoredCall, Standing]]:
    """The first release's database, which an export does not migrate, tells none of it."""
    with transaction(engine) as connection:
        columns = {column["name"] for column in inspect(connection).get_columns(calls.name)}
    while batch := list(islice(stored, BATCH)):
        rows = []
        if calls.c.live_at.name in columns:
            with transaction(engine) as connection:
                rows = connection.execute(_STANDINGS, {"ids": [c.call_id for c in batch]}).all()
        known = {call_id: rest for call_id, *rest in rows}
        for call in batch:
            live_at, by, holder = known.get(call.call_id, (None, None, None))
            by = by if call.result["status"] == "confirmed" else None
            yield call, Standing(live_at is not None, by, holder if by == "agent" else None)
