import socket
import time

import pytest
import typer

from menpai import InputError
from menpai_cli.output import require
from menpai_components import tokens
from menpai_components.settings import read_settings
from tests.running import ADDRESS, CALL, SECRET, menpai


def test_chat_talks_to_the_bot_and_can_go_on_with_a_call(server):
    options = ["chat", "--port", server.port, "--call-id", "终端/1"]
    first = menpai(*options, stdin="\n\n".join(CALL[:3]))
    second = menpai(*options, stdin=CALL[3])
    assert first.returncode == second.returncode == 0
    assert len(first.stdout.splitlines()) == 4
    question, saved = second.stdout.splitlines()
    assert question == first.stdout.splitlines()[-1]
    assert "已保存" in saved and ADDRESS in saved


def test_chat_gives_a_call_its_region_and_purpose(server):
    options = "--port", server.port, "--region", "南京市", "--purpose", "visit"
    opening, read_back, saved = menpai(
        "chat", *options, stdin="鼓楼区中山北路8号\n1"
    ).stdout.split()
    assert "上门服务" in opening and "南京市鼓楼区" in read_back and "已保存" in saved


def test_chat_with_no_bot_says_how_to_start_one():
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        done = menpai("chat", "--port", silent.getsockname()[1])
    assert done.returncode == 1 and "menpai serve" in done.stderr


def test_serve_names_a_port_that_is_taken(server, db_url):
    done = menpai("serve", "--port", server.port)
    assert done.returncode == 1 and f"127.0.0.1:{server.port}" in done.stderr


def test_serve_names_a_database_that_is_no_url():
    done = menpai("serve", "--port", 0, "--db", "calls.db")
    assert done.returncode == 1 and "sqlite:///calls.db" in done.stderr


def test_a_missing_extra_prints_its_install_command(capsys):
    with pytest.raises(typer.Exit):
        require("bot", "a_module_that_is_not_installed")
    assert 'pip install ".[bot]"' in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("MENPAI_SECRET", "short", "at least 32"),
        ("MENPAI_ORIGINS", "*", "not an origin"),
        ("MENPAI_ORIGINS", "https://crm.example;script-src", "not an origin"),
        ("MENPAI_REDIS", "127.0.0.1:6379", "must be a URL"),
        ("MENPAI_MAX_RATE", "0", "above 0"),
    ],
)
def test_a_bad_setting_is_named(monkeypatch, name, value, cause):
    monkeypatch.setenv(name, value)
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        read_settings()


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("MENPAI_WEBHOOK", "http://127.0.0.1/", "needs MENPAI_WEBHOOK_SECRET"),
        ("MENPAI_SILENCE_SECONDS", "10m", "must be a whole number"),
    ],
)
def test_serve_stops_at_a_bad_setting_of_its_background(monkeypatch, db_url, name, value, cause):
    monkeypatch.setenv(name, value)
    done = menpai("serve", "--port", 0)
    assert done.returncode == 1 and f"{name} {cause}" in done.stderr


def test_origins_are_taken_as_people_type_them(monkeypatch):
    monkeypatch.setenv("MENPAI_ORIGINS", " https://CRM.example:443/， http://crm.example:8080,")
    assert read_settings().origins == ("https://crm.example", "http://crm.example:8080")


def test_with_no_secret_serve_binds_to_loopback_only(db_url):
    # With the port taken, a broken guard would fail to bind, and so expose nothing.
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = menpai("serve", "--host", "0.0.0.0", "--port", taken.getsockname()[1])
    assert done.returncode == 1 and "set MENPAI_SECRET first" in done.stderr


def test_token_signs_what_it_is_asked_to(monkeypatch):
    monkeypatch.setenv("MENPAI_SECRET", SECRET)
    began = int(time.time())
    done = menpai("token", "--role", "agent", "--call-id", "工单 1", "--expires", "30m")
    grant = tokens.verify(SECRET, done.stdout.strip())
    assert (grant.role, grant.call) == ("agent", "工单 1")
    assert began <= grant.expires - 1800 <= time.time()


@pytest.mark.parametrize(
    ("secret", "options", "cause"),
    [
        ("", "--role service", "set MENPAI_SECRET"),
        (SECRET, "--role caller", "must name a call"),
        (SECRET, "--role service --call-id c", "names none"),
    ],
)
def test_token_says_what_is_missing(monkeypatch, secret, options, cause):
    monkeypatch.setenv("MENPAI_SECRET", secret)
    done = menpai("token", *options.split())
    assert (done.returncode, done.stdout) == (1, "") and cause in done.stderr
