"""Events that wait for the webhook's receiver."""

import sqlalchemy as sa
from alembic import op

from menpai_db import mysql

revision = "6"
down_revision = "5"


def upgrade() -> None:
    connection = op.get_bind()
    outbox = sa.Table(
        "outbox",
        sa.MetaData(),
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("call_id", sa.String(128), nullable=False),
        sa.Column("message_id", sa.String(64), nullable=False),
        sa.Column("body", sa.Text, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("due_at", sa.DateTime(timezone=True)),
        sa.Column("tries", sa.Integer, nullable=False),
        sa.Column("failure", sa.String(64)),
        sa.Index("ix_outbox_call", "call_id", "id"),
        sa.Index("ix_outbox_due", "due_at", "id"),
        sqlite_autoincrement=True,
    )
    # MySQL commits each step, so a migration that was cut short may have made any of these.
    for part in outbox, *outbox.indexes:
        part.create(connection, checkfirst=True)
    if connection.dialect.name == "mysql":
        mysql.make_exact(connection, "outbox")
