"""The review queue, its claims and the counts of quality."""

import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from datetime import date, datetime, timedelta, timezone

import pytest

from menpai import InputError
from menpai_db.archive import Archive
from menpai_db.records import About
from menpai_db.review import claiming, quality, queue
from menpai_db.review.claiming import Claims, Desk
from menpai_db.review.queue import Filter, Scope
from tests.running import ADDRESS, CALL, DOUBTED, replay, rows

# In Beijing: 23:30 on 1 March.
LATE = datetime(2025, 3, 1, 15, 30, tzinfo=timezone.utc)
ANN, BOB = Desk("1", "小安"), Desk("2", "小波")
on_sqlite = pytest.mark.parametrize("db_url", ["sqlite"], indirect=True)


def store(service, call_id, *said, hours=0, **meta):
    began_at = LATE + timedelta(hours=hours)
    return replay(service, call_id, [("caller", s) for s in said], began_at=began_at, meta=meta)


def listed(service, limit=50, **wanted):
    return [call.call_id for call in queue.page(service.engine, Filter(**wanted), limit)[0]]


def total(service, **scope):
    return quality.measure(service.engine, Scope(**scope)).total


def draw(service, size, **scope):
    return queue.draw(service.engine, service.writes, Scope(**scope), size)


@pytest.fixture
def claims(service):
    return Claims(service.engine, service.writes)


@pytest.fixture
def mixed(service):
    store(service, "doubted", "宽带100%坏了", DOUBTED, 坐席工号="8001")
    store(service, "Half", CALL[0], hours=1, 坐席姓名="小王", 订单="ＡＢ-77")
    store(service, "whole", ADDRESS, hours=2, 坐席姓名="小王", 坐席工号="8001")
    store(service, "chat", "你好", hours=3)
    store(service, "anon", CALL[0], hours=30)


def test_the_queue_is_filtered_by_date_verdict_agent_and_text(service, mixed):
    assert listed(service) == ["doubted", "Half", "anon"]
    assert listed(service, newest_first=True) == ["anon", "Half", "doubted"]
    assert listed(service, until=date(2025, 3, 1)) == ["doubted"]
    assert listed(service, since=date(2025, 3, 2), until=date(2025, 3, 2)) == ["Half"]
    assert listed(service, queue="confirm") == listed(service, agent="8001") == ["doubted"]
    assert listed(service, queue="incomplete") == ["Half", "anon"]
    assert listed(service, queue="accept", agent="8001") == ["whole"]
    assert listed(service, queue="none") == ["chat"]
    assert listed(service, agent="") == ["anon"]
    for text in "余杭区", "余航", "%", "宽带 969号":
        assert listed(service, text=text) == ["doubted"], text
    for text in "half", "ab-77", "湖南省 小王":
        assert listed(service, text=text) == ["Half"], text
    assert listed(service, text="_") == listed(service, text="\\") == []
    assert quality.agents(service.engine) == ["", "8001", "小王"]


def test_the_count_goes_past_the_page_as_far_as_a_limit(service, mixed, monkeypatch):
    (first,), count = queue.page(service.engine, Filter(), 1)
    assert (first.call_id, first.began_at, count) == ("doubted", LATE, 3)
    assert first.doubts == service.result("doubted")["doubts"]
    monkeypatch.setattr(queue, "MOST_COUNTED", 2)
    assert queue.page(service.engine, Filter(), 1)[1] == 2


@on_sqlite
@pytest.mark.parametrize("settle", ["confirm", "dismiss", "cancel"])
def test_a_settled_call_leaves_the_queue_until_it_is_reopened(service, settle):
    store(service, "c", CALL[0])
    getattr(service, settle)("c", "1")
    assert (listed(service), listed(service, queue="settled")) == ([], ["c"])
    service.reopen("c", "2")
    assert listed(service) == ["c"]


def test_each_desk_gets_a_call_of_its_own_and_goes_round(service, claims, mixed):
    first = claims.take_next(ANN, Filter(), None)
    assert (first.call_id, claims.take_next(BOB, Filter(), None).call_id) == ("doubted", "Half")
    last = claims.take_next(ANN, Filter(), (first.began_at, first.call_id))
    assert last.call_id == "anon"
    assert claims.take_next(ANN, Filter(), (last.began_at, last.call_id)).call_id == "doubted"
    call, is_own = claims.take(BOB, "doubted")
    assert (call.claimed_by, is_own) == ("小安", False)
    assert rows(service.engine.url, "SELECT call_id FROM review_claims") == [("doubted",)]
    assert claims.take_next(BOB, Filter(queue="confirm"), None) is None
    assert claims.take(ANN, "doubted")[1]
    claims.release(ANN)
    assert claims.take(BOB, "doubted")[1]
    assert claims.take(BOB, "DOUBTED") == (None, False)


def test_a_claim_that_is_not_renewed_runs_out(claims, mixed, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(claiming, "LEASE", timedelta(0))
        claims.take(ANN, "doubted")
    assert claims.take_next(BOB, Filter(), None).call_id == "doubted"
    assert not claims.take(ANN, "doubted")[1]


def test_reviewers_on_several_servers_clear_each_call_once(service, db_url):
    call_ids = [f"c{n:02}" for n in range(24)]
    for call_id in call_ids:
        store(service, call_id, CALL[0])

    def clear(name):
        with closing(Archive(db_url)) as own:
            claims, had = Claims(own.engine, own.writes), []
            while call := claims.take_next(Desk(name, name), Filter(), None):
                had.append(call.call_id)
                own.confirm(call.call_id, name, holder=name)
            return had

    with ThreadPoolExecutor(4) as pool:
        assert sorted(call for had in pool.map(clear, "abcd") for call in had) == call_ids
    assert quality.agents(service.engine) == [""]


def test_a_call_that_is_going_on_is_listed_and_not_given_out(service, claims, monkeypatch):
    for call_id in "ab":
        service.hear(call_id, "1", CALL[0], "caller")
    assert [call.live for call in queue.page(service.engine, Filter(), 9)[0]] == [True, True]
    assert claims.take_next(ANN, Filter(), None) is None
    service.end("b", "end")
    assert claims.take_next(ANN, Filter(), None).call_id == "b"
    monkeypatch.setattr(queue, "LIVE", timedelta(0))
    assert claims.take_next(BOB, Filter(), None).call_id == "a"


@on_sqlite
def test_a_calls_agent_is_metas_or_the_first_holder_or_the_bot(service):
    service.converse("c", "1", "转人工")
    service.end("c", "bye", holder="来电的王女士")
    assert total(service, agent="机器人").handed_over == 1
    service.edit("c", "2", "note", "急", holder="小李")
    service.edit("c", "3", "note", "不急", holder="小周")
    assert quality.agents(service.engine) == ["小李"]
    service.hear("c", "4", ADDRESS, "caller", About(LATE, {"Agent ID": " A7 "}))
    service.confirm("c", "5")
    _, days, agents = quality.measure(service.engine, Scope())
    assert (list(days), list(agents)) == ([date(2025, 3, 1)], ["A7"])
    assert (agents["A7"].calls, agents["A7"].handed_over) == (1, 1)


def test_verdicts_are_the_engines_by_day_and_agent(service, mixed):
    service.confirm("doubted", "ok")
    whole, days, agents = quality.measure(service.engine, Scope())
    assert whole.verdicts == {"accept": 1, "confirm": 1, "incomplete": 2, "none": 1}
    assert [(day.day, counts.calls) for day, counts in days.items()] == [(1, 1), (2, 3), (3, 1)]
    assert {agent: counts.calls for agent, counts in agents.items()} == {
        "": 2,
        "8001": 2,
        "小王": 1,
    }
    assert total(service, since=date(2025, 3, 2), until=date(2025, 3, 2), agent="8001").calls == 1
    assert whole.checked == 0
    busiest = quality.of_busiest(service.engine, 1, "其他")
    assert {agent: counts.calls for agent, counts in busiest.items()} == {"": 2, "其他": 3}


def test_a_change_to_an_accepted_address_counts_once_by_field(service):
    for call_id in "changed", "undone", "same", "noted", "dismissed", "unseen":
        store(service, call_id, ADDRESS)
    store(service, "doubted", DOUBTED)
    for number, (field, value) in enumerate([("roomno", "9"), ("roomno", "8"), ("poi", "")]):
        service.edit("changed", str(number), field, value)
    service.edit("undone", "e", "roomno", "9")
    service.undo("undone", "u", "e")
    service.edit("same", "e", "roomno", "1502")
    service.edit("noted", "e", "note", "放门口")
    service.dismiss("dismissed", "d")
    service.confirm("doubted", "ok")
    service.edit("doubted", "e", "roomno", "9")
    counts = total(service)
    assert (counts.verdicts["accept"], counts.checked, counts.changed) == (6, 4, 2)
    assert counts.fields == {"poi": 1, "roomno": 1, "address": 1}
    service.reopen("dismissed", "r")
    assert total(service).changed == 1


def test_a_sample_is_of_accepted_calls_and_is_counted_apart(service, mixed):
    for call_id in "ab":
        store(service, call_id, ADDRESS, hours=30)
    service.confirm("b", "by the agent")
    service.hear("live", "1", ADDRESS, "caller")
    assert draw(service, 9, agent="8001", since=date(2025, 3, 3)) == 0
    assert [draw(service, 2), draw(service, 2), draw(service, 2)] == [2, 1, 0]
    assert listed(service, queue="sample") == ["whole", "a", "b"]
    service.edit("a", "e", "roomno", "9")
    assert total(service).sample_checked == 0
    for call_id in "ab":
        service.confirm(call_id, "by the reviewer")
    assert listed(service, queue="sample") == ["whole"]
    assert (total(service).sample_checked, total(service).sample_changed) == (2, 1)
    assert queue.waiting(service.engine) == {"doubted": 3, "sample": 1}


@on_sqlite
def test_a_draw_does_not_favour_early_or_late_calls(service):
    for number in range(40):
        store(service, f"{number:02}", ADDRESS, hours=number)
    draw(service, 20)
    assert 6 <= sum(call_id < "20" for call_id in listed(service, queue="sample")) <= 14


@on_sqlite
def test_a_longer_transcript_of_a_call_is_searched_and_counted_once(service):
    store(service, "c", CALL[0])
    store(service, "c", *CALL[:3])
    assert listed(service, queue="accept", text="我在 幺五零二") == ["c"]
    assert Counter(total(service).verdicts) == Counter(accept=1)


def test_erasing_takes_a_calls_words_claim_and_counts(service, claims, mixed):
    claims.take(ANN, "doubted")
    service.erase("doubted")
    assert rows(service.engine.url, "SELECT * FROM review_claims") == []
    assert (total(service).calls, total(service).verdicts["confirm"]) == (4, 0)
    service.erase_idle_since(datetime.now(timezone.utc))
    assert not any(
        rows(service.engine.url, f"SELECT * FROM {t}") for t in ("review_calls", "review_counts")
    )


def test_the_sums_stay_those_of_the_calls_whatever_is_done_at_once(service, db_url):
    def work(seed):
        rng = random.Random(seed)
        for number in range(15):
            key = rng.choice("abc"), f"{seed}-{number}"
            about = About(LATE, {"工号": rng.choice("12")})
            step, *arguments = rng.choice(
                [
                    *[(service.hear, *key, text, "caller", about) for text in (ADDRESS, CALL[0])],
                    (service.edit, *key, "roomno", str(number + 1)),
                    (service.confirm, *key),
                    (service.dismiss, *key),
                    (service.erase, key[0]),
                    (draw, service, 1),
                ]
            )
            with suppress(InputError):
                step(*arguments)

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(work, range(3)))
    service.hear("d", "1", ADDRESS, "caller")
    kept = Counter(rows(db_url, "SELECT agent, judged FROM review_calls"))
    agents = quality.measure(service.engine, Scope()).agents
    assert kept == Counter({(a, v): n for a, c in agents.items() for v, n in c.verdicts.items()})
    assert kept.total() == len(rows(db_url, "SELECT id FROM calls"))
