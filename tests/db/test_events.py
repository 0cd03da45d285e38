"""Which changes the webhook tells of, and when it calls an address ready."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta, timezone

import pytest

from menpai_components import silent_calls
from tests.menpai_cli.commands import run
from tests.menpai_cli.test_courier import table
from tests.running import ADDRESS, CALL, replay, rows

DOUBTFUL = "浙江省南京市鼓楼区中山路18号"
on_sqlite = pytest.mark.parametrize("db_url", ["sqlite"], indirect=True)


@pytest.fixture
def news(db_url, monkeypatch):
    """Gives the events since it was last asked, each as its type and whether it is ready."""
    monkeypatch.setenv("MENPAI_WEBHOOK", "http://127.0.0.1/")

    def since():
        bodies = rows(db_url, "SELECT body FROM outbox ORDER BY id")[len(since.events) :]
        events = [json.loads(body) for (body,) in bodies]
        since.events += events
        return [(event["type"].removeprefix("call."), event["data"]["ready"]) for event in events]

    since.events = []
    return since


def with_an_agent(service, address, call_id="c"):
    service.hear(call_id, "t1", "您好，请问地址是哪里", "agent")
    return service.hear(call_id, "t2", address, "caller").result


def with_the_bot(service, *texts):
    return [service.converse("c", text, text) for text in texts][-1]


def sweep(service, seconds=0):
    before = datetime.now(timezone.utc) - timedelta(seconds=seconds)
    return silent_calls.end_some(service, before, threading.Event())


def test_the_bots_close_and_a_late_correction(service, news):
    with_the_bot(service, *CALL[:3])
    assert news() == []
    result = with_the_bot(service, CALL[3])
    assert news() == [("confirmed", True), ("ended", True)]
    event = news.events[0]
    assert event["data"]["result"] | {"turns": result["turns"]} == result
    assert (event["data"]["call_id"], event["data"]["version"]) == ("c", service.view("c").version)
    assert datetime.strptime(event["timestamp"][:19] + event["timestamp"][-1], "%Y-%m-%dT%H:%M:%SZ")
    with_the_bot(service, CALL[3])
    assert news() == []
    with_the_bot(service, "不对，是幺五零三")
    assert news() == [("reopened", False)]


@on_sqlite
@pytest.mark.parametrize("last_words", [[], ["转人工"]])
def test_a_caller_who_hangs_up_on_the_bot_is_not_ready(service, news, last_words):
    assert with_the_bot(service, *CALL[:3], *last_words)["verdict"] == "accept"
    service.end("c", "end")
    assert news() == [("handed_over", False)] * len(last_words) + [("ended", False)]
    service.confirm("c", "yes")
    assert news() == [("confirmed", True)]


@on_sqlite
def test_a_call_with_an_agent_is_ready_at_its_end_until_it_is_corrected(service, news):
    with_an_agent(service, ADDRESS)
    service.edit("c", "e", "note", "放门口")
    assert news() == []
    service.end("c", "end")
    service.end("c", "again")
    service.hear("c", "t3", "好的谢谢再见", "caller")
    assert news() == [("ended", True)]
    service.hear("c", "t4", "不对，是幺五零三", "caller")
    assert news() == [("reopened", False)]
    assert sweep(service) == 1 and news() == [("ended", True)]
    assert news.events[-1]["data"]["result"]["address"]["roomno"] == "1503室"


@on_sqlite
def test_after_a_hand_over_the_end_sends_what_the_caller_went_on_to_say(service, news):
    with_the_bot(service, "转人工")
    assert news() == [("handed_over", False)]
    service.hear("c", "t", ADDRESS, "caller")
    assert news() == []
    service.end("c", "end")
    assert news() == [("ended", True)]


@on_sqlite
@pytest.mark.parametrize("said", [DOUBTFUL, CALL[0], "我想问一下运费"])
def test_a_doubtful_address_is_not_ready(service, news, said):
    assert with_an_agent(service, said)["verdict"] != "accept"
    service.end("c", "end")
    service.edit("c", "e", "name", "王芳")
    assert news() == [("ended", False), ("updated", False)]


@on_sqlite
def test_half_an_address_is_not_ready_though_it_is_confirmed(service, news):
    with_an_agent(service, CALL[0])
    service.confirm("c", "yes")
    assert news() == [("confirmed", False)]


@on_sqlite
def test_a_supervisor_corrects_dismisses_and_restores_an_ended_call(service, news):
    with_an_agent(service, ADDRESS)
    service.end("c", "end")
    service.edit("c", "e", "roomno", "1503室")
    assert news() == [("ended", True), ("updated", True)]
    assert news.events[-1]["data"]["result"]["formatted"].endswith("1503室")
    service.dismiss("c", "d")
    assert news() == [("cancelled", False)] and news.events[-1]["data"]["result"]["dismissed"]
    service.reopen("c", "r")
    service.confirm("c", "yes")
    assert news() == [("reopened", True), ("confirmed", True)]
    service.edit("c", "e2", "phone", "13812345678")
    assert len(news()) == 1 and news.events[-1]["data"]["result"]["phone"] == "13812345678"


@on_sqlite
def test_a_confirmation_that_is_taken_back_leaves_a_doubt(service, news):
    with_an_agent(service, DOUBTFUL)
    service.end("c", "end")
    service.confirm("c", "slip")
    (doubt,) = service.reopen("c", "back").result["doubts"]
    service.edit("c", "e", "name", "王芳")
    assert doubt["cause"] == "withdrawn"
    assert news()[1:] == [("confirmed", True), ("reopened", False), ("updated", False)]
    service.confirm("c", "yes")
    assert news() == [("confirmed", True)]


@on_sqlite
def test_an_address_is_not_ready_once_speech_was_lost(service, news):
    assert not service.gap("c", "before the call").changed
    with_an_agent(service, ADDRESS)
    service.gap("c", "g")
    service.hear("c", "t3", "好的谢谢再见", "caller")
    assert sweep(service) == 1 and news() == [("ended", False)]
    service.confirm("c", "yes")
    assert news() == [("confirmed", True)]


@on_sqlite
@pytest.mark.parametrize(("said", "is_ready"), [(ADDRESS, True), ("农安县合隆镇幸福路3号", False)])
def test_words_after_the_end_answer_no_question_that_nobody_put(service, news, said, is_ready):
    service.hear("c", "t", said, "caller")
    service.end("c", "end")
    for words in "好的", "喂", "你们几点下班", "什么时候能到啊", "再见":
        service.hear("c", words, words, "caller")
    assert news() == [("ended", is_ready)]
    service.hear("c", "late", "不对，是幺五零三", "caller")
    assert [kind for kind, _ in news()] == ["reopened"]


@on_sqlite
def test_a_caller_who_may_have_cancelled_after_the_close_is_not_ready(service, news):
    with_the_bot(service, *CALL)
    assert with_the_bot(service, "不要了，取消吧")["status"] == "confirmed"
    service.end("c", "end")
    assert news()[2:] == [("updated", False), ("ended", False)]


def test_a_couriers_file_has_the_calls_that_are_ready(service, news, tmp_path):
    service.converse("hung up", "1", ADDRESS)
    for number, text in enumerate([ADDRESS, "转人工"]):
        service.hear("nobody came", str(number), text, "caller")
        service.converse("taken over", str(number), text)
    service.hear("taken over", "2", "您好，这里是人工客服", "agent")
    with_an_agent(service, ADDRESS, "edited")
    service.confirm("edited", "yes")
    sweep(service)
    service.edit("edited", "e", "roomno", "1503室")
    news()
    latest = {event["data"]["call_id"]: event["data"]["ready"] for event in news.events}
    assert run("export", "--courier", "--out", tmp_path / "a.csv").exit_code == 0
    sent = {row["通话ID"] for row in table(tmp_path / "a.csv")}
    assert sent == set(filter(latest.get, latest)) == {"taken over", "edited"}


@on_sqlite
def test_a_replay_is_no_news_until_a_person_confirms_it(service, news):
    said = [("caller", ADDRESS), ("agent", f"{ADDRESS}，对吗"), ("caller", "对的")]
    assert replay(service, "c", said)["status"] == "confirmed"
    replay(service, "c", [*said, ("caller", "不对，是幺五零三")], identified=True)
    service.hear("other", "t", CALL[0], "caller")
    assert sweep(service) == 1 and news() == [("ended", False)]
    service.confirm("c", "yes")
    assert news() == [("confirmed", True)]


@on_sqlite
def test_a_replay_that_corrects_a_live_call_takes_its_address_back(service, news):
    with_an_agent(service, ADDRESS)
    service.end("c", "end")
    said = [(turn["speaker"], turn["text"]) for turn in service.result("c")["turns"]]
    replay(service, "c", said, meta={"工单": "7"})
    assert news() == [("ended", True)]
    replay(service, "c", [*said, ("caller", "不对，是幺五零三")], identified=True)
    assert news() == [("reopened", False)]
    assert news.events[-1]["data"]["result"]["address"]["roomno"] == "1503室"


@on_sqlite
def test_nothing_is_kept_with_no_webhook(service, db_url, monkeypatch):
    monkeypatch.delenv("MENPAI_WEBHOOK", raising=False)
    with_the_bot(service, *CALL)
    assert not rows(db_url, "SELECT id FROM outbox")


def test_servers_that_sweep_together_end_each_silent_call_once(service, news):
    for number in range(6):
        with_an_agent(service, ADDRESS, str(number))
    assert sweep(service, 600) == 0
    with ThreadPoolExecutor() as pool:
        assert sum(pool.map(sweep, [service] * 3)) == 6
    assert news() == [("ended", True)] * 6 and sweep(service) == 0


@on_sqlite
def test_a_call_that_cannot_be_loaded_keeps_no_other_from_ending(service, news, caplog):
    for call_id in "工单-77", "b":
        with_an_agent(service, ADDRESS, call_id)
    with service.writes.transaction() as connection:
        connection.exec_driver_sql("UPDATE calls SET state = '[]' WHERE id != 'b'")
    assert sweep(service) == 1 and service.result("b")["ended"]
    assert "could not be ended" in caplog.text and "工单" not in caplog.text
