"""What the webhook tells of a change to a call, and whether its address may be used."""

import os

import msgspec
from sqlalchemy import bindparam, exists, or_, select
from sqlalchemy.engine import Connection

from menpai.result import Result
from menpai_db import outbox
from menpai_db.changes import Change
from menpai_db.tables import actions, turns

WEBHOOK_SETTING = "MENPAI_WEBHOOK"

# What a receiver may have acted on.
_USED = "formatted", "address", "code", "name", "phone", "note", "status", "verdict", "dismissed"
_CLOSED = "confirmed", "cancelled"

_IN_CALL = turns.c.call_id == bindparam("call")
_LAST_IS_BOTS = select(turns.c.bot).where(_IN_CALL).order_by(turns.c.position.desc()).limit(1)
_LAST_ASKER_IS_BOT = _LAST_IS_BOTS.where(turns.c.speaker == "agent")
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
    is_ready = "reopened" not in kinds and _is_ready(connection, change)
    data = {
        "call_id": change.call_id,
        "version": change.version,
        "ready": is_ready,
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
    return list(map(result.get, _USED))


def _alters_a_known_call(connection: Connection, change: Change) -> bool:
    """A replay is no news, unless the receiver would be left with a wrong idea of a call."""
    if not change.before or _used(change.before) == _used(change.after):
        return False
    return bool(connection.scalar(_WAS_WORKED_ON, {"call": change.call_id}))


def _is_ready(connection: Connection, change: Change) -> bool:
    status = change.after["status"]
    if change.after["verdict"] != "accept" or status == "cancelled":
        return False
    if status == "confirmed":
        return True
    # A person needs no formal yes. The bot always asks for one, so its caller did not give it.
    left_with_bot = _LAST_IS_BOTS if status == "handed_over" else _LAST_ASKER_IS_BOT
    return change.after["ended"] and not connection.scalar(left_with_bot, {"call": change.call_id})
