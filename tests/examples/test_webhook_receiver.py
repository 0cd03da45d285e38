"""The example receiver, fed from a real outbox."""

import subprocess
import sys
from pathlib import Path

import requests

from menpai_components.background import Background
from tests.receiver import KEY
from tests.running import ADDRESS, eventually, free_port, rows

EXAMPLE = Path(__file__).parents[2] / "examples" / "webhook_receiver.py"


def test_it_follows_a_call_and_refuses_what_is_not_signed(service, db_url, monkeypatch):
    port = free_port()
    monkeypatch.setenv("MENPAI_WEBHOOK", url := f"http://127.0.0.1:{port}/")
    monkeypatch.setenv("MENPAI_WEBHOOK_SECRET", KEY)
    command = [sys.executable, EXAMPLE, "--port", str(port)]
    example = subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8")
    background = Background(service)
    try:
        service.hear("c", "1", ADDRESS, "caller")
        service.confirm("c", "2")
        service.end("c", "3")
        service.cancel("c", "4")
        eventually(lambda: not rows(db_url, "SELECT id FROM outbox"))
        assert requests.post(url, json={"data": {}}, timeout=60).status_code == 401
    finally:
        background.stop()
        example.kill()
    printed = example.communicate()[0].splitlines()
    assert printed == [f"c: deliver to {ADDRESS}", "c: hold the delivery"]
