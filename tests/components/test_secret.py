"""With a secret, in `menpai serve` and in a user's own Rasa server."""

import sqlite3
import sys
import time
from contextlib import closing, suppress

import jwt
import pytest
import requests

from menpai_components import tokens
from menpai_components.api import ROUTES
from menpai_components.review import REVIEW_ROUTES
from tests.running import (
    ADDRESS,
    CALL,
    SECRET,
    Server,
    edit,
    eventually,
    free_port,
    menpai,
    rows,
    said,
    token,
    turn,
)

SETTINGS = {
    "MENPAI_SECRET": SECRET,
    "MENPAI_ORIGINS": "https://crm.example",
    "MENPAI_MAX_SOCKETS": "5",
    "MENPAI_MAX_RATE": "10",
}
OPEN_ROUTES = ["/", "/ready", "/openapi.json", "/sidebar.json", "/static/<name>"]
SERVICE_ROUTES = ["/calls", "/metrics"]
REVIEWER_ROUTES = ["/calls/<call_id>/dismiss", "/calls/<call_id>/same-door"]
# These get past the guard, and are then refused for what they send.
NOT_A_TURN = "edits", "undo", "confirm", "cancel", "dismiss", "reopen", "end", "gap"


@pytest.fixture(scope="module", params=["menpai serve", "rasa run"])
def guarded(request, tmp_path_factory, bot_cache):
    with Server(tmp_path_factory.mktemp("guarded"), bot_cache, **SETTINGS) as running:
        if request.param == "menpai serve":
            running.start()
        else:
            start_rasa(running, *bot_cache.glob("menpai/*.tar.gz"))
        yield running


@pytest.fixture(scope="module", autouse=True)
def built_bot(server):
    """Its first start builds the model that `rasa run` is given."""


def start_rasa(running, model):
    (running.folder / "credentials.yml").write_text("menpai_components.AddressChannel:\n")
    running.port = free_port()
    running.settings = running.settings | {"RASA_TELEMETRY_ENABLED": "false"}
    options = f"--interface 127.0.0.1 --port {running.port} --credentials credentials.yml"
    running.launch([sys.executable, "-m", "rasa", "run", "--model", model, *options.split()])

    def answers():
        assert running.process.poll() is None, running.log.read_text()
        with suppress(requests.ConnectionError):
            return running.http("")

    eventually(answers, 300)


def body_for(path):
    return {"id": 1, "purpose": "visit"} if path.endswith("start") else {"id": 1, "text": ADDRESS}


def statuses(guarded, holder):
    """What each route that is not open to all answers."""
    return {
        path: guarded.http(
            path[1:].replace("<call_id>", "mine") + "?level=city" * (path == "/places"),
            body_for(path) if method == "POST" else None,
            token=holder,
        ).status_code
        for method, path, _ in reversed(ROUTES)
        if path not in OPEN_ROUTES
    }


def admitted(path):
    """A start gets past the guard, and is then too late for a call that has turns."""
    return 422 if path.endswith("start") else 400 if path.endswith(NOT_A_TURN) else 200


def opens(guarded, route, holder):
    with getattr(guarded, route)("mine", token=holder) as client:
        if client.opening["type"] == "error":
            assert client.opening["code"] == "forbidden" and "result" not in client.opening
            assert client.rest() == [] and client.socket.close_code == 1008
        return client.opening["type"] == "state"


def signed(key=SECRET, algorithm="HS256", **changes):
    claims = {"aud": "menpai", "role": "agent", "call": "mine", "exp": int(time.time()) + 86_400}
    claims = {name: value for name, value in (claims | changes).items() if value is not None}
    return jwt.encode(claims, key, algorithm)


BAD_TOKENS = {
    "missing": "",
    "not a token": "x.y.z",
    "expired": signed(exp=1),
    "for ever": signed(exp=None),
    "another secret": signed(key=SECRET[::-1]),
    "unsigned": signed(key=None, algorithm="none"),
    "another program's": signed(aud="crm"),
    "no call": signed(call=None),
    "unknown role": signed(role="admin"),
}


@pytest.mark.parametrize("name", BAD_TOKENS)
def test_a_bad_token_opens_nothing(guarded, name):
    assert set(statuses(guarded, BAD_TOKENS[name]).values()) == {401}
    assert not any(opens(guarded, route, BAD_TOKENS[name]) for route in ("chat", "assist"))


def test_a_caller_has_the_bot_and_nothing_else(guarded):
    caller = token("caller", "mine")
    assert set(statuses(guarded, caller).values()) == {403}
    assert not opens(guarded, "assist", caller)
    with guarded.chat("mine", token=caller) as client:
        assert client.ask(turn("hello", CALL[0]))["type"] == "reply"
        assert client.ask(edit("e", "road", "枫林路"))["type"] == "error"
        assert client.ask({"type": "confirm", "id": "ok"})["type"] == "error"
    assert rows(guarded.db_url, "SELECT kind FROM actions WHERE call_id = 'mine'") == []


def test_an_agent_has_one_call_and_a_service_has_all(guarded):
    for path, status in statuses(guarded, signed()).items():
        assert status == (403 if path in SERVICE_ROUTES + REVIEWER_ROUTES else admitted(path)), path
    other = token("agent", "Mine")
    assert {s for path, s in statuses(guarded, other).items() if "call" in path} == {403}
    for path, status in statuses(guarded, token("service")).items():
        assert status == admitted(path), path
    for route in "chat", "assist":
        holders = signed(), other, token("caller", "Mine"), token("service")
        assert [opens(guarded, route, holder) for holder in holders] == [True, False, False, True]


def test_only_a_reviewer_dismisses_and_each_holder_is_kept(guarded):
    agent, reviewer = signed(call="held", name="小王"), signed(role="reviewer", call=None, name=7)
    with guarded.assist("held", token=agent) as sidebar:
        sidebar.ask(edit("e", "road", "枫林路"))
        assert sidebar.ask({"type": "dismiss", "id": "no"})["code"] == "forbidden"
    assert guarded.http("calls/held/dismiss", {"id": "d"}, token=reviewer).json()["dismissed"]
    assert guarded.http("calls/held/same-door", token=reviewer).ok
    holders = rows(guarded.db_url, "SELECT holder FROM actions WHERE call_id = 'held'")
    assert sorted(holders) == [("7",), ("小王",)]


def test_a_token_goes_in_the_query_or_the_header_from_any_site(guarded):
    page = guarded.http(f"sidebar/mine?token={signed()}", token="")
    assert page.headers["Content-Security-Policy"].endswith("'self' https://crm.example")
    assert guarded.http("sidebar.json", token="").json() == {"origins": ["https://crm.example"]}
    headers = {"Authorization": f"Bearer {signed()}", "Origin": "https://shop.example"}
    with guarded.assist("mine", token="", extra_headers=headers) as agent:
        assert agent.opening["type"] == "state"


def test_a_refusal_names_what_is_wrong_with_the_token(guarded):
    holders = {
        "missing": "",
        "expired": BAD_TOKENS["expired"],
        "invalid": BAD_TOKENS["another secret"],
        "other_call": token("agent", "yours"),
        "role": token("caller", "mine"),
    }
    for cause, holder in holders.items():
        assert guarded.http("calls/mine", token=holder).json()["cause"] == cause
        with guarded.assist("mine", token=holder) as client:
            assert client.opening["cause"] == cause


def test_the_review_page_is_a_reviewers_whose_name_is_shown_and_stored(guarded):
    reviewer = tokens.issue(SECRET, "reviewer", None, 600, "王敏")
    for holder, status in ("", 401), (signed(), 403), (token("caller", "mine"), 403):
        for method, path, _ in REVIEW_ROUTES:
            answer = guarded.http(path[1:], {} if method == "POST" else None, token=holder)
            assert answer.status_code == status, path
    assert "令牌" in guarded.http("review", token="").text
    assert guarded.http("review", token=reviewer).status_code == 200
    guarded.http("calls/reviewed/turns", {"id": 1, "text": CALL[0]})
    claim = guarded.http("review/claim", {"desk": "d", "call_id": "reviewed"}, token=reviewer)
    assert claim.json()["call"]["claimed_by"] == "王敏"
    guarded.http("calls/reviewed/dismiss", {"id": 2}, token=reviewer)
    assert rows(guarded.db_url, "SELECT holder FROM actions WHERE call_id = 'reviewed'") == [
        ("王敏",)
    ]
    assert "王敏" not in guarded.http("review/agents", token=reviewer).json()["agents"]


def test_a_socket_ends_with_its_token(guarded):
    with guarded.assist("brief", token=token("agent", "brief", seconds=2)) as agent:
        *_, last = agent.opening, *agent.rest()
    assert (last["code"], last["message"]) == ("forbidden", "the token has expired")


def test_rasas_own_routes_are_no_way_round(guarded):
    root = f"http://127.0.0.1:{guarded.port}"
    for path in "conversations/mine/tracker", "conversations/mine/story", "domain", "status":
        assert requests.get(f"{root}/{path}").status_code == 404
    for path in "webhooks/rest/webhook", "model/parse", "conversations/mine/messages":
        assert requests.post(f"{root}/{path}", json={}).status_code == 404


def test_chat_takes_a_token_or_makes_one(guarded, monkeypatch):
    chat = ["chat", "--port", guarded.port]
    refused = menpai(*chat, stdin=CALL[0])
    assert refused.returncode == 1 and "needs a token" in refused.stderr
    assert menpai(*chat, "--token", token("caller", "given"), stdin=CALL[0]).returncode == 0
    monkeypatch.setenv("MENPAI_SECRET", SECRET)
    assert menpai(*chat, "--call-id", "made", stdin=CALL[0]).returncode == 0
    assert len(rows(guarded.db_url, "SELECT id FROM calls WHERE id IN ('given', 'made')")) == 2


def test_a_call_that_sends_too_fast_is_told_so_and_slows_no_other(guarded):
    with guarded.assist("fast") as agent:
        for _ in range(500):
            agent.send("{")
        assert "rate_limited" in {agent.receive()["code"] for _ in range(500)}
        assert guarded.talk("calm", said(1, CALL[0]), route="assist")[-1]["type"] == "state"
        eventually(lambda: agent.ask(said(1, CALL[0]))["type"] == "state")


def test_a_full_server_refuses_a_socket_until_one_closes(guarded):
    def has_room():
        return guarded.talk("one more")[0]["type"] == "state"

    eventually(lambda: not guarded.metric('menpai_open_sockets{route="assist"}'))
    clients = [guarded.assist(f"full-{n}") for n in range(5)]
    assert "limit of 5 sockets" in guarded.talk("one more")[0]["message"]
    for client in clients:
        client.close()
    eventually(has_room)


def test_the_log_holds_no_address_name_phone_or_token(guarded):
    phone, before = "13812345678", guarded.log.read_text()
    with guarded.chat(phone) as caller:
        caller.ask(turn(1, f"{ADDRESS}，我叫王小明，电话{phone}"))
        # A fault whose message quotes the address.
        with closing(sqlite3.connect(guarded.database)) as database, database:
            state = f'{{"status": "{ADDRESS}"}}'
            database.execute("UPDATE calls SET state = ? WHERE id = ?", (state, phone))
        assert caller.ask(turn(2, "对的"))["code"] == "internal"
    broken = {"Upgrade": "websocket", "Connection": "upgrade"}
    assert not guarded.http(f"chat/{phone}?token={guarded.token}", headers=broken).ok
    log = guarded.log.read_text()
    assert "ValidationError" in log.removeprefix(before)
    assert not [word for word in ("枫林", "王小明", phone, "eyJ", SECRET) if word in log]


def test_sigterm_answers_the_turn_in_hand_and_logs_no_error(guarded):
    """Last, since it stops the server."""
    before = guarded.log.read_text()
    with guarded.chat("last") as caller, guarded.assist("last") as sidebar:
        with closing(sqlite3.connect(guarded.database)) as other_writer:
            other_writer.execute("BEGIN IMMEDIATE")
            caller.send(turn(1, CALL[0]))
            with guarded.assist("other") as other:
                guarded.process.terminate()
                eventually(lambda: "stopping" in other.ask("{")["message"])
        for client, kind in (caller, "reply"), (sidebar, "state"):
            assert [frame["type"] for frame in client.rest()] == [kind]
            assert client.socket.close_code == 1001
    assert guarded.process.wait(60) == 0
    assert not list(guarded.folder.glob("*-wal"))
    assert rows(guarded.db_url, "SELECT verdict FROM calls WHERE id = 'last'") == [("incomplete",)]
    assert guarded.log.read_text() == before
