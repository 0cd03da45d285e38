import shutil
from pathlib import Path

from menpai_db.database import open_database
from menpai_db.vouched import is_vouched, vouched_calls

SAID = "杭州市西湖区文三路90号"


def test_only_an_agents_confirmation_that_stands_counts(service):
    for call in "agent", "caller", "changed", "taken back", "open":
        service.converse(call, "t1", SAID)
    for call in "agent", "changed", "taken back":
        service.confirm(call, "c1")
    service.edit("changed", "e1", "roadno", "92号")
    service.reopen("taken back", "r1")
    for call in "caller", "taken back":
        for turn in "t2", "t3":
            status = service.converse(call, turn, "对，没错")["status"]
        assert status == "confirmed"
    (found,) = vouched_calls(service.engine)
    assert (found.call_id, found.address) == ("agent", f"浙江省{SAID}")
    assert found.turns[0] == ("caller", SAID)
    assert not is_vouched(service.engine, "unknown")


def test_the_first_releases_database_gives_the_same_before_it_is_migrated(tmp_path):
    path = shutil.copy(Path(__file__).parent / "releases" / "0.1.0.sqlite", tmp_path)
    found = []
    for access in "read", "create":
        engine = open_database(f"sqlite:///{path}", access)
        found.append(list(vouched_calls(engine)))
        engine.dispose()
    assert found[0] and found[0] == found[1]
