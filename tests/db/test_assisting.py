"""The service as the sidebar uses it."""

import pytest
from sqlalchemy import event
from sqlalchemy.engine import Engine

import menpai
from menpai_db import desk
from menpai_db.service import ConflictError
from tests.running import ADDRESS, CALL, rows

SAVED = "SELECT formatted, status FROM calls JOIN addresses a ON a.id = address_id"


@pytest.fixture
def heard(service):
    return [service.hear("c", str(n), text, "caller") for n, text in enumerate(CALL[:3])][-1]


def test_turns_of_any_speaker_give_what_the_python_api_gives(service):
    call = menpai.Call("c")
    spoken = [("agent", "请问送到哪里"), ("caller", CALL[0]), (None, CALL[1])]
    for position, (speaker, text) in enumerate(spoken):
        expected = call.hear(text, speaker)
        update = service.hear("c", str(position), text, speaker)
        assert update == (
            {**expected, "turns": expected["turns"][-1:]},
            position,
            position + 1,
            True,
        )
    assert service.result("c") == expected
    assert service.view("c", 1).result["turns"] == expected["turns"][1:]


def test_a_turn_sent_again_gets_the_call_as_it_is_and_no_turn(service, heard):
    assert service.hear("c", "0", CALL[0], "caller") == ({**heard.result, "turns": []}, 3, 3, False)
    with pytest.raises(ConflictError, match="other text"):
        service.hear("c", "0", "杭州", "caller")
    with pytest.raises(ConflictError, match="another speaker"):
        service.hear("c", "0", CALL[0], "agent")
    with pytest.raises(ConflictError, match="without the bot"):
        service.converse("c", "0", CALL[0])


def test_a_turn_reads_none_of_the_turns_before_it(service, heard):
    statements = []

    def note(_connection, _cursor, statement, *_):
        statements.append(statement)

    event.listen(Engine, "before_cursor_execute", note)
    service.hear("c", "last", "好的", "agent")
    event.remove(Engine, "before_cursor_execute", note)
    (read,) = [statement for statement in statements if "FROM turns" in statement]
    assert "turn_id =" in read


def test_a_preview_is_what_the_turn_would_give_and_stores_nothing(service, db_url):
    preview = service.preview("c", CALL[0], "caller")
    assert rows(db_url, "SELECT id FROM calls") == []
    assert service.hear("c", "1", CALL[0], "caller").result == preview


def test_an_edit_is_stored_applied_once_and_can_be_handed_back(service, heard, db_url):
    edited = service.edit("c", "e1", "roadno", "9号")
    assert edited.result["fields"]["roadno"]["source"] == "edited"
    assert rows(db_url, SAVED) == [(ADDRESS.replace("208", "9"), "open")]
    assert service.result("c")["formatted"] == edited.result["formatted"]
    undone = service.edit("c", "e2", "roadno", None)
    assert service.edit("c", "e1", "roadno", "9号") == undone._replace(changed=False)
    assert rows(db_url, SAVED) == [(ADDRESS, "open")]
    with pytest.raises(ConflictError, match="new id"):
        service.edit("c", "e1", "roadno", "10号")


def test_only_the_address_that_the_agent_saw_is_confirmed(service, heard, db_url):
    with pytest.raises(ConflictError, match="has changed"):
        service.confirm("c", "ok", "湖南省长沙市岳麓区枫林三路208号")
    assert rows(db_url, SAVED) == [(ADDRESS, "open")]
    assert service.confirm("c", "ok", ADDRESS).changed
    assert rows(db_url, SAVED) == [(ADDRESS, "confirmed")]


def test_a_confirmation_sent_again_does_not_confirm_a_later_edit(service, heard):
    service.confirm("c", "ok")
    service.edit("c", "e", "roadno", "9号")
    assert service.confirm("c", "ok").result["status"] == "open"


def test_the_bot_reads_back_an_address_on_file_once(service):
    first = service.start("c", "s", ADDRESS, by_bot=True)
    (line,) = first.result["turns"]
    assert (first.result["formatted"], line["speaker"]) == (ADDRESS, "agent")
    service.converse("c", "1", "对的")
    assert service.start("c", "s", ADDRESS, by_bot=True).result == first.result
    with pytest.raises(menpai.InputError, match="before its first turn"):
        service.start("c", "late", ADDRESS)


@pytest.mark.parametrize(
    "action",
    [
        ("edit", "e", "colour", "红"),
        ("edit", "e", "road", "枫\0林路"),
        ("edit", "", "road", "枫林路"),
        ("confirm", "ok"),
        ("start", "s", ""),
    ],
)
def test_a_refused_action_stores_nothing(service, db_url, action):
    with pytest.raises(menpai.InputError):
        getattr(service, action[0])("c", *action[1:])
    assert rows(db_url, "SELECT id FROM calls UNION SELECT call_id FROM actions") == []


def test_a_calls_edits_have_a_limit(service, heard, monkeypatch):
    monkeypatch.setattr(desk, "MOST_ACTIONS", 1)
    service.edit("c", "1", "roadno", "1号")
    with pytest.raises(menpai.InputError, match="limit of 1 edits"):
        service.edit("c", "2", "roadno", "2号")
    assert not service.edit("c", "1", "roadno", "1号").changed
