import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from menpai_db.database import StorageError, default_url, open_database, transaction
from menpai_db.tables import metadata


def test_the_migrations_make_exactly_the_tables(db_url):
    open_database(db_url).dispose()
    with transaction(open_database(db_url)) as connection:
        ours = {"include_name": lambda name, *_: name != "sqlite_sequence"}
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
        ("sqlite:///{}/missing/calls.db", "unable to open"),
        ("sqlite:///{}/notes.txt", "not a database"),
    ],
)
def test_a_database_that_cannot_be_opened(tmp_path, url, cause):
    (tmp_path / "notes.txt").write_text("notes " * 100)
    with pytest.raises(StorageError, match=cause):
        open_database(url.format(tmp_path))
    assert (tmp_path / "notes.txt").read_text() == "notes " * 100
