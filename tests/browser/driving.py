"""A call as a recogniser feeds it, and a sidebar as an agent uses it."""

import uuid
from urllib.parse import quote

from playwright.sync_api import expect

from tests.running import CALL, Client

SPOKEN = CALL[:3]


class LiveCall:
    def __init__(self, server, call_id=None):
        self.server = server
        self.id = call_id or uuid.uuid4().hex
        self.token = None

    @property
    def url(self):
        path = f"/webhooks/address/sidebar/{quote(self.id, safe='')}"
        query = f"?token={self.token}" if self.token else ""
        return f"http://127.0.0.1:{self.server.port}{path}{query}"

    def say(self, *texts, speaker="caller", final=True, route="assist"):
        turn = {"type": "turn", "speaker": speaker, "final": final}
        return self.send(*({**turn, "text": text} for text in texts), route=route)

    def send(self, *frames, route="assist"):
        with Client(lambda: self.server.connect(self.id, route)) as client:
            answer = client.opening
            for frame in frames:
                frame_id = uuid.uuid4().hex
                answer = client.ask({**frame, "id": frame_id})
                while answer.get("id") != frame_id:
                    answer = client.receive()
                assert answer["type"] != "error", answer
        return answer["result"]

    @property
    def stored(self):
        return self.send()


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
