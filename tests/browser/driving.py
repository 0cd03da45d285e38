"""A call as a recogniser feeds it, and a sidebar as an agent uses it."""

import json
import uuid
from urllib.parse import quote

from playwright.sync_api import expect

from tests.running import CALL, Client, eventually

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


class Wire:
    """Sits between a page and the real server, and fails as a network does."""

    def __init__(self, page):
        self.carries_up = self.carries_down = True
        self.page, self.sent = page, []
        page.route_web_socket("**/assist/*", self._connect)

    def await_frame(self):
        # Playwright runs the routes only while it is being called.
        eventually(lambda: self.page.evaluate("true") and self.sent)

    def _connect(self, socket):
        self.socket, server = socket, socket.connect_to_server()

        def up(message):
            self.sent.append(json.loads(message))
            if self.carries_up:
                server.send(message)

        socket.on_message(up)
        server.on_message(lambda message: socket.send(message) if self.carries_down else None)


class InputMethod:
    """Chromium's own composition events, as a pinyin input method causes them."""

    def __init__(self, page):
        self.send = page.context.new_cdp_session(page).send

    def compose(self, letters):
        caret = {"selectionStart": len(letters), "selectionEnd": len(letters)}
        self.send("Input.imeSetComposition", {"text": letters, **caret})

    def press(self, key):
        self.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": key})

    def commit(self, characters):
        self.send("Input.insertText", {"text": characters})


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
        self.close = self.find("#close")
        self.doubts = self.find("#doubts li")
        self.hint = self.find(".hint")
        self.options = self.find("[role=option]")
        self.highlighted = self.find("[aria-selected=true]")

    def row(self, field):
        return self.find(f"[data-field={field}]")

    def value(self, field):
        return self.row(field).locator(".value")

    def marks(self, field):
        return self.row(field).locator(".marks")

    def choice(self, field, words):
        return self.row(field).locator(".choices button").filter(has_text=words)

    def input_method(self):
        return InputMethod(self.page)

    def open(self, field):
        if not self.row(field).locator("#typed").count():
            self.row(field).locator(".pencil").click()

    def edit(self, field, typed):
        self.open(field)
        self.box.fill(typed)
        self.box.press("Enter")
        expect(self.box).to_have_count(0)

    def save(self, field, typed):
        self.edit(field, typed)
        self.wait_until_saved()

    def wait_until_saved(self):
        expect(self.find(".mark.waiting")).to_have_count(0)
