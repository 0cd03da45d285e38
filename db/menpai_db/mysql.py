"""What MySQL and MariaDB need before they keep calls as exactly as the other databases do."""

from typing import Any

from sqlalchemy import bindparam, inspect, text
from sqlalchemy.engine import Connection

DEADLOCK = 1213
OLDEST = "MySQL 8.0.17 or MariaDB 10.2"

# MySQL's, and MariaDB's. The usual ones take aB3x for ab3X, and utf8mb4_bin ignores a last space.
_EXACT = ("utf8mb4_0900_bin", "utf8mb4_nopad_bin")
_COLLATIONS = text(
    "SELECT collation_name FROM information_schema.collations WHERE collation_name IN :names "
    "ORDER BY collation_name"
).bindparams(bindparam("names", _EXACT, expanding=True))
# TEXT ends at 64 KB, JSON sorts an address's keys, and DATETIME rounds to a second.
_BETTER_TYPES = {"TEXT": "LONGTEXT", "JSON": "LONGTEXT", "DATETIME": "DATETIME(6)"}


def set_up(connection: Any, patience: int, reading: bool) -> None:
    """A server's own settings may cut long text short, or make tables with no transactions."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SET SESSION sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION', "
            "default_storage_engine = InnoDB, "
            f"innodb_lock_wait_timeout = {patience}, lock_wait_timeout = {patience}"
        )
        if reading:
            cursor.execute("SET SESSION TRANSACTION READ ONLY")


def exact_collation(connection: Connection) -> str | None:
    return connection.scalar(_COLLATIONS)


def hold_migration_lock(connection: Connection, seconds: int) -> bool:
    """It lasts until the connection closes, since each change of a table commits."""
    name = "LEFT(CONCAT('menpai ', DATABASE()), 64)"
    return bool(connection.exec_driver_sql(f"SELECT GET_LOCK({name}, {seconds})").scalar())


def mend_types(connection: Connection, table: str) -> None:
    """Give each column of the table a type that keeps its values as they are."""
    collation = f"CHARACTER SET utf8mb4 COLLATE {exact_collation(connection)}"
    changes = [
        f"MODIFY `{column['name']}` {better} {collation * (better == 'LONGTEXT')} "
        + ("NULL" if column["nullable"] else "NOT NULL")
        for column in inspect(connection).get_columns(table)
        if (better := _BETTER_TYPES.get(type(column["type"]).__name__))
    ]
    if changes:
        connection.exec_driver_sql(f"ALTER TABLE {table} {', '.join(changes)}")


def make_exact(connection: Connection, table: str) -> None:
    """A migration does this to each table that it adds or widens, with no foreign key in place."""
    mend_types(connection, table)
    collation = exact_collation(connection)
    connection.exec_driver_sql(
        f"ALTER TABLE {table} ENGINE = InnoDB, CONVERT TO CHARACTER SET utf8mb4 COLLATE {collation}"
    )
