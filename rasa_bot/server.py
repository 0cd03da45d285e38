"""The bot and its demo page in one process. None of Rasa's own HTTP routes is served."""

import logging
import socket
from collections.abc import Callable
from pathlib import Path

from rasa.core.agent import Agent
from rasa.core.channels.channel import register
from rasa.core.tracker_store import InMemoryTrackerStore
from rasa.shared.core.domain import Domain
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.utils.log_utils import configure_structlog
from sanic import Request, Sanic, response

from menpai_components import AddressChannel
from rasa_bot.model import model_path

PAGE = Path(__file__).parent / "page"
_PAGE_FILES = {
    "/": ("index.html", "text/html"),
    "/chat.css": ("chat.css", "text/css"),
    "/chat.js": ("chat.js", "text/javascript"),
}
_PAGE_HEADERS = {"Content-Security-Policy": "default-src 'self'; img-src data:"}


class ForgetfulTrackerStore(InMemoryTrackerStore):
    """The database owns each call. A kept tracker would only slow every turn and fill memory."""

    async def save(self, tracker: DialogueStateTracker) -> None:
        return None


def serve(listener: socket.socket, on_ready: Callable[[], None]) -> None:
    """Answer on a bound socket until the process is told to stop."""
    # Left as it is, Rasa prints every message that it parses.
    configure_structlog(logging.WARNING)
    app = Sanic("menpai", configure_logging=False)
    register([AddressChannel()], app, "/webhooks/")
    app.ctx.agent = Agent.load(model_path(), tracker_store=ForgetfulTrackerStore(Domain.empty()))

    async def page(request: Request) -> response.HTTPResponse:
        name, kind = _PAGE_FILES[request.path]
        return await response.file(
            PAGE / name, mime_type=f"{kind}; charset=utf-8", headers=dict(_PAGE_HEADERS)
        )

    for route, (name, _) in _PAGE_FILES.items():
        app.add_route(page, route, name=name.replace(".", "_"), strict_slashes=True)
    app.register_listener(lambda *_: on_ready(), "after_server_start")
    app.run(sock=listener, access_log=False, motd=False)
