import socket

import pytest
import typer

from menpai_cli.output import require
from tests.running import ADDRESS, CALL, menpai


def test_chat_talks_to_the_bot_and_can_go_on_with_a_call(server):
    options = ["chat", "--port", server.port, "--call-id", "终端/1"]
    first = menpai(*options, stdin="\n\n".join(CALL[:3]))
    second = menpai(*options, stdin=CALL[3])
    assert first.returncode == second.returncode == 0
    assert len(first.stdout.splitlines()) == 4
    assert second.stdout.splitlines() == [
        first.stdout.splitlines()[-1],
        f"门牌：好的，地址已保存：{ADDRESS}。",
    ]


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
