import pytest
from hypothesis import settings

from menpai import language
from menpai.configuration import configuration
from menpai.gazetteer.listed import shelf
from menpai_db.archive import Archive
from tests.running import Server
from tests.services import Mysql, Postgres

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture
def configure(tmp_path, monkeypatch):
    """Gives a function that writes the settings, and the files that they name."""

    def forget():
        for function in configuration, language.lines, shelf:
            function.cache_clear()

    def write(settings, **files):
        for name, text in {"menpai": settings, **files}.items():
            suffix = "csv" if name.endswith("places") else "yaml"
            (tmp_path / f"{name}.{suffix}").write_text(text, "utf-8")
        monkeypatch.setenv("MENPAI_CONFIG", str(tmp_path / "menpai.yaml"))
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
        forget()

    yield write
    forget()


@pytest.fixture
def db_url(tmp_path, monkeypatch):
    url = f"sqlite:///{tmp_path / 'calls.db'}"
    monkeypatch.setenv("MENPAI_DB", url)
    return url


@pytest.fixture
def service(db_url):
    service = Archive(db_url)
    yield service
    service.close()


@pytest.fixture(scope="session")
def bot_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(scope="session")
def server(tmp_path_factory, bot_cache):
    """A real `menpai serve`, on a free port of loopback, with a database of its own."""
    with Server(tmp_path_factory.mktemp("server"), bot_cache) as running:
        running.start()
        yield running


@pytest.fixture(scope="session")
def postgres():
    running = Postgres()
    try:
        running.start()
        yield running
    finally:
        running.remove()


@pytest.fixture(scope="session")
def mysql():
    running = Mysql()
    try:
        running.start()
        yield running
    finally:
        running.remove()
