"""The component and the channel under Rasa's own `rasa run`."""

import asyncio
import json
import os
import socket
import subprocess
import sys
import time
from contextlib import suppress
from urllib.request import Request, urlopen

import pytest

from tests.running import CALL, Server, rows, turn


@pytest.fixture(scope="module")
def rasa(server, tmp_path_factory):
    """Rasa's server, with the model that `menpai serve` built."""
    (model,) = server.folder.glob("cache/menpai/*.tar.gz")
    plain = Server(tmp_path_factory.mktemp("rasa"))
    (plain.folder / "credentials.yml").write_text("rest:\nmenpai_components.AddressChannel:\n")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        plain.port = probe.getsockname()[1]
    options = (
        f"--interface 127.0.0.1 --port {plain.port} --enable-api --credentials credentials.yml"
    )
    with plain.log.open("w") as log:
        plain.process = subprocess.Popen(
            [sys.executable, "-m", "rasa", "run", "--model", model, *options.split()],
            env={**os.environ, "MENPAI_DB": plain.db_url, "RASA_TELEMETRY_ENABLED": "false"},
            cwd=plain.folder,
            stdout=log,
            stderr=log,
        )
    try:
        for _ in range(300):
            assert plain.process.poll() is None, plain.log.read_text()
            with suppress(OSError):
                ask(plain, "webhooks/address/")
                break
            time.sleep(1)
        yield plain
    finally:
        plain.stop()


def ask(rasa, route, **body):
    data = json.dumps(body).encode() if body else None
    with urlopen(Request(f"http://127.0.0.1:{rasa.port}/{route}", data), timeout=120) as answer:
        return json.load(answer)


def test_model_parse_gives_entities_and_stores_nothing(rasa):
    before = rows(rasa.db_url, "SELECT count(*) FROM turns")
    parsed = ask(rasa, "model/parse", text=CALL[0])
    found = [(e["entity"], e["value"], e["start"], e["end"]) for e in parsed["entities"]]
    assert found == [("city", "长沙", 2, 4), ("district", "岳麓区", 4, 7)]
    assert rows(rasa.db_url, "SELECT count(*) FROM turns") == before


def test_another_channel_gets_the_bots_question(rasa):
    (answer,) = ask(rasa, "webhooks/rest/webhook", sender="rest", message=CALL[0])
    assert "哪条路" in answer["text"]
    assert rows(rasa.db_url, "SELECT verdict FROM calls WHERE id = 'rest'") == [("incomplete",)]


def test_rasa_gets_offsets_into_its_own_text_and_slots_that_copy_the_call(rasa):
    asyncio.run(rasa.exchange("socket", turn("1", f"  {CALL[0]} ")))
    tracker = ask(rasa, "conversations/socket/tracker")
    message = tracker["latest_message"]
    spans = [e for e in message["entities"] if "start" in e]
    assert [message["text"][e["start"] : e["end"]] for e in spans] == ["长沙", "岳麓区"]
    assert tracker["slots"]["address"] == "湖南省长沙市岳麓区"
    assert tracker["slots"]["address_status"] == "open"
