import pytest


@pytest.fixture(params=["sqlite", "postgresql"])
def db_url(request, db_url, monkeypatch):
    """Each test here runs on both databases."""
    if request.param == "postgresql":
        db_url = request.getfixturevalue("postgres").new_database()
        monkeypatch.setenv("MENPAI_DB", db_url)
    return db_url
