import pytest
from hypothesis import settings

from menpai_db.service import CallService
from tests.running import Server

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture
def db_url(tmp_path, monkeypatch):
    url = f"sqlite:///{tmp_path / 'calls.db'}"
    monkeypatch.setenv("MENPAI_DB", url)
    return url


@pytest.fixture
def service(db_url):
    service = CallService(db_url)
    yield service
    service.close()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """A real `menpai serve`, on a free port of loopback, with a cache and a database of its own."""
    running = Server(tmp_path_factory.mktemp("server"))
    running.start()
    yield running
    running.stop()
