"""A call's own time, what it was worked out with, and `meta` in every stored result."""

from typing import Any

import sqlalchemy as sa
from alembic import op

from menpai_db import mysql
from menpai_db.migrations.steps import add_column

revision = "2"
down_revision = "1"

_RESULTS = {"calls": "result", "turns": "outcome"}
_LAST_KEY = ',"meta":{}}'
_ORDER = (
    "province city district devzone town community village_group road roadno subroad subroadno "
    "intersection poi subpoi houseno cellno floorno roomno name phone note"
)
_RANKS = {key: rank for rank, key in enumerate(_ORDER.split())}
_CALLS_AT_ONCE = 200


def upgrade() -> None:
    add_column("calls", sa.Column("began_at", sa.DateTime(timezone=True)))
    add_column("calls", sa.Column("worked_with", sa.String(64)))
    if op.get_bind().dialect.name == "mysql":
        _rewrite_on_mysql(op.get_bind())
        return
    for table, column in _RESULTS.items():
        # As text, since PostgreSQL's own JSON operators would sort an address's keys.
        stored = f"CAST({column} AS TEXT)"
        longer = f"substr({stored}, 1, length({stored}) - 1) || :last_key"
        value = longer if op.get_bind().dialect.name == "sqlite" else f"CAST({longer} AS JSON)"
        op.execute(sa.text(f"UPDATE {table} SET {column} = {value}").bindparams(last_key=_LAST_KEY))


def _rewrite_on_mysql(connection: sa.engine.Connection) -> None:
    """Its JSON type has sorted each address's keys, and the next migration goes by their order."""
    for name in _RESULTS:
        mysql.mend_types(connection, name)
    for name, column in _RESULTS.items():
        keys = list(map(sa.column, ["id"] if name == "calls" else ["call_id", "position"]))
        table = sa.table(name, *keys, sa.column(column, sa.JSON))
        call_ids = connection.scalars(sa.select(keys[0]).distinct()).all()
        for start in range(0, len(call_ids), _CALLS_AT_ONCE):
            batch = table.select().where(keys[0].in_(call_ids[start : start + _CALLS_AT_ONCE]))
            for *values, result in connection.execute(batch).all():
                its_own = (key == value for key, value in zip(keys, values, strict=True))
                connection.execute(table.update().where(*its_own), {column: _in_order(result)})


def _in_order(result: dict[str, Any]) -> dict[str, Any]:
    ordered = {
        key: dict(sorted(result[key].items(), key=lambda item: _RANKS.get(item[0], len(_RANKS))))
        for key in ("address", "fields")
    }
    return {**result, **ordered, "meta": {}}
