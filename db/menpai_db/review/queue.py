"""Reading the queue, and drawing accepted calls into it."""

from datetime import date, datetime, time, timedelta, timezone
from typing import Annotated, Any, Literal

import msgspec
from sqlalchemy import and_, func, or_, select
from sqlalchemy.engine import Connection, Engine

from menpai.limits import LONGEST_ADDRESS, LONGEST_ID, InputError, check_text
from menpai.result import Doubt, Status, Verdict
from menpai_db.database import WriteQueue, transaction
from menpai_db.listing import Cursor, in_utc
from menpai_db.review.entries import BEIJING, searchable
from menpai_db.tables import calls, claims, reviews

# Counting stops here, so that a long queue is as quick as a short one.
MOST_COUNTED = 10_000
# A call that has not ended is taken to be going on for this long after a turn.
LIVE = timedelta(minutes=2)


class Scope(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    """Days in Beijing, the last included, and an agent; "" is the calls that name none."""

    since: date | None = None
    until: date | None = None
    agent: Annotated[str, msgspec.Meta(max_length=LONGEST_ID)] | None = None

    def __post_init__(self) -> None:
        check_text(self.agent or "", "`agent`", LONGEST_ID)
        if {self.since, self.until} & {date.min, date.max}:
            raise InputError("the day is out of range")


class Filter(Scope, kw_only=True):
    queue: Literal["doubted", "confirm", "incomplete", "accept", "none", "sample", "settled"] = (
        "doubted"
    )
    text: str = ""
    newest_first: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        check_text(self.text, "`text`", LONGEST_ADDRESS)


class Listed(msgspec.Struct):
    """A call as a line of the queue."""

    call_id: str
    began_at: datetime
    agent: str
    status: Status
    verdict: Verdict
    dismissed: bool
    formatted: str | None
    doubts: list[Doubt]
    missing: list[str]
    settled: bool
    sampled: bool
    live: bool
    # The reviewer who has it, who is "" if their token has no name.
    claimed_by: str | None


def page(engine: Engine, wanted: Filter, limit: int) -> tuple[list[Listed], int]:
    """The first calls, and how many there are."""
    found = in_order(wanted)
    with transaction(engine) as connection:
        call_ids = connection.scalars(found.limit(limit)).all()
        count = len(call_ids)
        if count == limit:
            counted = found.order_by(None).limit(MOST_COUNTED).subquery()
            count = connection.scalar(select(func.count()).select_from(counted))
        return listed(connection, call_ids), count


def in_order(wanted: Filter, after: Cursor | None = None) -> Any:
    """The query for the ids of the calls that pass the filter."""
    began, call_id = reviews.c.began_at, reviews.c.call_id
    by_verdict = wanted.queue in ("confirm", "incomplete")
    query = select(call_id).where(reviews.c.queue == ("doubted" if by_verdict else wanted.queue))
    if by_verdict:
        query = query.where(reviews.c.verdict == wanted.queue)
    for word in searchable(wanted.text).split():
        texts = reviews.c.facts, reviews.c.said
        query = query.where(or_(*(text.contains(word, autoescape=True) for text in texts)))
    if after:
        at = in_utc(after[0])
        if wanted.newest_first:
            query = query.where(began <= at, or_(began < at, call_id < after[1]))
        else:
            query = query.where(began >= at, or_(began > at, call_id > after[1]))
    order = (began.desc(), call_id.desc()) if wanted.newest_first else (began, call_id)
    return query.where(*_within(wanted)).order_by(*order)


def listed(connection: Connection, call_ids: list[str]) -> list[Listed]:
    """Those that are stored, in the order given."""
    now = datetime.now(timezone.utc)
    holds = and_(claims.c.call_id == reviews.c.call_id, claims.c.until > now)
    columns = (reviews.c[name] for name in ("call_id", "began_at", "agent", "queue", "heard_at"))
    query = (
        select(*columns, calls.c.result, claims.c.holder)
        .select_from(reviews.join(calls, calls.c.id == reviews.c.call_id).outerjoin(claims, holds))
        .where(reviews.c.call_id.in_(call_ids))
    )
    found = {row.call_id: _line(row, now) for row in connection.execute(query)}
    return [found[call_id] for call_id in call_ids if call_id in found]


def is_over(now: datetime) -> Any:
    return or_(reviews.c.heard_at.is_(None), reviews.c.heard_at < now - LIVE)


def waiting(engine: Engine) -> dict[str, int]:
    """How many calls wait for a reviewer, in each queue that is meant to be cleared."""
    count = select(func.count()).select_from(reviews)
    with transaction(engine) as connection:
        return {
            queue: connection.scalar(count.where(reviews.c.queue == queue))
            for queue in ("doubted", "sample")
        }


def draw(engine: Engine, writes: WriteQueue, scope: Scope, size: int) -> int:
    """Put accepted calls in the sample, each as likely as another, and tell how many."""
    # A range, which every database reads from the index in the order of the lots.
    can_be_drawn = reviews.c.lot >= 0
    query = select(reviews.c.call_id).where(can_be_drawn, *_within(scope))
    query = query.where(is_over(datetime.now(timezone.utc))).order_by(reviews.c.lot).limit(size)
    with transaction(engine) as connection:
        chosen = reviews.c.call_id.in_(connection.scalars(query).all())
    with writes.transaction() as connection:
        drawn = {"sample": "drawn", "queue": "sample", "lot": None}
        return connection.execute(reviews.update().where(chosen, can_be_drawn), drawn).rowcount


def _within(scope: Scope) -> list[Any]:
    conditions = [] if scope.agent is None else [reviews.c.agent == scope.agent]
    if scope.since:
        conditions.append(reviews.c.began_at >= _midnight(scope.since))
    if scope.until:
        conditions.append(reviews.c.began_at < _midnight(scope.until + timedelta(days=1)))
    return conditions


def _midnight(day: date) -> datetime:
    return in_utc(datetime.combine(day, time(), BEIJING))


def _line(row: Any, now: datetime) -> Listed:
    shown = ("status", "verdict", "dismissed", "formatted", "doubts", "missing")
    return Listed(
        call_id=row.call_id,
        began_at=in_utc(row.began_at),
        agent=row.agent,
        **{key: row.result[key] for key in shown},
        settled=row.queue == "settled",
        sampled=row.queue == "sample",
        live=bool(row.heard_at) and in_utc(row.heard_at) >= now - LIVE,
        claimed_by=row.holder,
    )
