"""What agents' edits teach the list of places. Earlier edits teach through `places learn --db`."""

import sqlalchemy as sa
from alembic import op

from menpai_db import mysql
from menpai_db.migrations.steps import add_index

revision = "8"
down_revision = "7"


def upgrade() -> None:
    connection, metadata = op.get_bind(), sa.MetaData()
    sa.Table(
        "lessons",
        metadata,
        sa.Column("call_id", sa.String(128), primary_key=True),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("places", sa.JSON, nullable=False),
    )
    sa.Table(
        "lesson_clock",
        metadata,
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("erased", sa.Integer, nullable=False),
    )
    # MySQL commits each step, so a migration that was cut short may have done some.
    metadata.create_all(connection, checkfirst=True)
    add_index("ix_lessons_revision", "lessons", ["revision"])
    for table in metadata.tables if connection.dialect.name == "mysql" else ():
        mysql.make_exact(connection, table)
