from datetime import datetime, timedelta, timezone

import pytest

from menpai_db import listing
from menpai_db.database import open_database, transaction
from menpai_db.tables import calls
from tests.running import ADDRESS, replay

NEW_YEAR = datetime(2025, 1, 1, tzinfo=timezone.utc)
BEIJING = timezone(timedelta(hours=8))
# Three begin at the same moment, so that a batch ends among them.
HOURS = {"e": 0, "a": 1, "b": 1, "c": 1, "d": 2}


@pytest.fixture
def listed(service, db_url, monkeypatch):
    monkeypatch.setattr(listing, "BATCH", 2)
    for call_id in HOURS:
        replay(service, call_id, [("caller", ADDRESS if call_id in "ad" else "你好")])
    service.confirm("d", "ok")
    with transaction(open_database(db_url)) as connection:
        for call_id, hours in HOURS.items():
            began = NEW_YEAR + timedelta(hours=hours)
            connection.execute(calls.update().where(calls.c.id == call_id), {"created_at": began})
    return lambda **filters: "".join(call.call_id for call in service.results(**filters))


def test_calls_come_oldest_first_with_their_results_in_utc(service, listed):
    assert listed() == "eabcd"
    *_, last = service.results()
    assert last.created_at.isoformat() == "2025-01-01T02:00:00+00:00"
    assert last.updated_at.utcoffset() == timedelta(0)
    assert {**last.result, "turns": None} == {**service.result("d"), "turns": None}


def test_filters(listed):
    nine = datetime(2025, 1, 1, 9, tzinfo=BEIJING)
    assert (listed(since=nine), listed(until=nine)) == ("abcd", "e")
    assert listed(statuses=["confirmed"]) == "d"
    assert listed(verdicts=["none"], since=nine) == "bc"
    assert (listed(limit=3), listed(limit=0)) == ("eab", "")


def test_a_cursor_outlives_its_call(service, listed):
    *_, third = service.results(limit=3)
    service.erase(third.call_id)
    assert listed(after=third.cursor) == "cd"
    assert listed(after=third.cursor, since=NEW_YEAR + timedelta(hours=2)) == "d"


def test_versions_of_more_calls_than_a_batch(service, listed):
    assert service.versions([*"abd", "unknown"]) == {"a": 1, "b": 1, "d": 2}
