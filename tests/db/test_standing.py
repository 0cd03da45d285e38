from menpai_db.standing import Standing, with_standings
from tests.running import ADDRESS, replay


def test_who_confirmed_is_the_last_whose_confirmation_stands(service):
    for call_id in ("again", "reopened"):
        service.hear(call_id, "1", ADDRESS, "caller")
        service.confirm(call_id, "first", holder="小周")
        service.reopen(call_id, "back")
    service.confirm("again", "second", holder="小吴")
    service.end("again", "end")
    replay(service, "said yes", [("caller", ADDRESS), ("caller", "对")])
    assert {c.call_id: own for c, own in with_standings(service.engine, service.results())} == {
        "again": Standing(False, "agent", "小吴"),
        "reopened": Standing(live=True),
        "said yes": Standing(False, "caller"),
    }
