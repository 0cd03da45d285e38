"""What more than one migration does."""

import sqlalchemy as sa
from alembic import op


def add_column(table: str, column: sa.Column) -> None:
    """MySQL commits this at once, so a migration that was cut short may have done it already."""
    if column.name not in {each["name"] for each in sa.inspect(op.get_bind()).get_columns(table)}:
        op.add_column(table, column)


def add_index(name: str, table: str, columns: list[str]) -> None:
    if name not in {each["name"] for each in sa.inspect(op.get_bind()).get_indexes(table)}:
        op.create_index(name, table, columns)
