"""From the outbox to a receiver that is well, slow, down or failing, on every database."""

import base64
import logging
import random
import threading
import time
from contextlib import closing, contextmanager

import pytest
from standardwebhooks import Webhook, WebhookVerificationError

from menpai import InputError
from menpai_components import delivery, metrics
from menpai_components import receiver as posting
from menpai_components.background import Background
from menpai_components.receiver import Outcome, read_receiver
from menpai_db.database import StorageError
from menpai_db.outbox import Outbox
from menpai_db.service import CallService
from tests.examples.funasr import expired_certificate
from tests.receiver import KEY, Receiver
from tests.running import ADDRESS, eventually, free_port, rows

STORY = ["call.confirmed", "call.reopened", "call.cancelled", "call.ended"]
on_sqlite = pytest.mark.parametrize("db_url", ["sqlite"], indirect=True)


@pytest.fixture
def receiver(monkeypatch):
    monkeypatch.setattr(delivery, "FIRST_WAIT_SECONDS", 0.05)
    monkeypatch.setattr(delivery, "LONGEST_WAIT_SECONDS", 0.5)
    monkeypatch.setattr(delivery, "REST_SECONDS", 0.01)
    monkeypatch.setattr(delivery, "GRACE_SECONDS", 0.2)
    with Receiver() as running:
        for name, value in running.settings.items():
            monkeypatch.setenv(name, value)
        yield running


@contextmanager
def delivering(db_url):
    """With connections of its own, as another server has."""
    with closing(CallService(db_url)) as service:
        background = Background(service)
        try:
            yield
        finally:
            background.stop()


def confirm(service, call_id):
    service.hear(call_id, "1", ADDRESS, "caller")
    service.confirm(call_id, "2")


def tell_the_story(service, call_id):
    confirm(service, call_id)
    service.reopen(call_id, "3")
    service.cancel(call_id, "4")
    service.end(call_id, "5")


def await_empty(db_url):
    eventually(lambda: not rows(db_url, "SELECT id FROM outbox"))


def test_several_servers_deliver_each_event_once_and_in_order(service, db_url, receiver):
    dice, call_ids = random.Random(1), ["c", "C", "c ", "𠮷", *map(str, range(8))]
    receiver.answer = lambda _: dice.choice([200, 204, 500])
    with delivering(db_url), delivering(db_url), delivering(db_url):
        for call_id in call_ids:
            tell_the_story(service, call_id)
        await_empty(db_url)
    assert [receiver.wait_for(call_id, 4) for call_id in call_ids] == [STORY] * len(call_ids)
    assert len(receiver.tried) > len(receiver.taken)
    # A retry is the same message.
    sent = {(post.headers["webhook-id"], post.body) for post in receiver.tried}
    assert len(sent) == len(dict(sent)) == len(receiver.taken)


def test_events_outlast_a_receiver_that_is_down_and_a_restart(service, db_url, receiver, caplog):
    receiver.stop()
    tell_the_story(service, "工单-77")
    with caplog.at_level(logging.INFO), delivering(db_url):
        eventually(lambda: rows(db_url, "SELECT id FROM outbox WHERE tries > 2"))
    assert metrics.REGISTRY.get_sample_value("menpai_webhook_backlog") == 4
    assert rows(db_url, "SELECT count(*) FROM outbox WHERE tries > 0") == [(1,)]
    assert caplog.text.count("will be tried again: ClientConnectorError") == 1
    assert not any(word in caplog.text for word in ("工单", "枫林", "private-word", KEY[6:]))
    receiver.start()
    with delivering(db_url):
        assert receiver.wait_for("工单-77", 4) == STORY


def test_what_a_dead_server_had_claimed_is_sent_and_its_late_word_is_void(
    service, db_url, receiver
):
    tell_the_story(service, "c")
    outbox = Outbox(service.engine, service.writes)
    [event] = outbox.due(9)
    assert outbox.claim(event, 0) and not outbox.claim(event, 0)
    [again] = outbox.due(9)
    assert outbox.claim(again, 0)
    outbox.put_off(event, 3600, "too late")
    with delivering(db_url):
        assert receiver.wait_for("c", 4) == STORY


def test_an_event_is_stored_with_its_change_or_not_at_all(service, db_url, receiver):
    def fail(*_):
        raise StorageError("the disk is full")

    service.hear("c", "1", ADDRESS, "caller")
    service.followers.append(fail)
    with pytest.raises(StorageError):
        service.confirm("c", "2")
    assert service.result("c")["status"] == "open" and not rows(db_url, "SELECT id FROM outbox")


def test_erasing_reaches_the_outbox_even_during_a_post(service, db_url, receiver):
    receiver.answer = lambda post: receiver.hang() if post.call_id == "gone" else 204
    tell_the_story(service, "gone")
    with delivering(db_url):
        eventually(lambda: receiver.tried)
        service.erase("gone")
        service.purge()
        assert not rows(db_url, "SELECT id FROM outbox")
        receiver.released.set()
        tell_the_story(service, "kept")
        assert receiver.wait_for("kept", 4) == STORY
        await_empty(db_url)
    assert [post.call_id for post in receiver.tried].count("gone") == 1


@on_sqlite
def test_a_slow_answer_is_given_up_and_asked_for_again(service, db_url, receiver, monkeypatch):
    monkeypatch.setattr(posting, "TIMEOUT_SECONDS", 0.5)
    receiver.answer = receiver.hang
    tell_the_story(service, "c")
    with delivering(db_url):
        eventually(lambda: rows(db_url, "SELECT id FROM outbox WHERE failure LIKE 'no answer%'"))
        assert {post.event["type"] for post in receiver.tried} == {STORY[0]}
        receiver.answer = lambda _: 200
        await_empty(db_url)
    assert list(dict.fromkeys(receiver.wait_for("c", 4))) == STORY


@on_sqlite
def test_calls_that_always_hang_leave_room_for_the_others(service, db_url, receiver, monkeypatch):
    monkeypatch.setattr(posting, "TIMEOUT_SECONDS", 600)
    bad = [f"bad{number}" for number in range(delivery.MOST_AT_ONCE + 4)]

    def answer(post):
        if post.call_id not in bad:
            return 204
        is_first = [each.call_id for each in receiver.tried].count(post.call_id) == 1
        return 400 if is_first else receiver.hang()

    receiver.answer = answer
    for call_id in bad:
        confirm(service, call_id)
    with delivering(db_url):
        eventually(lambda: len(receiver.tried) >= len(bad) + delivery.MOST_RETRIES_AT_ONCE)
        tell_the_story(service, "good")
        assert receiver.wait_for("good", 4) == STORY
    assert len(receiver.tried) == len(bad) + delivery.MOST_RETRIES_AT_ONCE + 4


@on_sqlite
def test_a_stop_hands_back_what_hangs(service, db_url, receiver):
    receiver.answer = receiver.hang
    confirm(service, "c")
    with delivering(db_url):
        eventually(lambda: receiver.tried)
    eventually(lambda: rows(db_url, "SELECT failure FROM outbox") == [("the server stopped",)])
    assert len(Outbox(service.engine, service.writes).due(9)) == 1


@on_sqlite
def test_delivery_goes_on_after_the_database_has_failed(service, db_url, receiver, monkeypatch):
    failed, remove = threading.Event(), Outbox.remove

    def fail_once(outbox, event):
        if not failed.is_set():
            failed.set()
            raise StorageError("it is locked")
        remove(outbox, event)

    monkeypatch.setattr(Outbox, "remove", fail_once)
    monkeypatch.setattr(delivery, "CLAIM_SECONDS", 1)
    tell_the_story(service, "c")
    with delivering(db_url):
        await_empty(db_url)
    types = receiver.wait_for("c", 5)
    assert types[:2] == [STORY[0]] * 2 and list(dict.fromkeys(types)) == STORY


@on_sqlite
def test_it_follows_no_redirect_and_takes_no_proxy(service, db_url, receiver, monkeypatch):
    with Receiver() as elsewhere:
        for name in "http_proxy", "HTTP_PROXY":
            monkeypatch.setenv(name, f"http://127.0.0.1:{elsewhere.port}")
        for name in "no_proxy", "NO_PROXY":
            monkeypatch.delenv(name, raising=False)
        receiver.answer = lambda _: (307, {"Location": elsewhere.url})
        confirm(service, "c")
        with delivering(db_url):
            eventually(lambda: rows(db_url, "SELECT failure FROM outbox") == [("status 307",)])
    assert receiver.tried and not elsewhere.tried


@on_sqlite
def test_a_bad_certificate_gets_nothing(service, db_url, receiver, monkeypatch, tmp_path):
    receiver.stop()
    receiver.start(expired_certificate(tmp_path / "server.crt"))
    monkeypatch.setenv("MENPAI_WEBHOOK", receiver.url.replace("http", "https"))
    # Through this, the failure would be another.
    monkeypatch.setenv("https_proxy", f"http://127.0.0.1:{free_port()}")
    for name in "no_proxy", "NO_PROXY":
        monkeypatch.delenv(name, raising=False)
    confirm(service, "c")
    with delivering(db_url):
        [(failure,)] = eventually(
            lambda: rows(db_url, "SELECT failure FROM outbox WHERE failure > ''")
        )
    assert failure == "ClientConnectorCertificateError" and not receiver.tried


@on_sqlite
def test_retry_after_is_heeded(service, db_url, receiver, monkeypatch):
    monkeypatch.setattr(delivery, "LONGEST_WAIT_SECONDS", 600)
    receiver.answer = lambda _: (429, {"Retry-After": "300"})
    confirm(service, "c")
    with delivering(db_url):
        eventually(lambda: rows(db_url, "SELECT id FROM outbox WHERE failure = 'status 429'"))
        time.sleep(0.6)
    assert len(receiver.tried) == 1


def test_the_wait_doubles_up_to_ten_minutes():
    for tries, longest in (0, 2), (1, 4), (5, 64), (9, 600), (10**6, 600):
        assert longest / 2 <= delivery.back_off(tries, Outcome("refused")) <= longest
    assert delivery.back_off(0, Outcome("refused", wait_seconds=10**9)) == 600


@on_sqlite
def test_both_keys_verify_while_one_replaces_the_other(service, db_url, receiver, monkeypatch):
    new, other = ("whsec_" + base64.b64encode(byte * 32).decode() for byte in (b"\xfb", b"x"))
    monkeypatch.setenv("MENPAI_WEBHOOK_SECRET", f"{new.rstrip('=')}, {KEY}\n")
    confirm(service, "c")
    with delivering(db_url):
        receiver.wait_for("c", 1)
    [post] = receiver.taken
    assert Webhook(new).verify(post.body, post.headers)["data"]["result"]["formatted"] == ADDRESS
    with pytest.raises(WebhookVerificationError):
        Webhook(other).verify(post.body, post.headers)


@pytest.mark.parametrize(
    ("url", "secret", "cause"),
    [
        ("http://127.0.0.1/hunter2", "", "needs MENPAI_WEBHOOK_SECRET"),
        ("http://127.0.0.1/", "hunter2" * 8, "must be whsec_"),
        ("http://127.0.0.1/", "whsec_hunter2", "at least 24 bytes"),
        ("http://127.0.0.1/", f"{KEY} whsec_{'hunter2密' * 8}", "base64"),
        ("127.0.0.1/hunter2", KEY, "must be one URL"),
        ("ftp://127.0.0.1/", KEY, "must be one URL"),
        ("http://127.0.0.1:hunter2/", KEY, "must be one URL"),
        ("http://127.0.0.1/a http://127.0.0.1/b", KEY, "must be one URL"),
    ],
)
def test_a_bad_setting_is_named_and_not_quoted(monkeypatch, url, secret, cause):
    monkeypatch.setenv("MENPAI_WEBHOOK", url)
    monkeypatch.setenv("MENPAI_WEBHOOK_SECRET", secret)
    with pytest.raises(InputError, match=cause) as raised:
        read_receiver()
    assert "hunter2" not in str(raised.value)
