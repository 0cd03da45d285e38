"""Giving each reviewer a call of their own. The database decides, so any server may be asked."""

from contextlib import suppress
from datetime import datetime, timedelta, timezone
from typing import NamedTuple

from sqlalchemy import exists, or_, select
from sqlalchemy.engine import Engine

from menpai_db.database import StaleWriteError, WriteQueue, transaction
from menpai_db.listing import Cursor
from menpai_db.review.queue import Filter, Listed, in_order, is_over, listed
from menpai_db.tables import claims, reviews

# A page renews its claim far oftener, but a browser wakes a hidden page only once a minute.
LEASE = timedelta(minutes=3)
_TRIED_AT_ONCE = 10


class Desk(NamedTuple):
    """One open review page, which has one call at most."""

    id: str
    holder: str = ""


class Claims:
    def __init__(self, engine: Engine, writes: WriteQueue) -> None:
        self._engine, self._writes = engine, writes

    def take(self, desk: Desk, call_id: str) -> tuple[Listed | None, bool]:
        """The call, if it is stored, and whether the desk now has it. Asking again renews it."""
        is_own = self._try(desk, call_id)
        if not is_own:
            self.release(desk)
        with transaction(self._engine) as connection:
            return next(iter(listed(connection, [call_id])), None), is_own

    def take_next(self, desk: Desk, wanted: Filter, after: Cursor | None) -> Listed | None:
        """The first call past `after` that is over and free, or else the first from the start."""
        for start in dict.fromkeys([after, None]):
            while free := self._free(desk, wanted, start):
                for call_id in free:
                    # Another reviewer may have settled it and left it since it was read.
                    if self._try(desk, call_id) and (call := self._if_waiting(call_id, wanted)):
                        return call
        self.release(desk)
        return None

    def release(self, desk: Desk) -> None:
        with self._writes.transaction() as connection:
            connection.execute(claims.delete().where(claims.c.desk == desk.id))

    def _free(self, desk: Desk, wanted: Filter, after: Cursor | None) -> list[str]:
        now = datetime.now(timezone.utc)
        others = claims.c.call_id == reviews.c.call_id, claims.c.desk != desk.id
        is_free = ~exists().where(*others, claims.c.until > now)
        query = in_order(wanted, after).where(is_free, is_over(now)).limit(_TRIED_AT_ONCE)
        with transaction(self._engine) as connection:
            return connection.scalars(query).all()

    def _if_waiting(self, call_id: str, wanted: Filter) -> Listed | None:
        its_own = in_order(wanted).where(reviews.c.call_id == call_id).order_by(None)
        with transaction(self._engine) as connection:
            return next(iter(listed(connection, connection.scalars(its_own).all())), None)

    def _try(self, desk: Desk, call_id: str) -> bool:
        """A call has one row at most, so of two desks that ask at once the second fails."""
        now = datetime.now(timezone.utc)
        its_own = claims.c.call_id == call_id
        is_given_up = or_(claims.c.desk == desk.id, claims.c.until <= now)
        claim = {"call_id": call_id, "desk": desk.id, "holder": desk.holder, "until": now + LEASE}
        with suppress(StaleWriteError), self._writes.transaction() as connection:
            # Locked, so that no claim outlives a call that is being erased.
            stored = select(reviews.c.call_id).where(reviews.c.call_id == call_id)
            if not connection.scalar(stored.with_for_update()):
                return False
            if connection.scalar(select(exists().where(its_own, ~is_given_up))):
                return False
            connection.execute(claims.delete().where(is_given_up))
            connection.execute(claims.insert(), claim)
            return True
        return False
