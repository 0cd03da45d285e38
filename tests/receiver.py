"""A webhook's receiver on loopback, which verifies each POST with the standard's library."""

import base64
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from standardwebhooks import Webhook

from tests.running import eventually, free_port

KEY = "whsec_" + base64.b64encode(b"a key for the tests, and no more").decode()


class Post(NamedTuple):
    event: dict
    headers: dict
    body: bytes
    at: float

    @property
    def call_id(self):
        return self.event["data"]["call_id"]


class Receiver:
    """`answer` takes a Post, and gives a status or a status and headers. It may take its time."""

    def __init__(self):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}/hook?key=private-word"
        self.settings = {"MENPAI_WEBHOOK": self.url, "MENPAI_WEBHOOK_SECRET": KEY}
        self.answer = lambda post: 204
        self.tried, self.taken = [], []
        self.released = threading.Event()
        self._server = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.released.set()
        self.stop()

    def start(self, tls=None):
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                with suppress(ConnectionError):
                    receiver._handle(self)

            def log_message(self, *_):
                pass

        class Server(ThreadingHTTPServer):
            request_queue_size = 128

        self._server = Server(("127.0.0.1", self.port), Handler)
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()

    def hang(self, _post=None):
        self.released.wait(120)
        return 500

    def events(self, call_id):
        return [post.event for post in self.taken if post.call_id == call_id]

    def wait_for(self, call_id, count):
        """The types of the call's events, once there are that many."""
        eventually(lambda: len(self.events(call_id)) >= count)
        return [event["type"] for event in self.events(call_id)]

    def _handle(self, request):
        body = request.rfile.read(int(request.headers["Content-Length"]))
        headers = dict(request.headers)
        post = Post(Webhook(KEY).verify(body, headers), headers, body, time.monotonic())
        self.tried.append(post)
        answer = self.answer(post)
        status, more = answer if isinstance(answer, tuple) else (answer, {})
        if status < 300:
            self.taken.append(post)
        request.send_response(status)
        for name, value in {"Content-Length": "0", **more}.items():
            request.send_header(name, value)
        request.end_headers()
