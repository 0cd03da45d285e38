"""A call can end, an action says who did it and to what, and an address has its door's key.

A call that was confirmed or cancelled is over. No other is waited for to fall silent.
"""

from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa
from alembic import op

from menpai.door_key import door_key
from menpai_db import mysql
from menpai_db.migrations.steps import add_column, add_index

revision = "5"
down_revision = "4"

_calls = sa.table(
    "calls",
    *map(sa.column, ("id", "address_id", "door_key")),
    sa.column("ended", sa.Boolean),
    sa.column("state", sa.JSON),
    sa.column("result", sa.JSON),
)
_turns = sa.table(
    "turns", sa.column("call_id"), sa.column("position"), sa.column("outcome", sa.JSON)
)
_actions = sa.table(
    "actions", *map(sa.column, ("call_id", "kind", "field", "position", "created_at"))
)
_addresses = sa.table("addresses", sa.column("id"), sa.column("door_key"))
_ONE_CALL = _calls.update().where(_calls.c.id == sa.bindparam("call"))
_ONE_TURN = _turns.update().where(
    _turns.c.call_id == sa.bindparam("call"), _turns.c.position == sa.bindparam("at")
)
_ONE_ADDRESS = _addresses.update().where(_addresses.c.id == sa.bindparam("row"))
_BATCH = 200


def upgrade() -> None:
    connection = op.get_bind()
    for table, columns in _new_columns().items():
        for column in columns:
            add_column(table, column)
        if connection.dialect.name == "mysql":
            mysql.mend_types(connection, table)
    for batch in _batches(connection):
        _rewrite(connection, batch)
    for table, name in ("calls", "live_at"), ("calls", "door_key"), ("addresses", "door_key"):
        add_index(f"ix_{table}_{name}", table, [name])


def with_desk_keys(old: Any, was_confirmed: bool = False) -> Any:
    return {
        **old,
        "fields": {key: {**field, "choices": []} for key, field in old["fields"].items()},
        "door_key": door_key(old),
        "ended": old["status"] in ("confirmed", "cancelled"),
        "dismissed": False,
        "was_confirmed": was_confirmed or old["status"] == "confirmed",
    }


def _new_columns() -> dict[str, list[sa.Column]]:
    flag = {"nullable": False, "server_default": sa.false()}
    return {
        "calls": [
            sa.Column("ended", sa.Boolean, **flag),
            sa.Column("dismissed", sa.Boolean, **flag),
            sa.Column("live_at", sa.DateTime(timezone=True)),
            sa.Column("door_key", sa.String(32)),
        ],
        "addresses": [sa.Column("door_key", sa.String(32))],
        "turns": [sa.Column("version", sa.Integer)],
        "actions": [
            *(sa.Column(name, sa.String(128)) for name in ("code", "holder")),
            sa.Column("version", sa.Integer),
            *(sa.Column(name, sa.String(16)) for name in ("status", "verdict", "held_source")),
            *(sa.Column(name, sa.Text) for name in ("held", "became")),
        ],
    }


def _batches(connection: sa.engine.Connection) -> Iterator[list[Any]]:
    first = _calls.select().order_by(_calls.c.id).limit(_BATCH)
    batch = connection.execute(first).all()
    while batch:
        yield batch
        batch = connection.execute(first.where(_calls.c.id > batch[-1].id)).all()


def _confirmations(
    connection: sa.engine.Connection, ids: list[str]
) -> tuple[dict[str, str], dict[str, int]]:
    """For the calls that an agent confirmed: whose word holds after the edits, and at what turn."""
    confirmed_by, vouched_at = {}, {}
    acted = _actions.select().where(_actions.c.call_id.in_(ids))
    for action in connection.execute(acted.order_by(_actions.c.created_at)).all():
        if action.kind == "confirm":
            confirmed_by[action.call_id], vouched_at[action.call_id] = "agent", action.position
        elif action.call_id in vouched_at and action.field not in (None, "name", "phone", "note"):
            # That opened it again, so only a caller's yes can have confirmed it since.
            confirmed_by[action.call_id] = "caller"
    return confirmed_by, vouched_at


def _rewrite(connection: sa.engine.Connection, batch: list[Any]) -> None:
    ids = [call.id for call in batch]
    confirmed_by, vouched_at = _confirmations(connection, ids)
    in_order = _turns.select().where(_turns.c.call_id.in_(ids)).order_by(_turns.c.position)
    turns, calls, addresses = [], [], {}
    seen_confirmed = set()
    for call_id, position, outcome in connection.execute(in_order).all():
        if outcome["status"] == "confirmed":
            seen_confirmed.add(call_id)
            confirmed_by.setdefault(call_id, "caller")
        elif position >= vouched_at.get(call_id, position + 1):
            confirmed_by[call_id] = "caller"
        new = with_desk_keys(outcome, call_id in seen_confirmed)
        turns.append({"call": call_id, "at": position, "outcome": new})
    for call in batch:
        result = with_desk_keys(call.result, call.id in confirmed_by)
        own = {"ended": result["ended"], "confirmed_by": confirmed_by.get(call.id)}
        columns = {key: result[key] for key in ("ended", "door_key")}
        calls.append(
            {"call": call.id, "result": result, "state": [2, call.state[1] | own], **columns}
        )
        if result["door_key"]:
            addresses[call.address_id] = {"row": call.address_id, "door_key": result["door_key"]}
    for update, rows in (_ONE_TURN, turns), (_ONE_CALL, calls), (_ONE_ADDRESS, addresses.values()):
        if rows:
            connection.execute(update, list(rows))
