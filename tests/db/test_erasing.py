from datetime import datetime, timedelta, timezone

import pytest

from menpai_db import upkeep
from menpai_db.database import open_database, transaction
from menpai_db.tables import calls, metadata
from tests.running import ADDRESS, CALL, menpai, replay, rows


def everything(db_url):
    return {name: rows(db_url, f"SELECT * FROM {name}") for name in metadata.tables}


def age(db_url, call_id, **days):
    times = {key: datetime.now(timezone.utc) - timedelta(days=n) for key, n in days.items()}
    with transaction(open_database(db_url)) as connection:
        connection.execute(calls.update().where(calls.c.id == call_id), times)


def test_erasing_a_call_leaves_no_copy_of_its_text_and_every_other_call(service, db_url, tmp_path):
    replay(service, "kept", [("caller", "深圳南山区科苑路15号")])
    before = everything(db_url)
    for index, text in enumerate([*CALL[:3], "电话13812345678"]):
        service.converse("工单-77", str(index), text)
    service.edit("工单-77", "e", "note", "放在门卫室")
    private = [word.encode() for word in ("枫林", "桂语山居", "13812345678", "门卫室", "工单-77")]

    def on_disk():
        stored = b"".join(file.read_bytes() for file in tmp_path.iterdir())
        return [word for word in private if word in stored]

    assert on_disk() == (private if db_url.startswith("sqlite") else [])
    done = menpai("erase", "工单-77")
    assert (done.returncode, done.stdout) == (0, "calls erased: 1\n")
    assert everything(db_url) == before
    # The service is still open, as a running server's would be.
    assert on_disk() == []


def test_an_address_stays_while_another_call_uses_it(service, db_url):
    for call_id in "ab":
        replay(service, call_id, [("caller", ADDRESS)])
    service.erase("a")
    assert rows(db_url, "SELECT formatted FROM addresses") == [(ADDRESS,)]
    service.erase("b")
    assert not any(everything(db_url).values())


def test_age_counts_from_a_calls_last_change(service, db_url):
    for call_id in "old", "revived", "new":
        replay(service, call_id, [("caller", CALL[0])])
    age(db_url, "old", created_at=40, updated_at=31)
    age(db_url, "revived", created_at=40, updated_at=29)
    assert menpai("erase", "--older-than", "30d").stdout == "calls erased: 1\n"
    assert sorted(rows(db_url, "SELECT call_id FROM turns")) == [("new",), ("revived",)]


def test_more_calls_than_a_batch(service, db_url, monkeypatch):
    monkeypatch.setattr(upkeep, "_CALLS_AT_ONCE", 2)
    for number in range(5):
        replay(service, str(number), [("caller", CALL[0])])
    assert service.erase_idle_since(datetime.now(timezone.utc)) == 5
    assert not any(everything(db_url).values())


@pytest.mark.parametrize("db_url", ["sqlite"], indirect=True)
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "give either the calls to erase,"),
        (["c", "--older-than", "1d"], "give either the calls to erase,"),
        (["--older-than", "0"], "a unit"),
        (["--older-than", "-1d"], "a unit"),
        (["--older-than", "9999999d"], "the most is"),
        (["C"], "no call is stored as 'C'"),
    ],
)
def test_an_unclear_order_erases_nothing(service, db_url, arguments, cause):
    replay(service, "c", [("caller", CALL[0])])
    done = menpai("erase", *arguments)
    assert done.returncode and cause in done.stderr
    assert rows(db_url, "SELECT id FROM calls") == [("c",)]


def test_the_readiness_probe_leaves_nothing(service, db_url):
    service.check()
    assert not any(everything(db_url).values())


def test_twins_numbers_and_a_calls_own_age_are_found(service):
    long_ago = datetime.now(timezone.utc) - timedelta(days=200)
    replay(service, "c~0123456789", [("caller", "电话0571-88881234")], began_at=long_ago)
    replay(service, "c~not a hash", [("caller", CALL[0])], meta={"主叫号码": "057188881234"})
    assert service.twins(["c", "d"]) == {"c": ["c~0123456789"], "d": []}
    assert len(service.with_phones(["0571 8888 1234"])["0571 8888 1234"]) == 2
    moment = long_ago + timedelta(days=1)
    assert service.count_idle_since(moment) == service.erase_idle_since(moment) == 1
