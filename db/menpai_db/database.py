"""Opening the database, and bringing its tables up to date."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import msgspec
import platformdirs
from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import create_engine, event
from sqlalchemy.engine import Connection, Engine
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError
from sqlalchemy.pool import QueuePool

URL_SETTING = "MENPAI_DB"


class StorageError(RuntimeError):
    """The database can't be opened, read or written. Nothing of the failed request was kept."""


class StaleWriteError(StorageError):
    """Another writer came first, so the request has to be worked out again."""


def default_url() -> str:
    if url := os.environ.get(URL_SETTING):
        return url
    folder = platformdirs.user_data_path("menpai", appauthor=False)
    try:
        # It will hold people's home addresses.
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise StorageError(f"{folder}: {error.strerror}; set {URL_SETTING}") from error
    return f"sqlite:///{folder / 'menpai.db'}"


def open_database(url: str) -> Engine:
    engine = _engine(url)
    config = Config()
    config.set_main_option("script_location", "menpai_db:migrations")
    with transaction(engine) as connection:
        if engine.name == "sqlite":
            # The driver begins no transaction for DDL, and two processes may start at once.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        config.attributes["connection"] = connection
        try:
            command.upgrade(config, "head")
        except CommandError as error:
            cause = f"it was made by a newer menpai or by another program ({error})"
            raise StorageError(f"database {engine.url!r}: {cause}") from error
    return engine


@contextmanager
def transaction(engine: Engine) -> Iterator[Connection]:
    try:
        with engine.begin() as connection:
            yield connection
    except DBAPIError as error:
        kind = StaleWriteError if isinstance(error, IntegrityError) else StorageError
        # A URL's repr hides its password.
        raise kind(f"database {engine.url!r}: {error.orig}") from error


def _engine(url: str) -> Engine:
    try:
        engine = create_engine(
            url,
            future=True,
            hide_parameters=True,
            json_serializer=lambda value: msgspec.json.encode(value).decode(),
            # SQLAlchemy 1.4 would open an SQLite file anew for each request.
            poolclass=QueuePool,
            connect_args={"check_same_thread": False} if url.startswith("sqlite") else {},
        )
    except (ArgumentError, ValueError) as error:
        example = "sqlite:///calls.db"
        raise StorageError(f"the database must be a SQLAlchemy URL, such as {example}") from error
    except ImportError as error:
        raise StorageError(f"the database needs a driver that is missing: {error.name}") from error
    if engine.name == "sqlite":
        event.listen(engine, "connect", _set_up_sqlite)
    return engine


def _set_up_sqlite(connection: Any, _record: object) -> None:
    connection.execute("PRAGMA foreign_keys = ON")
    # With a write-ahead log, a report that reads the file holds up no call.
    connection.execute("PRAGMA journal_mode = WAL")
