"""`menpai replay --to`, into a real server."""

import asyncio
import json
import socket

import pytest
import websockets

from tests.menpai_cli.commands import EXAMPLES, json_lines, objects, run, save
from tests.running import ADDRESS, SECRET, Server, rows

DIALOGUE = EXAMPLES / "transcripts" / "dialogue.txt"


@pytest.fixture
def base(server):
    return f"http://127.0.0.1:{server.port}"


def play(path, url, speed=1000):
    return run("replay", path, "--to", url, "--speed", speed, "--json")


def test_a_sidebar_sees_previews_and_then_each_turn(base):
    async def watch():
        url = f"{base.replace('http', 'ws')}/webhooks/address/assist/watched"
        async with websockets.connect(url, max_queue=None) as sidebar:
            page = f"{base}/webhooks/address/sidebar/watched"
            done = await asyncio.to_thread(play, DIALOGUE, page, 4)
            frames = []
            while sum(frame["type"] == "state" for frame in frames) < 5:
                frames.append(json.loads(await asyncio.wait_for(sidebar.recv(), 30)))
        return done, frames

    done, frames = asyncio.run(watch())
    (result,) = objects(done)
    assert (result["call_id"], result["formatted"]) == ("watched", ADDRESS)
    assert [turn["speaker"] for turn in result["turns"]] == ["agent", "caller"] * 2
    assert frames[-2]["type"] == "preview" and frames[-2]["text"] in result["turns"][-1]["text"]
    assert frames[-1]["result"]["formatted"] == ADDRESS


def test_playing_again_resumes_and_never_joins_another_call(tmp_path, server, base):
    def said(*texts):
        call = {"call_id": "played", "turns": [{"speaker": "caller", "text": t} for t in texts]}
        return save(tmp_path / "call", json_lines(call))

    play(said("长沙市"), base)
    first, again = (objects(play(said("长沙市", "岳麓区"), base))[0] for _ in range(2))
    assert first == again and first["formatted"] == "湖南省长沙市岳麓区"
    assert objects(play(said("杭州市"), base))[0]["call_id"].startswith("played~")
    refused = play(said("宁波市"), f"{base}/webhooks/address/sidebar/played")
    assert refused.exit_code == 1 and "a different call is stored as played" in refused.stderr
    assert rows(server.db_url, "SELECT count(*) FROM turns WHERE call_id = 'played'") == [(2,)]


def test_a_url_that_cannot_serve_is_named_without_its_token():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        done = play(DIALOGUE, f"{url}/?token=SECRET")
        many = play(EXAMPLES / "calls.jsonl", f"{url}/webhooks/address/sidebar/one")
    assert done.exit_code == 1 and "can't play to" in done.stderr and "SECRET" not in done.stderr
    assert "the files hold more" in many.stderr
    assert "--to takes a URL" in play(DIALOGUE, "sidebar").stderr


def test_a_server_with_a_secret_needs_a_token(tmp_path, bot_cache, monkeypatch):
    with Server(tmp_path, bot_cache, MENPAI_SECRET=SECRET) as guarded:
        guarded.start()
        url = f"http://127.0.0.1:{guarded.port}"
        refused = play(DIALOGUE, url)
        in_url = play(DIALOGUE, f"{url}/?token={guarded.token}")
        monkeypatch.setenv("MENPAI_TOKEN", guarded.token)
        in_setting = play(DIALOGUE, url)
    assert refused.exit_code == 1 and "token" in refused.stderr
    assert objects(in_url)[0]["formatted"] == ADDRESS and objects(in_setting) == objects(in_url)
    assert guarded.token not in in_url.stderr
