"""Two `menpai serve` processes that share PostgreSQL and Redis."""

import uuid
from contextlib import closing

import psycopg2
import pytest

from tests.receiver import Receiver
from tests.running import ADDRESS, CALL, Server, edit, eventually, menpai, rows, said, texts, turn
from tests.services import Redis


@pytest.fixture(scope="module")
def redis(tmp_path_factory):
    running = Redis(tmp_path_factory.mktemp("redis"))
    running.start()
    yield running
    running.stop()


@pytest.fixture(scope="module")
def receiver():
    with Receiver() as running:
        yield running


@pytest.fixture(scope="module")
def places(tmp_path_factory):
    folder = tmp_path_factory.mktemp("settings")
    (folder / "menpai.yaml").write_text("{places: places.csv, learn_from_edits: true}")
    (folder / "places.csv").write_text("名称,区划\n", "utf-8")
    return folder / "places.csv"


@pytest.fixture(scope="module")
def pair(tmp_path_factory, bot_cache, postgres, redis, receiver, places):
    shared = {"db_url": postgres.new_database(), "MENPAI_REDIS": redis.url, **receiver.settings}
    shared["MENPAI_CONFIG"] = str(places.with_name("menpai.yaml"))
    one, other = (Server(tmp_path_factory.mktemp(name), bot_cache, **shared) for name in "ab")
    one.launch()
    other.launch()
    with one, other:
        one.await_ready()
        other.await_ready()
        await_redis(1, one, other)
        yield one, other


def await_redis(connected, *servers):
    eventually(lambda: all(s.metric("menpai_redis_connected") == connected for s in servers))


def test_a_caller_on_one_and_a_sidebar_on_the_other_see_the_same_call(pair):
    one, other = pair
    with other.assist("shared") as sidebar, one.chat("shared") as caller:
        assert caller.ask(turn(0, "我在长沙", final=False)) == sidebar.receive()
        for n, text in enumerate(CALL[:3]):
            reply, frame = caller.ask(turn(n, text)), sidebar.receive()
            assert frame["result"] == {**reply["result"], "turns": reply["result"]["turns"][-2:]}
        sidebar.ask(edit("e", "roadno", "9号"))
        assert caller.ask(turn(3, "再说一遍"))["result"]["address"]["roadno"] == "9号"


def estate_heard(server, estate):
    frames = server.talk(f"next-{uuid.uuid4()}", turn(0, f"武汉洪山区{estate}3栋201"))
    return frames[-1]["result"]["address"]["poi"]


def test_an_edit_on_one_teaches_the_other_until_its_call_is_erased(pair):
    one, other = pair
    eventually(lambda: other.metric("menpai_ready_workers") == 2)
    words = said(0, "武汉洪山区宝利心语3栋201")
    *_, edited = one.talk("teacher", words, edit("e", "poi", "保利心语"), route="assist")
    assert edited["result"]["formatted"] == "湖北省武汉市洪山区保利心语3栋201室"
    assert len(rows(one.db_url, "SELECT * FROM lessons WHERE call_id = 'teacher'")) == 1
    assert estate_heard(other, "宝利心语") == "保利心语"
    assert menpai("erase", "teacher", "--db", one.db_url).returncode == 0
    assert estate_heard(other, "宝利心语") == "宝利心语"


def test_a_changed_places_file_is_taken_up_without_a_restart(pair, places):
    # Enough rows for the shared cache.
    others = "".join(f"第{number}大街,武汉市汉阳区\n" for number in range(3000))
    places.write_text(f"名称,区划\n锦绣龙城,武汉市洪山区\n{others}", "utf-8")
    for server in pair:
        eventually(lambda s=server: estate_heard(s, "锦袖龙城") == "锦绣龙城")


def test_the_webhook_tells_once_and_in_order_of_a_call_on_both(pair, receiver):
    one, other = pair
    receiver.answer = lambda post: 500 if post.call_id == "told" else 204
    one.talk("told", *(turn(n, text) for n, text in enumerate(CALL)))
    assert other.http("calls/told/cancel", {"id": "x"}).ok
    refused = 'menpai_webhook_tries_total{outcome="refused"}'
    eventually(lambda: one.metric(refused) + other.metric(refused))
    receiver.answer = lambda _: 204
    assert receiver.wait_for("told", 3) == ["call.confirmed", "call.ended", "call.cancelled"]
    log = one.log.read_text() + other.log.read_text()
    assert "status 500" in log and "private-word" not in log and "told" not in log


def test_a_long_silence_ends_a_call_once(pair, receiver):
    with pair[0].assist("silent") as sidebar:
        sidebar.ask(said(1, ADDRESS))
        with closing(psycopg2.connect(pair[0].db_url)) as connection, connection:
            earlier = "live_at = live_at - interval '10 minutes'"
            connection.cursor().execute(f"UPDATE calls SET {earlier} WHERE id = 'silent'")
        assert sidebar.receive()["result"]["ended"]
    assert receiver.wait_for("silent", 1) == ["call.ended"]
    assert receiver.events("silent")[0]["data"]["ready"]
    eventually(lambda: sum(each.metric("menpai_silent_calls_total") for each in pair) == 1)


def test_reviewers_on_each_get_different_calls(pair):
    for call_id in "queued-1", "queued-2":
        pair[0].talk(call_id, said(1, CALL[0]), {"type": "end", "id": 2}, route="assist")
    asked = [{"desk": str(n), "filter": {"text": "queued"}} for n in range(3)]
    calls = [pair[n % 2].http("review/next", asked[n]).json()["call"] for n in range(3)]
    assert [call and call["call_id"] for call in calls] == ["queued-1", "queued-2", None]


def test_turns_sent_to_both_at_once_are_each_stored_once_and_shown_in_one_order(pair):
    with pair[0].assist("race") as first, pair[1].assist("race") as second:
        for n in range(10):
            first.send(said(f"a{n}", f"你好{n}"))
            second.send(said(f"b{n}", f"喂{n}"))
        shown = [[], []]
        for sidebar, seen in zip((first, second), shown, strict=True):
            while len(seen) < 20:
                frame = sidebar.receive()
                assert frame["first_turn"] == len(seen)
                seen += texts(frame)
    stored = rows(pair[0].db_url, "SELECT text FROM turns WHERE call_id = 'race' ORDER BY position")
    assert shown[0] == shown[1] == [text for (text,) in stored]
    assert len(set(stored)) == 20


def test_without_redis_no_turn_is_missed_and_previews_return_with_it(pair, redis):
    one, other = pair
    with one.assist("no redis") as bridge, other.assist("no redis") as sidebar:
        redis.stop()
        await_redis(0, *pair)
        assert texts(bridge.ask(said(1, CALL[0]))) == texts(sidebar.receive()) == CALL[:1]
        assert one.http("ready").ok
        redis.start()
        await_redis(1, *pair)
        assert bridge.ask(said(2, CALL[1], final=False)) == sidebar.receive()


def test_a_server_recovers_by_itself_when_postgresql_returns(pair, postgres):
    one, _ = pair
    with one.chat("down") as caller:
        for n, text in enumerate(CALL[:3]):
            caller.ask(turn(n, text))
        postgres.stop()
        try:
            assert caller.ask(turn("yes", CALL[3]))["code"] == "unavailable"
            assert one.talk("another")[0]["code"] == "unavailable"
            eventually(lambda: one.http("ready").status_code == 503)
        finally:
            postgres.start()
        eventually(lambda: all(server.http("ready").ok for server in pair))
        assert caller.ask(turn("yes", CALL[3]))["result"]["status"] == "confirmed"


def test_a_locked_table_gives_an_error_that_can_be_retried(pair):
    one, _ = pair
    with one.assist("locked") as agent:
        with closing(psycopg2.connect(one.db_url)) as other_program:
            other_program.cursor().execute("LOCK TABLE calls IN EXCLUSIVE MODE")
            agent.send(said(1, CALL[0]))
            eventually(lambda: one.http("ready").status_code == 503)
            assert agent.receive()["code"] == "unavailable"
        assert texts(agent.ask(said(1, CALL[0]))) == CALL[:1]


def test_when_one_is_killed_the_call_goes_on_at_the_other(pair):
    """Last, since it kills a server."""
    one, other = pair
    with other.assist("killed") as sidebar:
        *_, read_back = one.talk("killed", *(turn(n, text) for n, text in enumerate(CALL[:3])))
        one.process.kill()
        _, again, saved = other.talk("killed", turn(2, CALL[2]), turn(3, CALL[3]))
        assert again == read_back
        assert (saved["result"]["status"], saved["result"]["formatted"]) == ("confirmed", ADDRESS)
        shown = []
        while len(shown) < 2 * len(CALL):
            shown += texts(sidebar.receive())
        assert shown == texts(saved)
