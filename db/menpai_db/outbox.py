"""Events that wait for the webhook's receiver.

Only a call's first event has a `due_at`, which keeps the call's order on any number of servers.
Whoever changes which one is first holds the lock on the call's row.
"""

import uuid
from collections.abc import Sequence
from datetime import datetime, timedelta, timezone
from typing import NamedTuple

from sqlalchemy import bindparam, func, select
from sqlalchemy.engine import Connection, Engine

from menpai_db.database import WriteQueue, transaction
from menpai_db.listing import in_utc
from menpai_db.tables import calls, outbox

# So a first try comes before every retry, whatever a server's clock says.
_AT_ONCE = datetime(2000, 1, 1, tzinfo=timezone.utc)

_FIRST = select(func.min(outbox.c.id)).where(outbox.c.call_id == bindparam("call"))
_HOLD_CALL = select(calls.c.id).where(calls.c.id == bindparam("call")).with_for_update()
_DUE = (
    select(outbox.c.id, outbox.c.call_id, outbox.c.tries)
    .where(outbox.c.due_at <= bindparam("now"))
    .order_by(outbox.c.due_at, outbox.c.id)
    .limit(bindparam("most"))
)
_IS_IT = outbox.c.id == bindparam("event")
_CHANGE = outbox.update().where(_IS_IT)
_AS_SEEN = _CHANGE.where(outbox.c.tries == bindparam("seen"))
_MESSAGE = select(outbox.c.message_id, outbox.c.body).where(_IS_IT)
_OLDEST = select(outbox.c.created_at).order_by(outbox.c.id).limit(1)


class Due(NamedTuple):
    id: int
    call_id: str
    # Those made before this one.
    tries: int


class Message(NamedTuple):
    id: str
    body: str


class Backlog(NamedTuple):
    events: int
    oldest_seconds: float


def add(connection: Connection, call_id: str, at: datetime, bodies: Sequence[str]) -> None:
    """In the transaction that has just written the call."""
    due_at = _AT_ONCE if connection.scalar(_FIRST, {"call": call_id}) is None else None
    for body in bodies:
        row = {"call_id": call_id, "message_id": f"msg_{uuid.uuid4().hex}", "body": body}
        connection.execute(outbox.insert(), row | {"created_at": at, "due_at": due_at, "tries": 0})
        due_at = None


class Outbox:
    def __init__(self, engine: Engine, writes: WriteQueue) -> None:
        self._engine, self._writes = engine, writes

    def due(self, most: int) -> list[Due]:
        with transaction(self._engine) as connection:
            return [Due(*row) for row in connection.execute(_DUE, {"now": _in(0), "most": most})]

    def claim(self, event: Due, seconds: float) -> Message | None:
        """None if another server was first. It is due again in `seconds`, should this one die."""
        claimed = {"seen": event.tries, "tries": event.tries + 1, "due_at": _in(seconds)}
        with self._writes.transaction() as connection:
            if not connection.execute(_AS_SEEN, {"event": event.id, **claimed}).rowcount:
                return None
            return Message(*connection.execute(_MESSAGE, {"event": event.id}).one())

    def put_off(self, event: Due, seconds: float, failure: str) -> None:
        later = {"seen": event.tries + 1, "due_at": _in(seconds), "failure": failure}
        with self._writes.transaction() as connection:
            connection.execute(_AS_SEEN, {"event": event.id, **later})

    def remove(self, event: Due) -> None:
        """It is delivered, so the call's next is due."""
        call = {"call": event.call_id}
        with self._writes.transaction() as connection:
            connection.execute(_HOLD_CALL, call)
            was_there = connection.execute(outbox.delete().where(_IS_IT), {"event": event.id})
            if was_there.rowcount and (first := connection.scalar(_FIRST, call)):
                connection.execute(_CHANGE, {"event": first, "due_at": _AT_ONCE})

    def backlog(self) -> Backlog:
        with transaction(self._engine) as connection:
            count = connection.scalar(select(func.count()).select_from(outbox))
            oldest = connection.scalar(_OLDEST)
        return Backlog(count, (_in(0) - in_utc(oldest)).total_seconds() if oldest else 0)


def _in(seconds: float) -> datetime:
    return datetime.now(timezone.utc) + timedelta(seconds=seconds)
