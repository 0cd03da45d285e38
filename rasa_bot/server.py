"""The bot and its demo page on one socket. None of Rasa's own HTTP routes is served."""

import gc
import logging
import socket
from collections.abc import Callable
from http import HTTPStatus
from pathlib import Path

from rasa.core.channels.channel import register
from rasa.utils.log_utils import configure_structlog
from sanic import HTTPResponse, Request, Sanic
from sanic.exceptions import SanicException
from sanic.response import redirect

from menpai_components import AddressChannel
from menpai_components.context import count_fault
from menpai_components.faults import ErrorAnswer
from menpai_components.shared import call_service
from menpai_components.web import Folder, error_response
from rasa_bot.agent import load_agent
from rasa_bot.engines import Engines
from rasa_bot.model import model_path

PAGE = Path(__file__).parent / "page"
# Past this a body is not read at all. Our routes have a lower limit of their own.
_LARGEST_REQUEST = 2**20
# Every client of a server that has failed connects at once.
_BACKLOG = 2048


def serve(listener: socket.socket, engines: Engines, on_ready: Callable[[], None]) -> None:
    """Answer on a bound socket until the process is told to stop."""
    # Left as it is, Rasa prints every message that it parses.
    configure_structlog(logging.WARNING)
    app = Sanic("menpai", configure_logging=False)
    app.config.REQUEST_MAX_SIZE = _LARGEST_REQUEST
    call_service().run_turn = engines.run
    register([AddressChannel()], app, "/webhooks/")
    app.ctx.agent = load_agent(model_path())

    files = Folder(PAGE)

    async def page(request: Request, name: str = "index.html") -> HTTPResponse:
        return files.response(name)

    async def review(request: Request) -> HTTPResponse:
        """Relative, so that it holds behind a proxy that adds a prefix."""
        return redirect(f"webhooks/address/review?{request.query_string}".removesuffix("?"))

    app.add_route(page, "/", name="index")
    app.add_route(review, "/review", name="review", strict_slashes=True)
    app.add_route(page, "/<name>", name="file", strict_slashes=True)
    app.error_handler.add(Exception, _answer_error)
    app.register_listener(lambda *_: on_ready(), "after_server_start")
    # Otherwise each full collection stops every call while it walks TensorFlow's objects.
    gc.collect()
    gc.freeze()
    app.run(sock=listener, backlog=_BACKLOG, access_log=False, motd=False)


def _answer_error(request: Request, error: Exception) -> HTTPResponse:
    """What Sanic itself refuses is answered as our routes answer."""
    if isinstance(error, SanicException) and 400 <= (status := error.status_code or 500) < 500:
        code = {404: "not_found", 413: "refused"}.get(status, "bad_request")
        return error_response(ErrorAnswer(code, status, HTTPStatus(status).phrase))
    return error_response(count_fault(error))
