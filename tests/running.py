"""Running the product as its users do."""

import asyncio
import json
import os
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from urllib.parse import quote, urlsplit

import requests
import websockets
from sqlalchemy import create_engine, text

from menpai.io.transcripts.reading import TranscribedCall
from menpai_components import tokens

MENPAI = str(Path(sys.executable).with_name("menpai"))
CALL = ["我在长沙岳麓区", "嗯枫林三路二百零八号", "桂语山居六栋一单元幺五零二", "对的"]
ADDRESS = "湖南省长沙市岳麓区枫林三路208号桂语山居6栋1单元1502室"
# Its district is misheard.
DOUBTED = "杭州余航区文一西路969号"
SECRET = "a secret for the tests, and for nothing else"
PATIENCE = 60


def menpai(*arguments, stdin=""):
    command = [MENPAI, *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", timeout=600)


def replay(archive, call_id, turns, **more):
    return archive.replay(TranscribedCall("", (call_id,), turns, **more)).result


def rows(url, query, **values):
    engine = create_engine(url, future=True)
    with engine.connect() as connection:
        found = [tuple(row) for row in connection.execute(text(query), values)]
    engine.dispose()
    return found


def turn(turn_id, words, **more):
    return {"type": "turn", "id": turn_id, "text": words, **more}


def said(turn_id, words, **more):
    return turn(turn_id, words, speaker="caller", **more)


def edit(edit_id, field, value):
    return {"type": "edit", "id": edit_id, "field": field, "value": value}


def texts(frame):
    return [each["text"] for each in frame["result"]["turns"]]


def token(role, call_id=None, seconds=3600):
    return tokens.issue(SECRET, role, call_id, seconds)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def eventually(condition, seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "it did not come about"
        time.sleep(0.1)
    return outcome


class Server:
    """`settings` are its environment. `cache` is a folder in which servers share one built bot."""

    def __init__(self, folder, cache=None, db_url=None, **settings):
        self.folder = folder
        self.database = folder / "calls.db"
        self.db_url = db_url or f"sqlite:///{self.database}"
        self.log = folder / "server.log"
        self.port = 0
        self.settings = settings
        self.token = token("service") if "MENPAI_SECRET" in settings else None
        if cache:
            (folder / "cache").symlink_to(cache)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        self.launch()
        self.await_ready()

    def launch(self, command=None):
        command = command or [MENPAI, "serve", "--port", str(self.port)]
        ours = {"XDG_CACHE_HOME": str(self.folder / "cache"), "MENPAI_DB": self.db_url}
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                command,
                env=os.environ | ours | self.settings,
                cwd=self.folder,
                stdout=subprocess.PIPE if command[0] == MENPAI else log,
                stderr=log,
                text=True,
            )

    def await_ready(self):
        watchdog = threading.Timer(300, self.process.kill)
        watchdog.start()
        line = self.process.stdout.readline()
        watchdog.cancel()
        assert "http://127.0.0.1:" in line, self.log.read_text()
        self.url = line.split()[-1]
        self.port = urlsplit(self.url).port

    def stop(self):
        self.process.kill()
        self.process.communicate()

    def connect(self, call_id, route="chat", token=None, **options):
        """`token` is the server's own unless it is given; "" sends none."""
        token = self.token if token is None else token
        path = f"{route}/{quote(call_id, safe='')}" + (f"?token={token}" if token else "")
        url = f"ws://127.0.0.1:{self.port}/webhooks/address/{path}"
        return websockets.connect(url, max_size=None, open_timeout=PATIENCE, **options)

    async def exchange(self, call_id, *frames, route="chat"):
        """The opening frame, then the answer to each frame, all on one socket."""
        async with self.connect(call_id, route) as socket:
            answers = [await socket.recv()]
            for frame in frames:
                await socket.send(json.dumps(frame) if isinstance(frame, dict) else frame)
                answers.append(await asyncio.wait_for(socket.recv(), PATIENCE))
        return [json.loads(answer) for answer in answers]

    def talk(self, call_id, *frames, route="chat"):
        return asyncio.run(self.exchange(call_id, *frames, route=route))

    def chat(self, call_id, **options):
        return Client(lambda: self.connect(call_id, "chat", **options))

    def assist(self, call_id, **options):
        return Client(lambda: self.connect(call_id, "assist", **options))

    def http(self, path, body=None, token=None, **options):
        """A POST if it has a body."""
        token = self.token if token is None else token
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return requests.request(
            "GET" if body is None and "data" not in options else "POST",
            f"http://127.0.0.1:{self.port}/webhooks/address/{path}",
            json=body,
            headers=headers | options.pop("headers", {}),
            timeout=PATIENCE,
            **options,
        )

    def metric(self, name):
        lines = self.http("metrics").text.splitlines()
        return sum(float(line.split()[-1]) for line in lines if line.split()[0] == name)


@cache
def _client_loop():
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop


class Client:
    """An open socket that a test can drive without being async. `opening` is its first frame."""

    def __init__(self, connect):
        self.socket = self.run(connect)
        self.opening = self.receive()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def run(self, start):
        async def finish():
            started = start()
            return await started if hasattr(started, "__await__") else started

        return asyncio.run_coroutine_threadsafe(finish(), _client_loop()).result(PATIENCE)

    def send(self, frame):
        self.run(lambda: self.socket.send(json.dumps(frame) if isinstance(frame, dict) else frame))

    def receive(self):
        return json.loads(self.run(self.socket.recv))

    def ask(self, frame):
        self.send(frame)
        return self.receive()

    def rest(self):
        """The frames that come before the server hangs up."""
        frames = []
        with suppress(websockets.ConnectionClosed):
            while True:
                frames.append(self.receive())
        return frames

    def close(self):
        self.run(self.socket.close)
