"""Edits on a version, a call's end, who did what, and what follows a write."""

from datetime import datetime, timedelta, timezone

import pytest

from menpai_db.service import ConflictError
from tests.running import ADDRESS, CALL, replay, rows

SOON = timedelta(minutes=1)


@pytest.fixture
def seen(service):
    """The version of a call with a whole address, beside an agent."""
    service.hear("c", "asked", "请问送到哪里", "agent")
    return service.hear("c", "said", ADDRESS, "caller").version


def room(update):
    result = update.result
    return result["address"].get("roomno"), result["fields"]["roomno"]["alternatives"]


def test_a_stale_edit_conflicts_with_what_was_said_since(service, seen):
    service.hear("c", "mended", "不对，房间是1602", "caller")
    assert service.edit("c", "other", "houseno", "7", version=seen).result["verdict"] == "accept"
    stale = service.edit("c", "e", "roomno", "1702", version=seen)
    assert (room(stale), stale.result["verdict"]) == (("1702室", ["1602室"]), "confirm")
    kept = service.edit("c", "keep", "roomno", "1702室", version=stale.version)
    assert (room(kept), kept.result["verdict"]) == (("1702室", []), "accept")


def test_a_stale_edit_conflicts_with_anothers_and_not_with_its_editors_own(service, seen):
    service.edit("c", "a1", "roomno", "1", version=seen, editor="a")
    assert room(service.edit("c", "a2", "roomno", "2", version=seen, editor="a")) == ("2室", [])
    service.edit("c", "b1", "roomno", "3", version=seen, editor="b")
    blanked = service.edit("c", "b2", "roomno", "", version=seen, editor="b")
    assert room(blanked) == (None, ["2室"]) and "（空）" in blanked.result["doubts"][0]["text"]
    service.undo("c", "u2", "b2")
    assert room(service.undo("c", "u1", "b1")) == ("2室", [])
    with pytest.raises(ConflictError, match="no version 99"):
        service.edit("c", "ahead", "roomno", "4", version=99)


def test_a_confirmation_covers_only_what_its_maker_saw_or_typed(service, seen):
    service.edit("c", "mine", "roomno", "1702", version=seen, editor="a")
    service.hear("c", "talk", "好的谢谢", "agent")
    confirmed = service.confirm("c", "ok", version=seen, editor="a")
    service.hear("c", "mended", "不对，房间是1602", "caller")
    with pytest.raises(ConflictError, match="has changed"):
        line = confirmed.result["formatted"]
        service.confirm("c", "again", line, version=confirmed.version, editor="a")


def test_each_action_keeps_who_did_it_and_what_it_changed(service, seen, db_url):
    service.edit("c", "e", "roomno", "一六零二", holder="小王")
    service.undo("c", "u", "e", holder="小王")
    for act in service.confirm, service.cancel, service.reopen, service.dismiss, service.end:
        last = act("c", act.__name__, holder="主管").result
    assert (last["status"], last["dismissed"], last["ended"]) == ("cancelled", True, True)
    kept = "kind, holder, status, verdict, held, held_source, became"
    assert rows(db_url, f"SELECT {kept} FROM actions ORDER BY version") == [
        ("edit", "小王", "open", "accept", "1502室", "said", "1602室"),
        ("undo", "小王", "open", "accept", "1602室", "edited", "1502室"),
        ("confirm", "主管", "open", "accept", None, None, None),
        ("cancel", "主管", "confirmed", "accept", None, None, None),
        ("reopen", "主管", "cancelled", "accept", None, None, None),
        ("dismiss", "主管", "open", "accept", None, None, None),
        ("end", "主管", "cancelled", "accept", None, None, None),
    ]
    assert not service.confirm("c", "after all").result["dismissed"]


def test_an_ended_call_can_be_corrected_and_goes_on_only_with_news(service, seen):
    assert service.end("c", "bye").changed and not service.end("c", "twice").changed
    assert service.hear("c", "thanks", "谢谢，再见", "caller").result["ended"]
    assert service.edit("c", "e", "houseno", "7").result["ended"]
    late = service.hear("c", "late", "不对，房间是1602", "caller")
    assert (room(late), late.result["ended"]) == (("1602室", []), False)
    assert service.end("unknown", "bye").version == 0


def test_the_bots_close_ends_a_call_and_a_hand_over_does_not(service):
    said = [*CALL, "不对，房间是1602", "转人工"]
    results = [service.converse("c", str(n), text) for n, text in enumerate(said)]
    assert [(result["status"], result["ended"]) for result in results[2:]] == [
        ("open", False),
        ("confirmed", True),
        ("open", False),
        ("handed_over", False),
    ]


def test_with_only_the_callers_channel_no_bot_ends_the_call_or_carries_it_on(service):
    service.hear("c", "1", ADDRESS, "caller")
    service.end("c", "bye")
    assert service.hear("c", "2", "谢谢，再见", "caller").result["ended"]
    service.hear("other", "1", ADDRESS, "caller")
    service.confirm("other", "ok")
    assert not service.hear("other", "2", "谢谢", "caller").result["ended"]


def test_only_a_live_call_falls_silent(service, seen):
    replay(service, "archived", [("caller", ADDRESS)])
    service.edit("archived", "e", "roomno", "1")
    now = datetime.now(timezone.utc)
    assert service.silent_calls(now - SOON, 10) == []
    assert not service.end_if_silent("c", now - SOON).changed
    assert service.silent_calls(now + SOON, 10) == ["c"]
    assert service.end_if_silent("c", now + SOON).result["ended"]
    assert service.silent_calls(now + SOON, 10) == []


def test_a_follower_sees_each_write_and_can_stop_it(service):
    changes = []
    service.followers.append(lambda _connection, change: changes.append(change))
    service.hear("c", "1", ADDRESS, "caller")
    service.confirm("c", "ok", holder="小王")
    replay(service, "archived", [("caller", ADDRESS)])
    first, second, replayed = changes
    assert (first.before, second.before, second.created_before) == (None, first.after, first.at)
    assert (first.is_vouched, second.is_vouched, second.actions[0].holder) == (False, True, "小王")
    assert (second.is_live, replayed.is_live) == (True, False)
    service.followers.append(lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        service.cancel("c", "x")
    assert service.result("c")["status"] == "confirmed"


def test_calls_to_one_door_find_each_other(service, seen, db_url):
    service.hear("spelled", "1", ADDRESS.replace("6栋", "6号楼"), "caller")
    service.hear("next door", "1", ADDRESS.replace("1502", "1503"), "caller")
    service.hear("no door", "1", CALL[0], "caller")
    assert [call.call_id for call in service.same_door("c")] == ["spelled"]
    assert service.same_door("no door") == service.same_door("unknown") == []
    key = service.result("c")["door_key"]
    assert len(rows(db_url, "SELECT id FROM addresses WHERE door_key = :key", key=key)) == 2
