import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from menpai_db.database import StorageError, default_url, open_database, transaction
from menpai_db.tables import metadata
from tests.running import free_port


def test_the_migrations_make_exactly_the_tables(db_url):
    open_database(db_url).dispose()
    with transaction(open_database(db_url)) as connection:
        ours = {"include_name": lambda name, *_: name != "sqlite_sequence"}
        # MySQL has types of its own, which test_mysql.py holds.
        ours["compare_type"] = connection.dialect.name != "mysql"
        assert compare_metadata(MigrationContext.configure(connection, opts=ours), metadata) == []


def test_the_default_is_a_private_file_in_the_data_folder(tmp_path, monkeypatch):
    monkeypatch.delenv("MENPAI_DB", raising=False)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    assert default_url() == f"sqlite:///{tmp_path}/menpai/menpai.db"
    assert (tmp_path / "menpai").stat().st_mode & 0o077 == 0


def test_a_newer_database_is_refused(db_url):
    with transaction(open_database(db_url)) as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '999'")
    with pytest.raises(StorageError, match="newer menpai"):
        open_database(db_url)


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("calls.db", "SQLAlchemy URL"),
        ("mssql+pyodbc://menpai@127.0.0.1/calls", "does not support mssql"),
        ("oracle://menpai@127.0.0.1/calls", "does not support oracle"),
        ("mysql+mysqldb://menpai@127.0.0.1/calls", "does not support mysql.mysqldb"),
        ("mysql://menpai@127.0.0.1", "name one"),
        ("sqlite://", "must be a file"),
        ("sqlite:///{}/missing/calls.db", "unable to open"),
        ("sqlite:///{}/notes.txt", "not a database"),
    ],
)
def test_a_database_that_cannot_be_opened(tmp_path, url, cause):
    (tmp_path / "notes.txt").write_text("notes " * 100)
    with pytest.raises(StorageError, match=cause):
        open_database(url.format(tmp_path))
    assert (tmp_path / "notes.txt").read_text() == "notes " * 100


@pytest.mark.parametrize("kind", ["postgresql", "mysql", "mariadb"])
def test_a_database_that_is_down_is_named_without_its_password(kind):
    with pytest.raises(StorageError, match="refused") as raised:
        open_database(f"{kind}://menpai:hunter2@127.0.0.1:{free_port()}/calls")
    assert "hunter2" not in str(raised.value)


def test_processes_that_start_at_once_migrate_once(db_url):
    program = "from menpai_db.service import CallService; CallService()"
    start = partial(subprocess.run, [sys.executable, "-c", program], capture_output=True, text=True)
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda _: start(), range(3)))
    assert [(run.returncode, run.stderr) for run in runs] == [(0, "")] * 3


def test_reading_cannot_write(db_url):
    open_database(db_url).dispose()
    refused = pytest.raises(StorageError, match=r"(?i)read.?only")
    with refused, transaction(open_database(db_url, "read")) as connection:
        connection.exec_driver_sql("DELETE FROM calls")
