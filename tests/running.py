"""Running the product as its users do."""

import asyncio
import json
import os
import subprocess
import sys
import threading
from pathlib import Path
from urllib.parse import quote, urlsplit

import websockets
from sqlalchemy import create_engine, text

MENPAI = str(Path(sys.executable).with_name("menpai"))
CALL = ["我在长沙岳麓区", "嗯枫林三路二百零八号", "桂语山居六栋一单元幺五零二", "对的"]
ADDRESS = "湖南省长沙市岳麓区枫林三路208号桂语山居6栋1单元1502室"


def menpai(*arguments, stdin=""):
    command = [MENPAI, *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", timeout=600)


def rows(url, query, **values):
    engine = create_engine(url, future=True)
    with engine.connect() as connection:
        found = [tuple(row) for row in connection.execute(text(query), values)]
    engine.dispose()
    return found


def turn(turn_id, words):
    return {"type": "turn", "id": turn_id, "text": words}


class Server:
    def __init__(self, folder):
        self.folder = folder
        self.database = folder / "calls.db"
        self.db_url = f"sqlite:///{self.database}"
        self.log = folder / "server.log"
        self.port = 0

    def start(self):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [MENPAI, "serve", "--port", str(self.port), "--db", self.db_url],
                env={**os.environ, "XDG_CACHE_HOME": str(self.folder / "cache")},
                cwd=self.folder,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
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

    def connect(self, call_id):
        path = f"/webhooks/address/chat/{quote(call_id, safe='')}"
        return websockets.connect(f"ws://127.0.0.1:{self.port}{path}")

    async def exchange(self, call_id, *frames):
        """The opening frame, then the answer to each frame, all on one socket."""
        async with self.connect(call_id) as socket:
            answers = [await socket.recv()]
            for frame in frames:
                await socket.send(json.dumps(frame) if isinstance(frame, dict) else frame)
                answers.append(await asyncio.wait_for(socket.recv(), 60))
        return [json.loads(answer) for answer in answers]

    def talk(self, call_id, *frames):
        return asyncio.run(self.exchange(call_id, *frames))
