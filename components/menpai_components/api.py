"""The HTTP routes. `openapi.yaml` describes them."""

import base64
import time
from collections.abc import Callable, Coroutine
from functools import partial
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from sanic import HTTPResponse, Request

import menpai
from menpai.gazetteer.suggesting import suggest
from menpai.limits import check_id
from menpai.result import Status, Verdict
from menpai_components import metrics
from menpai_components.access import admit
from menpai_components.context import ServerContext, count_fault, count_turn
from menpai_components.faults import AccessError, BadRequestError, BusyError, NotFoundError
from menpai_components.frames import UNREADABLE, StartBody, Time, TurnBody
from menpai_components.settings import LONGEST_FRAME
from menpai_components.tokens import Role
from menpai_components.web import Folder, json_response
from menpai_db.listing import Cursor

OPENAPI = Path(__file__).with_name("openapi.yaml")
PAGES = Path(__file__).with_name("pages")

Shape = TypeVar("Shape")


class ParseBody(msgspec.Struct):
    text: str


class CallsQuery(msgspec.Struct, forbid_unknown_fields=True):
    """A misspelt filter would otherwise list every call."""

    since: Time | None = None
    until: Time | None = None
    status: list[Status] = []
    verdict: list[Verdict] = []
    after: str | None = None
    limit: Annotated[int, msgspec.Meta(ge=1, le=500)] = 100


class PlacesQuery(msgspec.Struct):
    level: str
    q: str = ""
    within: list[str] = []
    near: list[str] = []


class Api:
    def __init__(self, context: ServerContext) -> None:
        self._context = context
        self._pages = Folder(PAGES, framed_by=context.settings.origins)
        self._description = msgspec.yaml.decode(OPENAPI.read_bytes())

    async def health(self, request: Request) -> HTTPResponse:
        return json_response({"status": "ok"})

    async def ready(self, request: Request) -> HTTPResponse:
        if not await self._context.is_ready():
            raise BusyError("a turn can't be answered and stored now, or the server is stopping")
        return json_response({"status": "ok"})

    async def metrics(self, request: Request) -> HTTPResponse:
        self._admit(request, "service")
        return HTTPResponse(generate_latest(metrics.REGISTRY), content_type=CONTENT_TYPE_LATEST)

    async def openapi(self, request: Request) -> HTTPResponse:
        return json_response(self._description)

    async def parse(self, request: Request) -> HTTPResponse:
        self._admit(request, "agent")
        body = _read_body(request, ParseBody)
        return json_response(await self._context.threads.run(menpai.parse, body.text))

    async def call(self, request: Request, call_id: str) -> HTTPResponse:
        self._admit(request, "agent", call_id)
        update = await self._context.threads.run(self._context.service.view, call_id)
        if not update.version:
            raise NotFoundError("there is no such call")
        return json_response(update.result)

    async def add_turn(self, request: Request, call_id: str) -> HTTPResponse:
        began = time.monotonic()
        self._admit(request, "agent", call_id)
        turn, service = _read_body(request, TurnBody), self._context.service
        commit = partial(turn.commit, service, call_id)
        count_turn("http", await self._context.rooms.change(call_id, turn.id, commit), began)
        return json_response(await self._context.threads.run(service.result, call_id))

    async def start_call(self, request: Request, call_id: str) -> HTTPResponse:
        self._admit(request, "agent", call_id)
        start, service = _read_body(request, StartBody), self._context.service
        await self._context.rooms.change(call_id, start.id, partial(start.commit, service, call_id))
        return json_response(await self._context.threads.run(service.result, call_id))

    async def calls(self, request: Request) -> HTTPResponse:
        self._admit(request, "service")
        query = _read_query(request, CallsQuery, lists=("status", "verdict"))
        after = _read_cursor(query.after) if query.after else None
        found = self._context.service.results(
            query.since, query.until, query.status, query.verdict, after, query.limit + 1
        )
        page = await self._context.threads.run(lambda: list(found))
        more = _write_cursor(page[-2].cursor) if len(page) > query.limit else None
        return json_response({"calls": [c._asdict() for c in page[: query.limit]], "next": more})

    async def places(self, request: Request) -> HTTPResponse:
        self._admit(request, "agent")
        query = _read_query(request, PlacesQuery, lists=("within", "near"))
        search = partial(suggest, query.level, query.q, query.within, query.near)
        found = await self._context.threads.run(search)
        places = [
            {"name": place.name, "path": [part.name for part in place.path], "code": place.code}
            for place in found
        ]
        return json_response({"places": places})

    async def sidebar(self, request: Request, call_id: str) -> HTTPResponse:
        try:
            self._admit(request, "agent", call_id)
        except AccessError as error:
            if not error.cause:
                raise
            # The page holds nothing of the call. It names the cause, and can take a new token.
            return self._pages.response("sidebar.html", count_fault(error).status)
        return self._pages.response("sidebar.html")

    async def sidebar_settings(self, request: Request) -> HTTPResponse:
        return json_response({"origins": self._context.settings.origins})

    async def static(self, request: Request, name: str) -> HTTPResponse:
        if name.endswith(".html"):
            raise NotFoundError("the sidebar is at sidebar/{call_id}")
        return self._pages.response(name)

    def _admit(self, request: Request, role: Role, call_id: str | None = None) -> None:
        grant = admit(self._context.settings, request, role, call_id)
        self._context.threads.check_running()
        if call_id is not None:
            check_id(call_id, "the call's id")
        if charged := call_id or grant.call:
            self._context.rates.charge(("http", charged))


ROUTES: list[tuple[str, str, Callable[..., Coroutine[Any, Any, HTTPResponse]]]] = [
    ("GET", "/", Api.health),
    ("GET", "/ready", Api.ready),
    ("GET", "/metrics", Api.metrics),
    ("GET", "/openapi.json", Api.openapi),
    ("POST", "/parse", Api.parse),
    ("GET", "/calls", Api.calls),
    ("GET", "/calls/<call_id>", Api.call),
    ("POST", "/calls/<call_id>/start", Api.start_call),
    ("POST", "/calls/<call_id>/turns", Api.add_turn),
    ("GET", "/places", Api.places),
    ("GET", "/sidebar/<call_id>", Api.sidebar),
    ("GET", "/sidebar.json", Api.sidebar_settings),
    ("GET", "/static/<name>", Api.static),
]


def _read_body(request: Request, shape: type[Shape]) -> Shape:
    if (size := len(request.body)) > LONGEST_FRAME:
        raise menpai.InputError(f"the body has {size} bytes, and the limit is {LONGEST_FRAME}")
    try:
        return msgspec.json.decode(request.body, type=shape)
    except UNREADABLE as error:
        raise BadRequestError(f"the body must be JSON in UTF-8: {error}") from None


def _read_query(request: Request, shape: type[Shape], lists: tuple[str, ...]) -> Shape:
    given = {key: values if key in lists else values[-1] for key, values in request.args.items()}
    given.pop("token", None)
    try:
        return msgspec.convert(given, shape, strict=False)
    except msgspec.ValidationError as error:
        raise BadRequestError(f"in the query: {error}") from None


def _write_cursor(cursor: Cursor) -> str:
    return base64.urlsafe_b64encode(msgspec.json.encode(cursor)).decode().rstrip("=")


def _read_cursor(text: str) -> Cursor:
    try:
        began, call_id = msgspec.json.decode(base64.urlsafe_b64decode(f"{text}=="), type=Cursor)
        check_id(call_id, "the call's id")
    except (*UNREADABLE, ValueError):
        raise BadRequestError("`after` must be the `next` of the page before") from None
    return began, call_id
