"""On MySQL, ids become exact, text utf8mb4 and of any length, and times finer than a second.

Each step commits by itself there, so each can be done twice.
"""

import sqlalchemy as sa
from alembic import op

from menpai_db import mysql

revision = "4"
down_revision = "3"


def upgrade() -> None:
    connection = op.get_bind()
    if connection.dialect.name != "mysql":
        return
    for table in "turns", "actions":
        for key in sa.inspect(connection).get_foreign_keys(table):
            op.drop_constraint(key["name"], table, type_="foreignkey")
    # Calls whose ids differed only in case were stored as one. It keeps all of its rows.
    if not _is_exact("calls"):
        for table in "turns", "actions":
            op.execute(f"UPDATE {table} JOIN calls ON call_id = calls.id SET call_id = calls.id")
    for table in "calls", "turns", "actions", "addresses":
        mysql.make_exact(connection, table)
    for table in "turns", "actions":
        op.create_foreign_key(f"fk_{table}_call", table, "calls", ["call_id"], ["id"])


def _is_exact(table: str) -> bool:
    options = sa.inspect(op.get_bind()).get_table_options(table)
    return options.get("mysql_collate") == mysql.exact_collation(op.get_bind())
