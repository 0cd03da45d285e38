"""What one write did to a call, for those who write something else in the same transaction."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Literal, NamedTuple

from sqlalchemy.engine import Connection

from menpai.configuration import Purpose
from menpai.result import Result, Source, Status, Turn, Verdict

Kind = Literal["edit", "undo", "confirm", "cancel", "dismiss", "reopen", "end", "gap", "start"]


class Done(NamedTuple):
    """A row of `actions`. `status`, `verdict`, `held` and `held_source` are from before it."""

    action_id: str
    kind: Kind
    field: str | None
    value: str | None
    region: tuple[str, ...] | None
    purpose: Purpose | None
    code: str | None
    holder: str | None
    position: int
    version: int
    status: Status
    verdict: Verdict
    held: str | None
    held_source: Source | None
    became: str | None


class Change(NamedTuple):
    """`before` and `created_before` are None for a new call."""

    call_id: str
    version: int
    at: datetime
    created_before: datetime | None
    created_at: datetime
    before: Result | None
    after: Result
    actions: Sequence[Done]
    turns: Sequence[Turn]
    # False for a replay, which may also have rewritten the call whole.
    is_live: bool
    # It is confirmed, by an agent and not only by the caller's yes.
    is_vouched: bool


# It runs once the call's rows are written, and so locked. If it raises, nothing is stored.
Follower = Callable[[Connection, Change], None]
