from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta, timezone

import pytest

import menpai
from menpai_db import records
from menpai_db.database import StaleWriteError, open_database, transaction
from menpai_db.service import CallService, ConflictError
from tests.running import ADDRESS, CALL, replay, rows

TRANSCRIPT = [("agent", "请问送到哪里"), ("caller", CALL[0]), (None, CALL[1])]


def test_the_bot_replay_and_the_python_api_agree(service):
    for index, text in enumerate(CALL):
        result = service.converse("bot", str(index), text)
    assert (result["formatted"], result["status"]) == (ADDRESS, "confirmed")
    turns = [(turn["speaker"], turn["text"]) for turn in result["turns"]]
    assert [speaker for speaker, _ in turns] == ["caller", "agent"] * len(CALL)
    assert replay(service, "replayed", turns) == {**result, "call_id": "replayed"}
    call = menpai.Call("bot")
    assert [call.hear(text, speaker) for speaker, text in turns][-1] == result


def test_a_call_goes_on_in_another_process(service, db_url):
    for index, text in enumerate(CALL):
        other = CallService(db_url)
        result = other.converse("c", str(index), text)
        other.close()
    assert service.result("c") == result
    assert result["status"] == "confirmed"


def test_a_turn_sent_again_gets_its_first_answer(service):
    first = service.converse("c", "1", CALL[0])
    latest = service.converse("c", "2", CALL[1])
    assert service.converse("c", "1", CALL[0]) == service.answered("c", "1", CALL[0]) == first
    with pytest.raises(ConflictError, match="other text"):
        service.converse("c", "1", "杭州")
    assert service.result("c") == latest


def test_three_tries_that_bring_nothing_hand_over(service):
    said = ["长沙", "今天天气不错", "等一下", "哈哈", "你是谁"]
    results = [service.converse("c", str(index), text) for index, text in enumerate(said)]
    assert [result["status"] for result in results] == ["open"] * 4 + ["handed_over"]
    assert results[0]["question"]["text"] != results[1]["question"]["text"]
    assert results[-1]["address"]["city"] == "长沙市"


def test_calls_share_an_address_row_and_a_correction_changes_no_row(service, db_url):
    for call_id in "ab":
        service.converse(call_id, "1", "深圳南山区科苑路15号")
    ((first_id, _),) = shared = rows(db_url, "SELECT id, roadno FROM addresses")
    service.converse("a", "2", "不对，是16号")
    assert rows(db_url, "SELECT id, roadno FROM addresses ORDER BY id")[:1] == shared
    service.converse("b", "2", "不对，是16号")
    ((second_id, roadno),) = rows(db_url, "SELECT id, roadno FROM addresses")
    assert roadno == "16号" and second_id != first_id
    assert rows(db_url, "SELECT address_id FROM calls") == [(second_id,)] * 2


def test_replaying_again_adds_only_what_is_new(service, db_url):
    start = replay(service, "c", TRANSCRIPT[:2])
    whole = replay(service, "c", TRANSCRIPT)
    assert replay(service, "c", TRANSCRIPT) == whole
    assert replay(service, "c", TRANSCRIPT[:2]) == start
    assert rows(db_url, "SELECT speaker, text FROM turns ORDER BY position") == TRANSCRIPT


def test_another_call_under_a_stored_id_overwrites_nothing(service):
    stored = replay(service, "c", TRANSCRIPT)
    with pytest.raises(ConflictError, match="different calls are stored as c"):
        replay(service, "c", [TRANSCRIPT[0], ("caller", "杭州西湖区")])
    assert service.result("c") == stored


def test_a_refused_transcript_and_a_look_at_a_call_store_nothing(service, db_url):
    with pytest.raises(menpai.InputError, match="limit is 2000"):
        replay(service, "c", [*TRANSCRIPT, ("caller", "路" * 2001)])
    assert service.result("c")["turns"] == []
    assert rows(db_url, "SELECT id FROM calls UNION SELECT call_id FROM turns") == []


@pytest.mark.parametrize("stored_before", [[], TRANSCRIPT[:1]])
def test_a_stale_write_is_rejected(service, db_url, stored_before):
    if stored_before:
        replay(service, "c", stored_before)
    engine = open_database(db_url)
    with transaction(engine) as connection:
        stale = records.load(connection, "c")
    fresh = service.converse("c", "1", CALL[0])
    stale.add("杭州", "caller")
    with pytest.raises(StaleWriteError), transaction(engine) as connection:
        stale.save(connection)
    assert service.result("c") == fresh
    assert rows(db_url, "SELECT formatted FROM addresses") == [(fresh["formatted"],)]


def test_writers_that_race_lose_no_turn(service):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda text: service.converse("c", text, text), CALL))
    assert sorted(turn["text"] for turn in service.result("c")["turns"][::2]) == sorted(CALL)


def test_a_turn_that_races_with_itself_is_applied_once(service):
    with ThreadPoolExecutor(4) as pool:
        updates = list(pool.map(lambda _: service.exchange("c", "1", CALL[0]), range(4)))
    assert sorted(update.changed for update in updates) == [False, False, False, True]
    assert all(update.result == service.result("c") for update in updates)


def test_calls_that_race_through_the_same_addresses_leave_one_row(service, db_url):
    def call(call_id):
        return [service.hear(call_id, text, text, "caller") for text in CALL[:3]][-1].result

    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(call, map(str, range(16))))
    assert {result["formatted"] for result in results} == {ADDRESS}
    assert rows(db_url, "SELECT formatted FROM addresses") == [(ADDRESS,)]


def test_text_stays_text(service):
    text = "'); DROP TABLE calls; -- %s :name"
    assert service.converse(text, text, text) == service.result(text)
    assert service.result(text)["turns"][0]["text"] == text


def test_ids_that_differ_in_any_way_are_different_calls_and_turns(service):
    ids = ["aB3x", "ab3X", "ab3X ", "ａｂ３Ｘ", "àb3X", "𠮷", "𩸽"]
    for number, call_id in enumerate(ids):
        service.hear(call_id, "t", f"深圳南山区科苑路{number + 1}号", "caller")
        service.hear("one", call_id, call_id, "agent")
        service.edit("one", call_id, "note", call_id)
    assert [turn["text"] for turn in service.result("one")["turns"]] == ids
    assert service.erase(ids[0]) == 1
    left = {call.call_id: call.result["address"].get("roadno") for call in service.results()}
    assert left == {"one": None} | {ids[n]: f"{n + 1}号" for n in range(1, len(ids))}


def test_long_and_rare_text_and_a_fine_time_come_back_as_they_were(service):
    began_at = datetime(2026, 3, 1, 9, 30, 0, 600_001, timezone(timedelta(hours=8)))
    about = records.About(began_at, {"备注": "𠮷" * 9990, "z": "\\", "a": "😀"})
    stored = service.hear("c", "1", "𠮷" * 2000, "caller", about).result
    service.hear("c", "2", ADDRESS, "caller")
    (call,) = service.results()
    assert service.result("c")["turns"][:1] == stored["turns"] and call.created_at == began_at
    assert list(call.result["meta"].items()) == list(about.meta.items())
    assert "".join(call.result["address"].values()) == ADDRESS
