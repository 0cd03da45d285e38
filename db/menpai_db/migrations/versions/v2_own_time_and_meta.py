"""A call's own time, what it was worked out with, and `meta` in every stored result."""

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"

_LAST_KEY = ',"meta":{}}'


def upgrade() -> None:
    op.add_column("calls", sa.Column("began_at", sa.DateTime(timezone=True)))
    op.add_column("calls", sa.Column("worked_with", sa.String(64)))
    for table, column in ("calls", "result"), ("turns", "outcome"):
        # As text, since PostgreSQL's own JSON operators would sort an address's keys.
        stored = f"CAST({column} AS TEXT)"
        longer = f"substr({stored}, 1, length({stored}) - 1) || :last_key"
        value = longer if op.get_bind().dialect.name == "sqlite" else f"CAST({longer} AS JSON)"
        op.execute(sa.text(f"UPDATE {table} SET {column} = {value}").bindparams(last_key=_LAST_KEY))
