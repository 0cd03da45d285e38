"""A call as a recogniser feeds it, and a sidebar as an agent uses it."""

import asyncio
import json
import uuid
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import websockets
from playwright.sync_api import expect

from tests.running import CALL

SPOKEN = CALL[:3]


class LiveCall:
    def __init__(self, server, token=None, call_id=None):
        self.server = server
        self.id = call_id or uuid.uuid4().hex
        self.token = token

    def url(self, route, scheme="http"):
        path = f"/webhooks/address/{route}/{quote(self.id, safe='')}"
        query = f"?token={self.token}" if self.token else ""
        return f"{scheme}://127.0.0.1:{self.server.port}{path}{query}"

    def say(self, *texts, speaker="caller", final=True, route="assist"):
        turn = {"type": "turn", "speaker": speaker, "final": final}
        return self.send(*({**turn, "text": text} for text in texts), route=route)

    def send(self, *frames, route="assist"):
        # Playwright's event loop has this thread.
        with ThreadPoolExecutor() as pool:
            return pool.submit(asyncio.run, self._exchange(route, frames)).result(60)

    @property
    def stored(self):
        return self.send()

    async def _exchange(self, route, frames):
        async with websockets.connect(self.url(route, "ws")) as socket:
            answer = json.loads(await socket.recv())
            for frame in frames:
                frame_id = uuid.uuid4().hex
                await socket.send(json.dumps({**frame, "id": frame_id}))
                while (answer := json.loads(await socket.recv())).get("id") != frame_id:
                    pass
                assert answer["type"] != "error", answer
        return answer["result"]


class Sidebar:
    def __init__(self, page, frame=None):
        self.page = page
        self.find = (frame or page).locator
        self.address = self.find("#formatted")
        self.verdict = self.find("#verdict")
        self.notice = self.find("#notice")
        self.connection = self.find("#connection")
        self.box = self.find("#typed")
        self.turns = self.find("#turns p")
        self.confirm = self.find("#confirm")
        self.undo = self.find("#undo")

    def row(self, field):
        return self.find(f"[data-field={field}]")

    def value(self, field):
        return self.row(field).locator(".value")

    def marks(self, field):
        return self.row(field).locator(".marks")

    def open(self, field):
        self.row(field).locator(".pencil").click()

    def edit(self, field, typed):
        self.open(field)
        self.box.fill(typed)
        self.box.press("Enter")
        expect(self.box).to_have_count(0)

    def wait_until_saved(self):
        expect(self.find(".mark.waiting")).to_have_count(0)
