"""What is particular to MySQL. The other tests here run on it too."""

from contextlib import closing

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import create_engine
from sqlalchemy.pool import NullPool

from menpai_db import database
from menpai_db import mysql as backend
from menpai_db.database import StorageError, open_database, transaction
from menpai_db.service import CallService
from tests.running import CALL, rows

pytestmark = pytest.mark.parametrize("db_url", ["mysql"], indirect=True)

COLUMNS = """SELECT data_type, collation_name, datetime_precision FROM information_schema.columns
    WHERE table_schema = DATABASE() AND table_name <> 'alembic_version'"""


def at_revision(url, revision, *statements):
    config = Config()
    config.set_main_option("script_location", "menpai_db:migrations")
    with create_engine(url, future=True, poolclass=NullPool).begin() as connection:
        config.attributes["connection"] = connection
        command.upgrade(config, revision)
        for statement in statements:
            connection.exec_driver_sql(statement)


def test_every_column_is_exact_whatever_the_servers_defaults(service, db_url):
    kinds, collations, precisions = (set(each) for each in zip(*rows(db_url, COLUMNS), strict=True))
    assert kinds == {"varchar", "longtext", "date", "datetime", "int", "tinyint", "bigint"}
    assert collations - {None} in ({"utf8mb4_0900_bin"}, {"utf8mb4_nopad_bin"})
    assert precisions == {None, 6}


@pytest.mark.parametrize("scheme", ["mysql", "mariadb"])
def test_a_url_as_people_write_it(db_url, scheme):
    with closing(CallService(f"{db_url.replace('mysql+pymysql', scheme)}?charset=utf8")) as service:
        service.hear("c", "1", "𠮷祥路", "caller")
    assert rows(db_url, "SELECT text FROM turns") == [("𠮷祥路",)]


def test_calls_that_the_old_collation_joined_keep_their_turns(db_url):
    at_revision(
        db_url,
        "3",
        "INSERT INTO calls (id, status, verdict, result, state, version, created_at, updated_at) "
        "VALUES ('aB3x', 'open', 'incomplete', '{}', '[]', 2, NOW(), NOW())",
        "INSERT INTO turns (call_id, position, text, entities, outcome, created_at) VALUES "
        "('aB3x', 0, 'one', '[]', '{}', NOW()), ('ab3X', 1, 'two', '[]', '{}', NOW())",
    )
    at_revision(db_url, "4")
    assert rows(db_url, "SELECT call_id, text FROM turns") == [("aB3x", "one"), ("aB3x", "two")]


@pytest.mark.parametrize("revision", ["1", "2", "3", "6"])
def test_a_migration_that_was_cut_short_is_finished(db_url, revision):
    unstamp = f"UPDATE alembic_version SET version_num = '{revision}'"
    at_revision(db_url, str(int(revision) + 1), unstamp)
    with closing(CallService(db_url)) as service:
        assert service.converse("c", "1", CALL[0]) == service.result("c")


def test_a_server_with_no_exact_collation_is_refused_untouched(db_url, monkeypatch):
    monkeypatch.setattr(backend, "exact_collation", lambda _: None)
    with pytest.raises(StorageError, match=r"needs MySQL 8\.0\.17"):
        open_database(db_url)
    assert rows(db_url, "SHOW TABLES") == []


def test_a_connection_that_the_server_has_dropped_fails_no_turn(service, db_url, mysql):
    service.converse("c", "1", CALL[0])
    name = db_url.rpartition("/")[2]
    connections = f"SELECT id FROM information_schema.processlist WHERE db = '{name}'"
    for (held,) in mysql.execute(connections):
        mysql.execute(f"KILL {held}")
    assert len(service.converse("c", "2", CALL[1])["turns"]) == 4


def test_a_lock_and_a_silent_server_are_waited_for_only_so_long(db_url, monkeypatch):
    monkeypatch.setattr(database, "PATIENCE_SECONDS", 1)
    monkeypatch.setitem(database._PROMPT_ANSWERS, "read_timeout", 3)
    with closing(CallService(db_url)) as service:
        service.converse("c", "1", CALL[0])
        with transaction(open_database(db_url)) as other:
            other.exec_driver_sql("UPDATE calls SET status = 'open'")
            with pytest.raises(StorageError, match="Lock wait timeout"):
                service.converse("c", "2", CALL[1])
    with pytest.raises(StorageError, match="timed out"), transaction(open_database(db_url)) as slow:
        slow.exec_driver_sql("SELECT SLEEP(6)")
