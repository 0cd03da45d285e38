"""Reading many calls at once."""

from collections.abc import Collection, Iterator
from datetime import datetime, timezone
from typing import NamedTuple

from sqlalchemy import or_, select
from sqlalchemy.engine import Engine

from menpai.limits import InputError
from menpai.result import Result
from menpai_db.database import transaction
from menpai_db.migrations.versions.v3_versioned_state import with_doubts
from menpai_db.migrations.versions.v5_ends_holders_door_keys import with_desk_keys
from menpai_db.tables import calls

BATCH = 500

_LISTED = select(calls.c.id, calls.c.created_at, calls.c.updated_at, calls.c.result)

# A call's place in the order of listing: when it began, and its id.
Cursor = tuple[datetime, str]


class StoredCall(NamedTuple):
    call_id: str
    created_at: datetime
    updated_at: datetime
    result: Result

    @property
    def cursor(self) -> Cursor:
        return self.created_at, self.call_id


def stored_calls(
    engine: Engine,
    since: datetime | None,
    until: datetime | None,
    statuses: Collection[str],
    verdicts: Collection[str],
    after: Cursor | None,
    batch: int,
) -> Iterator[StoredCall]:
    """A transaction for each batch, so that a slow reader holds nothing."""
    query = _LISTED.order_by(calls.c.created_at, calls.c.id).limit(batch)
    if until:
        query = query.where(calls.c.created_at < in_utc(until))
    if statuses:
        query = query.where(calls.c.status.in_(list(statuses)))
    elif verdicts:
        # Its address may be whole, but nobody is to deliver to it.
        query = query.where(calls.c.status != "cancelled")
    if verdicts:
        query = query.where(calls.c.verdict.in_(list(verdicts)))
    while True:
        page = query
        # One lower bound only, or SQLite may start each batch from the earlier of the two.
        if after and not (since and in_utc(since) > in_utc(after[0])):
            began = in_utc(after[0])
            later = or_(calls.c.created_at > began, calls.c.id > after[1])
            page = page.where(calls.c.created_at >= began, later)
        elif since:
            page = page.where(calls.c.created_at >= in_utc(since))
        with transaction(engine) as connection:
            rows = connection.execute(page).all()
        for call_id, created_at, updated_at, result in rows:
            # A database that is only read is not migrated.
            result.setdefault("meta", {})
            if "doubts" not in result:
                result.update(with_doubts(result))
            if "ended" not in result:
                result.update(with_desk_keys(result))
            call = StoredCall(call_id, in_utc(created_at), in_utc(updated_at), result)
            after = call.cursor
            yield call
        if len(rows) < batch:
            return


def at_door(engine: Engine, door_key: str, but: str, limit: int) -> list[StoredCall]:
    """The latest calls with this key, apart from one."""
    query = _LISTED.where(calls.c.door_key == door_key, calls.c.id != but)
    with transaction(engine) as connection:
        rows = connection.execute(query.order_by(calls.c.created_at.desc()).limit(limit)).all()
    return [StoredCall(r.id, in_utc(r.created_at), in_utc(r.updated_at), r.result) for r in rows]


def silent_calls(engine: Engine, before: datetime, limit: int) -> list[str]:
    query = select(calls.c.id).where(calls.c.live_at < in_utc(before)).order_by(calls.c.live_at)
    with transaction(engine) as connection:
        return connection.scalars(query.limit(limit)).all()


def versions(engine: Engine, call_ids: list[str]) -> dict[str, int]:
    found: dict[str, int] = {}
    with transaction(engine) as connection:
        for start in range(0, len(call_ids), BATCH):
            among = calls.c.id.in_(call_ids[start : start + BATCH])
            found.update(connection.execute(select(calls.c.id, calls.c.version).where(among)).all())
    return found


def in_utc(time: datetime) -> datetime:
    """SQLite keeps no time zone, so a time without one is in UTC."""
    try:
        return time.astimezone(timezone.utc) if time.tzinfo else time.replace(tzinfo=timezone.utc)
    except OverflowError:
        raise InputError(f"the time {time.isoformat()} is out of range") from None
