"""What the webhook tells of a change to a call, and whether its address may be used."""

import os

import msgspec
from sqlalchemy import bindparam, exists, or_, select
from sqlalchemy.engine import Connection

from menpai.holding import reason_to_hold
from menpai.result import Result
from menpai_db import outbox
from menpai_db.changes import Change
from menpai_db.standing import is_with_bot
from menpai_db.tables import actions, turns

WEBHOOK_SETTING = "MENPAI_WEBHOOK"

# What a receiver may have acted on.
_USED = "formatted", "address", "code", "name", "phone", "note", "status", "verdict", "dismissed"
_CLOSED = "confirmed", "cancelled"

_IN_CALL = turns.c.call_id == bindparam("call")
# Rows from before there was a webhook have no version.
_WAS_WORKED_ON = select(
    or_(
        exists().where(_IN_CALL, turns.c.turn_id.is_not(None), turns.c.version.is_not(None)),
        exists().where(
            actions.c.call_id == bindparam("call"),
            actions.c.kind != "start",
            actions.c.version.is_not(None),
        ),
    )
)


def webhook_url() -> str:
    return os.environ.get(WEBHOOK_SETTING, "").strip()


def announce(connection: Connection, change: Change) -> None:
    if not webhook_url() or not (kinds := _kinds(change.before, change.after)):
        return
    if not (change.is_live or _alters_a_known_call(connection, change)):
        return
    data = {
        "call_id": change.call_id,
        "version": change.version,
        "ready": _is_ready(connection, change),
        "result": change.after,
    }
    events = ({"type": f"call.{kind}", "timestamp": change.at, "data": data} for kind in kinds)
    bodies = [msgspec.json.encode(event).decode() for event in events]
    outbox.add(connection, change.call_id, change.at, bodies)


def _kinds(before: Result | None, after: Result) -> list[str]:
    status, had_ended = (before["status"], before["ended"]) if before else ("open", False)
    kinds: list[str] = []
    if after["status"] != status:
        kinds.append("reopened" if after["status"] == "open" else after["status"])
    elif had_ended and not after["ended"] and status not in _CLOSED:
        kinds.append("reopened")
    if after["ended"] and not had_ended:
        kinds.append("ended")
    if not kinds and before and _is_settled(before) and _used(before) != _used(after):
        kinds.append("updated")
    return kinds


def _is_settled(result: Result) -> bool:
    return result["ended"] or result["status"] in _CLOSED


def _used(result: Result) -> list[object]:
    return [*map(result.get, _USED), reason_to_hold(result)]


def _alters_a_known_call(connection: Connection, change: Change) -> bool:
    """A replay is no news, unless the receiver would be left with a wrong idea of a call."""
    if not change.before or _used(change.before) == _used(change.after):
        return False
    return bool(connection.scalar(_WAS_WORKED_ON, {"call": change.call_id}))


def _is_ready(connection: Connection, change: Change) -> bool:
    with_bot = is_with_bot(connection, change.call_id)
    return not reason_to_hold(change.after, not change.after["ended"], with_bot)
