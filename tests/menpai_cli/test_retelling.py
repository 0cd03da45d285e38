"""All that a call was worked out from goes through our own transcripts and the database."""

import json

import pytest

import menpai
from tests.menpai_cli.commands import objects, run, save
from tests.running import rows

SAID = "鼓楼区中山北路8号青禾苑3栋1502室"
RIVAL = SAID.replace("1502", "1702")
TURNS = [
    {"speaker": "agent", "bot": True, "text": "您好，到哪里取件？"},
    {"speaker": "caller", "text": SAID, "alternatives": [RIVAL]},
]
CALL = {"call_id": "c", "region": "南京市", "purpose": "pick_up", "turns": TURNS}


def replayed(call, *options):
    done = run("replay", "-", "--json", *options, stdin=json.dumps(call))
    (result,) = objects(done)
    return result, done.stderr


def test_replay_the_socket_and_python_agree(tmp_path, db_url, server):
    call = CALL | {"call_id": "retold", "turns": [*TURNS, {"text": "", "speaker": "caller"}]}
    result, _ = replayed(call)
    assert result["formatted"].startswith("江苏省南京市鼓楼区") and result["meta"] == {}
    assert result["fields"]["roomno"]["alternatives"] == ["1702室"]
    assert [turn["bot"] for turn in result["turns"]] == [True, False, False]
    to = "--to", f"http://127.0.0.1:{server.port}", "--speed", 1000
    assert replayed(call, *to)[0] == replayed(call, *to)[0] == result

    (recorded,) = menpai.read_calls(save(tmp_path / "call.json", call))
    heard = menpai.Call("retold", region=recorded["region"], purpose=recorded["purpose"])
    for turn in recorded["turns"]:
        heard.hear(**turn)
    assert heard.result == result


def test_keys_are_a_callers_turn(db_url):
    result, _ = replayed(CALL | {"turns": [TURNS[1], {"keys": "1"}]})
    assert result["status"] == "confirmed"


def test_a_stored_call_replays_to_itself(service):
    service.exchange("live", "1", f"南京市{SAID}", alternatives=[f"南京市{RIVAL}"])
    stored = service.result("live")
    assert stored["doubts"]
    assert replayed(stored | {"call_id": "copy"})[0] == stored | {"call_id": "copy"}
    assert replayed(stored)[0] == stored


def test_what_a_later_file_leaves_out_is_kept_when_the_call_is_redone(db_url, monkeypatch):
    first, _ = replayed(CALL)
    bare = {"call_id": "c", "turns": [{k: turn[k] for k in ("speaker", "text")} for turn in TURNS]}
    assert replayed(CALL)[0] == replayed(bare)[0] == first
    assert rows(db_url, "SELECT version FROM calls") == [(1,)]
    monkeypatch.setattr("menpai_db.archive.provenance", lambda: "another release")
    assert replayed(bare)[0] == first
    assert rows(db_url, "SELECT version FROM calls") == [(2,)]


def test_another_region_redoes_the_call(db_url):
    replayed(CALL)
    assert replayed(CALL | {"region": [350100]})[0]["address"]["city"] == "福州市"
    assert rows(db_url, "SELECT kind, region FROM actions") == [("start", '["350100"]')]


@pytest.mark.parametrize(("key", "value"), [("region", "华东大区"), ("purpose", "投诉")])
def test_a_users_own_fact_of_that_name_is_kept_with_a_warning(db_url, key, value):
    result, warnings = replayed(CALL | {key: value})
    assert result["meta"] == {key: value} and f"`{key}` is not used" in warnings
