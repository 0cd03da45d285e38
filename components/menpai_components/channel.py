"""The `address` channel: its sockets and HTTP routes, as Rasa mounts them."""

from collections.abc import Callable, Coroutine
from typing import Any
from urllib.parse import unquote

from rasa.core.channels.channel import InputChannel
from sanic import Blueprint, HTTPResponse, Request

from menpai.call.step import warm_up
from menpai_components import background, logs
from menpai_components.access import check_local
from menpai_components.api import ROUTES, Api
from menpai_components.chat import CHANNEL, Bot, ChatRoute
from menpai_components.context import ServerContext, count_fault
from menpai_components.faults import BadRequestError, RequestError
from menpai_components.review import REVIEW_ROUTES, ReviewApi
from menpai_components.sanic_private import Websocket, is_websocket_route
from menpai_components.settings import read_settings
from menpai_components.shared import call_service
from menpai_components.sockets import AssistRoute
from menpai_components.web import error_response

Handler = Callable[..., Coroutine[Any, Any, HTTPResponse]]

_ROUTES: dict[type, list[tuple[str, str, Handler]]] = {Api: ROUTES, ReviewApi: REVIEW_ROUTES}


class AddressChannel(InputChannel):
    @classmethod
    def name(cls) -> str:
        return CHANNEL

    def blueprint(self, on_new_message: Bot) -> Blueprint:
        # A bad setting or database stops the server now, and not the first call.
        self._settings = read_settings()
        background.check_settings()
        # Closed again, since Rasa may fork. It connects anew when it is used.
        call_service().close()
        logs.redact_sanic()
        routes = Blueprint("address_webhook")

        @routes.listener("before_server_start")
        async def start(*_: object) -> None:
            warm_up()
            self._context = ServerContext(self._settings, call_service())
            self._apis = {kind: kind(self._context) for kind in _ROUTES}
            self._chat = ChatRoute(self._context, on_new_message)
            self._assist = AssistRoute(self._context)

        # Sanic runs these in reverse, so this comes before it cancels the sockets' handlers.
        @routes.listener("before_server_stop")
        async def stop(*_: object) -> None:
            await self._context.close()

        @routes.websocket("/chat/<call_id>")
        async def chat(request: Request, socket: Websocket, call_id: str) -> None:
            await self._chat.serve(request, socket, _unquoted(call_id))

        @routes.websocket("/assist/<call_id>")
        async def assist(request: Request, socket: Websocket, call_id: str) -> None:
            await self._assist.serve(request, socket, _unquoted(call_id))

        routes.middleware("request")(self._check_handshake)
        for kind, own in _ROUTES.items():
            for method, path, handler in own:
                route = self._mounted(kind, handler)
                routes.add_route(route, path, [method], name=handler.__name__)
        return routes

    def _check_handshake(self, request: Request) -> HTTPResponse | None:
        """A token is checked once the socket is open, where a page can read the refusal."""
        if not is_websocket_route(request):
            return None
        try:
            if not self._settings.secret:
                check_local(self._settings, request)
            if request.headers.get("upgrade", "").lower() != "websocket":
                raise BadRequestError("this route is a websocket")
        except RequestError as error:
            return error_response(count_fault(error))
        return None

    def _mounted(self, kind: type, handler: Handler) -> Handler:
        async def answer(request: Request, parts: list[str]) -> HTTPResponse:
            try:
                return await handler(self._apis[kind], request, *parts)
            except Exception as error:
                return error_response(count_fault(error))

        async def route(request: Request, **quoted: str) -> HTTPResponse:
            parts = list(map(_unquoted, quoted.values()))
            return await self._context.threads.to_the_end(answer(request, parts))

        return route


def _unquoted(part: str) -> str:
    """Bytes that are not UTF-8 become characters that an id may not hold."""
    return unquote(part, errors="surrogateescape")
