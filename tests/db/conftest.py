import pytest


@pytest.fixture(params=["sqlite", "postgresql", "mysql"])
def db_url(request, db_url, monkeypatch):
    """Each test here runs on every database."""
    if request.param == "postgresql":
        db_url = request.getfixturevalue("postgres").new_database()
    elif request.param == "mysql":
        db_url = request.getfixturevalue("mysql").new_database()
    monkeypatch.setenv("MENPAI_DB", db_url)
    return db_url
