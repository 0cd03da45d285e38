"""Opening the database, and bringing its tables up to date."""

import os
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Literal
from urllib.parse import unquote, urlsplit

import msgspec
import platformdirs
from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from alembic.util import CommandError
from sqlalchemy import create_engine, event, exc, inspect
from sqlalchemy.engine import URL, Connection, Engine, make_url
from sqlalchemy.pool import QueuePool

from address_models.replacing import OWNER_ONLY
from menpai_db import mysql

# Only `create` makes a database, and `read` writes nothing, so it does not migrate one either.
Access = Literal["create", "change", "read"]

URL_SETTING = "MENPAI_DB"
CONNECTIONS = 8
# The longest wait for a connection or a lock.
PATIENCE_SECONDS = 5

_DEADLOCK = "40P01"
# Any number will do, so long as every menpai uses the same.
_MIGRATION_LOCK = 0x6D656E706169
_MIGRATION_SECONDS = 3600
_TABLES = {"alembic_version", "calls", "turns", "actions", "addresses"}
_NOT_OURS = "it was made by a newer menpai or by another program"
# SQLAlchemy 2.1 would choose another driver for PostgreSQL than 1.4 does.
_DRIVERS = {
    "postgresql": "postgresql+psycopg2",
    **dict.fromkeys(("mysql", "mariadb", "mariadb+pymysql"), "mysql+pymysql"),
}
_DRIVER_OPTIONS: dict[str, dict[str, Any]] = {
    "sqlite": {"check_same_thread": False, "timeout": PATIENCE_SECONDS},
    # Without these, a host that has vanished holds a thread for a quarter of an hour.
    "postgresql": {
        "connect_timeout": PATIENCE_SECONDS,
        "tcp_user_timeout": PATIENCE_SECONDS * 1000,
        "keepalives_idle": PATIENCE_SECONDS,
        "keepalives_interval": 1,
    },
    "mysql": {"connect_timeout": PATIENCE_SECONDS},
}
# MySQL's driver can only notice a host that has vanished by a limit on every answer.
_PROMPT_ANSWERS = {"read_timeout": 3 * PATIENCE_SECONDS, "write_timeout": 3 * PATIENCE_SECONDS}


class StorageError(RuntimeError):
    """The database can't be opened, read or written. The request can be made again."""


class StaleWriteError(StorageError):
    """Another writer came first, so the request has to be worked out again."""


class WriteQueue:
    """SQLite has one writer, and the others poll for its lock. Threads wait here instead."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._writers = threading.Semaphore(1 if engine.name == "sqlite" else CONNECTIONS)

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        if not self._writers.acquire(timeout=PATIENCE_SECONDS):
            raise StorageError(f"database {self._engine.url!r}: it is locked")
        try:
            with transaction(self._engine) as connection:
                yield connection
        finally:
            self._writers.release()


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


def open_database(url: str, access: Access = "create") -> Engine:
    config = Config()
    config.set_main_option("script_location", "menpai_db:migrations")
    if access != "create":
        engine = _engine(url, reading=True)
        try:
            _check_ours(engine, config)
        finally:
            engine.dispose()
        if access == "read":
            return engine
    # Erasing and migrating may take long over one statement, and calls never do.
    engine = _engine(url, reading=False, promptly=access == "create")
    if engine.name != "mysql":
        _migrate(engine, config)
        return engine
    with transaction(engine) as connection:
        if not mysql.exact_collation(connection):
            cause = f"it can't tell all ids apart; menpai needs {mysql.OLDEST}, or later"
            raise StorageError(f"database {engine.url!r}: {cause}")
    patient = _engine(url, reading=False)
    try:
        _migrate(patient, config)
    finally:
        patient.dispose()
    return engine


def _migrate(engine: Engine, config: Config) -> None:
    with transaction(engine) as connection:
        # Two processes may start at once.
        if engine.name == "sqlite":
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        elif engine.name == "postgresql":
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")
        elif not mysql.hold_migration_lock(connection, _MIGRATION_SECONDS):
            raise StorageError(f"database {engine.url!r}: another menpai is still migrating it")
        config.attributes["connection"] = connection
        try:
            command.upgrade(config, "head")
        except CommandError as error:
            raise StorageError(f"database {engine.url!r}: {_NOT_OURS} ({error})") from error


def _check_ours(engine: Engine, config: Config) -> None:
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    with transaction(engine) as connection:
        if not set(inspect(connection).get_table_names()) >= _TABLES:
            raise StorageError(f"database {engine.url!r}: it is empty, or another program's")
        revision = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
        if revision not in known:
            raise StorageError(f"database {engine.url!r}: {_NOT_OURS}")


@contextmanager
def transaction(engine: Engine) -> Iterator[Connection]:
    try:
        with engine.begin() as connection:
            yield connection
    except exc.DBAPIError as error:
        lost_race = isinstance(error, exc.IntegrityError)
        lost_race |= getattr(error.orig, "pgcode", None) == _DEADLOCK
        lost_race |= error.orig.args[:1] == (mysql.DEADLOCK,)
        # PostgreSQL quotes the row after the first line, and MySQL an id. A URL hides its password.
        cause = re.sub("entry .* for key", "entry for key", str(error.orig).partition("\n")[0])
        kind = StaleWriteError if lost_race else StorageError
        raise kind(f"database {engine.url!r}: {cause}") from None
    except exc.TimeoutError:
        raise StorageError(f"database {engine.url!r}: every connection is busy") from None


def _supported(url: URL) -> URL:
    url = url.set(drivername=_DRIVERS.get(url.drivername, url.drivername))
    if url.get_backend_name() in ("sqlite", "postgresql"):
        return url
    if url.drivername != "mysql+pymysql":
        raise StorageError(
            f"menpai does not support {url.drivername}; the database's URL must begin with "
            "sqlite://, postgresql:// or mysql://"
        )
    if not url.database:
        raise StorageError(f"database {url!r}: name one, as in mysql://USER@HOST/menpai")
    # The ?charset=utf8 that many URLs carry has no room for 𠮷.
    return url.update_query_dict({"charset": "utf8mb4"})


def _engine(url: str, reading: bool, promptly: bool = False) -> Engine:
    try:
        parts = _supported(make_url(url))
        backend = parts.get_backend_name()
        options, pooling = _DRIVER_OPTIONS[backend], {}
        if backend == "mysql":
            options = options | _PROMPT_ANSWERS if promptly else options
            # It hangs up on an idle connection, and its usual isolation hides others' commits.
            pooling = {"pool_pre_ping": True, "isolation_level": "READ COMMITTED"}
        engine = create_engine(
            parts,
            future=True,
            hide_parameters=True,
            json_serializer=lambda value: msgspec.json.encode(value).decode(),
            json_deserializer=msgspec.json.decode,
            # SQLAlchemy 1.4 would open an SQLite file anew for each request.
            poolclass=QueuePool,
            pool_size=CONNECTIONS,
            pool_timeout=PATIENCE_SECONDS,
            connect_args={key: value for key, value in options.items() if key not in parts.query},
            **pooling,
        )
    except (exc.ArgumentError, ValueError) as error:
        example = "sqlite:///calls.db"
        raise StorageError(f"the database must be a SQLAlchemy URL, such as {example}") from error
    except ImportError as error:
        raise StorageError(f"the database needs a driver that is missing: {error.name}") from error
    if backend == "sqlite":
        if parts.database in (None, "", ":memory:"):
            raise StorageError("an SQLite database must be a file, such as sqlite:///calls.db")
        if reading:
            _read_sqlite(engine, _file_of(parts))
        else:
            # SQLite gives its log the same permissions, and itself reports a file it can't make.
            with suppress(OSError):
                _file_of(parts).touch(OWNER_ONLY, exist_ok=False)
            event.listen(engine, "connect", _set_up_sqlite)
    elif backend == "postgresql":
        event.listen(engine, "connect", _set_up_postgresql)
    else:
        event.listen(engine, "connect", lambda new, _: mysql.set_up(new, PATIENCE_SECONDS, reading))
    return engine.execution_options(postgresql_readonly=True) if reading else engine


def _file_of(url: URL) -> Path:
    return Path(unquote(urlsplit(url.database).path) if "uri" in url.query else url.database)


def _read_sqlite(engine: Engine, file: Path) -> None:
    if not file.exists():
        raise StorageError(f"there is no database at {file}")
    file = file.resolve()
    # SQLite keeps a log beside the file even to read it, and only a writer clears that away.
    if os.access(file, os.W_OK) and os.access(file.parent, os.W_OK):
        mode = "mode=rw"
    else:
        mode = "mode=ro" if Path(f"{file}-wal").exists() else "immutable=1"

    @event.listens_for(engine, "do_connect")
    def connect(dialect: Any, _record: object, _name: object, options: dict[str, Any]) -> Any:
        connection = dialect.connect(f"{file.as_uri()}?{mode}", **options | {"uri": True})
        connection.execute("PRAGMA query_only = ON")
        return connection


def _set_up_sqlite(connection: Any, _record: object) -> None:
    connection.execute("PRAGMA foreign_keys = ON")
    # With a write-ahead log, a report that reads the file holds up no call.
    connection.execute("PRAGMA journal_mode = WAL")
    # An answered turn outlives a power cut, and deleted text is overwritten.
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA secure_delete = ON")


def _set_up_postgresql(connection: Any, _record: object) -> None:
    with connection.cursor() as cursor:
        cursor.execute(f"SET lock_timeout = '{PATIENCE_SECONDS}s'")
    connection.commit()
