"""The review queue, its claims and the counts of quality, filled from the calls that are stored.

This imports nothing of the engine, which will go on changing.
"""

import hashlib
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date, timedelta, timezone
from typing import Any

import sqlalchemy as sa
from alembic import op

from menpai_db import mysql

revision = "7"
down_revision = "6"

Json = dict[str, Any]

_PARTS = (
    "province city district devzone town community village_group road roadno subroad subroadno "
    "intersection poi subpoi houseno cellno floorno roomno"
)
_FIELDS = _PARTS.split()
_COUNTS = (
    "calls",
    *(f"verdict_{verdict}" for verdict in ("accept", "confirm", "incomplete", "none")),
    *("handed_over", "checked", "changed", "sample_checked", "sample_changed"),
    *(f"changed_{field}" for field in (*_FIELDS, "address")),
)
_TABLES = "review_calls", "review_claims", "review_counts"
_BEIJING = timezone(timedelta(hours=8))
_BATCH, _SEARCHED = 500, 2000

_calls = sa.table(
    "calls",
    sa.column("id"),
    sa.column("created_at", sa.DateTime(timezone=True)),
    sa.column("result", sa.JSON),
)
_turns = sa.table(
    "turns",
    *map(sa.column, ("call_id", "position", "text", "bot")),
    sa.column("outcome", sa.JSON),
)
_actions = sa.table("actions", *map(sa.column, ("call_id", "position", "kind", "field")))


def upgrade() -> None:
    connection = op.get_bind()
    if connection.dialect.name == "mysql":
        # It keeps the tables of a migration that was cut short.
        op.execute(f"DROP TABLE IF EXISTS {', '.join(_TABLES)}")
    reviews, quality = _create_tables()
    if connection.dialect.name == "mysql":
        for name in _TABLES:
            mysql.make_exact(connection, name)
    op.create_index(
        "ix_review_calls_queue",
        "review_calls",
        ["queue", "began_at", "call_id", "verdict", "agent"],
    )
    op.create_index("ix_review_calls_lot", "review_calls", ["lot", "began_at", "agent"])
    sums: dict[tuple[date, str], Counter[str]] = defaultdict(Counter)
    for entries in _entries(connection):
        connection.execute(reviews.insert(), entries)
        for entry in entries:
            day = entry["began_at"].astimezone(_BEIJING).date()
            sums[day, entry["agent"]].update(_counts(entry))
    for (day, agent), counts in sums.items():
        row = {"day": day, "agent": agent} | {name: counts[name] for name in _COUNTS}
        connection.execute(quality.insert(), row)


def _create_tables() -> tuple[sa.Table, sa.Table]:
    reviews = op.create_table(
        "review_calls",
        sa.Column("call_id", sa.String(128), primary_key=True),
        sa.Column("began_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("queue", sa.String(16), nullable=False),
        sa.Column("verdict", sa.String(16), nullable=False),
        sa.Column("agent", sa.String(128), nullable=False),
        sa.Column("heard_at", sa.DateTime(timezone=True)),
        sa.Column("judged", sa.String(16), nullable=False),
        sa.Column("checked", sa.Boolean, nullable=False),
        sa.Column("handed_over", sa.Boolean, nullable=False),
        sa.Column("corrected", sa.JSON, nullable=False),
        sa.Column("sample", sa.String(16)),
        sa.Column("lot", sa.Integer),
        sa.Column("facts", sa.Text, nullable=False),
        sa.Column("said", sa.Text, nullable=False),
    )
    op.create_table(
        "review_claims",
        sa.Column("call_id", sa.String(128), primary_key=True),
        sa.Column("desk", sa.String(128), nullable=False),
        sa.Column("holder", sa.String(128), nullable=False),
        sa.Column("until", sa.DateTime(timezone=True), nullable=False),
    )
    quality = op.create_table(
        "review_counts",
        sa.Column("day", sa.Date, primary_key=True),
        sa.Column("agent", sa.String(128), primary_key=True),
        *(sa.Column(name, sa.Integer, nullable=False) for name in _COUNTS),
    )
    return reviews, quality


def _entries(connection: sa.engine.Connection) -> Iterator[list[Json]]:
    first = _calls.select().order_by(_calls.c.id).limit(_BATCH)
    batch = connection.execute(first).all()
    while batch:
        call_ids = [call.id for call in batch]
        turns, actions = (_by_call(connection, table, call_ids) for table in (_turns, _actions))
        yield [_entry(call, turns[call.id], actions[call.id]) for call in batch]
        batch = connection.execute(first.where(_calls.c.id > call_ids[-1])).all()


def _by_call(connection: sa.engine.Connection, table: Any, ids: list[str]) -> dict[str, list[Any]]:
    rows = defaultdict(list)
    theirs = table.select().where(table.c.call_id.in_(ids)).order_by(table.c.position)
    for row in connection.execute(theirs):
        rows[row.call_id].append(row)
    return rows


def _entry(call: Any, turns: list[Any], actions: list[Any]) -> Json:
    result, time = call.result, call.created_at
    checks = [a for a in actions if a.kind == "confirm" or a.field in _FIELDS]
    # An action kept no result, but the turn before it did.
    outcomes = [{"verdict": "none", "address": {}}, *(turn.outcome for turn in turns)]
    judged = outcomes[checks[0].position] if checks else result
    held = {a.field: outcomes[a.position]["address"].get(a.field) for a in reversed(checks)}
    queue = "doubted" if result["verdict"] in ("confirm", "incomplete") else result["verdict"]
    is_sure = queue == "accept" or any(action.kind == "confirm" for action in actions)
    is_settled = result["status"] == "cancelled" or (result["status"] == "confirmed" and is_sure)
    can_be_drawn = judged["verdict"] == "accept" and result["status"] != "cancelled"
    lot = int.from_bytes(hashlib.sha256(call.id.encode()).digest()[:4], "big") >> 1
    facts = [call.id, *(result[key] for key in ("formatted", "name", "phone", "note"))]
    return {
        "call_id": call.id,
        "began_at": time.replace(tzinfo=time.tzinfo or timezone.utc),
        "queue": "settled" if is_settled else queue,
        "verdict": result["verdict"],
        "agent": "机器人" if any(turn.bot for turn in turns) else "",
        "judged": judged["verdict"],
        "checked": bool(checks),
        "handed_over": any(each.get("status") == "handed_over" for each in outcomes),
        "corrected": {key: was for key, was in held.items() if was != result["address"].get(key)},
        "lot": lot if can_be_drawn else None,
        "facts": _searchable("\n".join(filter(None, [*facts, *result["meta"].values()]))),
        "said": _searchable("".join(f"{turn.text}\n" for turn in turns if not turn.bot)),
    }


def _searchable(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()[:_SEARCHED]


def _counts(entry: Json) -> list[str]:
    counts = ["calls", f"verdict_{entry['judged']}", *["handed_over"] * entry["handed_over"]]
    if entry["judged"] == "accept" and entry["checked"]:
        counts += ["checked", "changed"] if entry["corrected"] else ["checked"]
        counts += [f"changed_{field}" for field in entry["corrected"]]
    return counts
