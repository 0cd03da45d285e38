"""The HTTP routes. `openapi.yaml` describes them."""

import base64
import time
from collections.abc import Callable, Coroutine
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import msgspec
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from sanic import HTTPResponse, Request

import menpai
from menpai.gazetteer.codes import as_choice
from menpai.gazetteer.suggesting import suggest
from menpai.limits import check_id
from menpai.result import Status, Verdict
from menpai_components import frames, metrics
from menpai_components.access import admit
from menpai_components.context import ServerContext, count_fault, count_turn
from menpai_components.faults import AccessError, BadRequestError, BusyError, NotFoundError
from menpai_components.frames import UNREADABLE, ActionBody, StartBody, Time, TurnBody
from menpai_components.quality_metrics import QualityMetrics
from menpai_components.reading import read_body, read_query
from menpai_components.tokens import Grant, Role
from menpai_components.web import Folder, json_response
from menpai_db.listing import Cursor
from menpai_db.service import Update

OPENAPI = Path(__file__).with_name("openapi.yaml")
PAGES = Path(__file__).with_name("pages")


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


class SameDoorQuery(msgspec.Struct, forbid_unknown_fields=True):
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
        self._quality = QualityMetrics(context.service.engine, context.threads)

    async def health(self, request: Request) -> HTTPResponse:
        return json_response({"status": "ok"})

    async def ready(self, request: Request) -> HTTPResponse:
        if not await self._context.is_ready():
            raise BusyError("a turn can't be answered and stored now, or the server is stopping")
        return json_response({"status": "ok"})

    async def metrics(self, request: Request) -> HTTPResponse:
        self._admit(request, "service")
        text = generate_latest(metrics.REGISTRY) + await self._quality.text()
        return HTTPResponse(text, content_type=CONTENT_TYPE_LATEST)

    async def openapi(self, request: Request) -> HTTPResponse:
        return json_response(self._description)

    async def parse(self, request: Request) -> HTTPResponse:
        self._admit(request, "agent")
        body = read_body(request, ParseBody)
        await self._context.threads.run(self._context.service.catch_up)
        return json_response(await self._context.threads.run(menpai.parse, body.text))

    async def call(self, request: Request, call_id: str) -> HTTPResponse:
        self._admit(request, "agent", call_id)
        return await self._whole_call(call_id)

    async def same_door(self, request: Request, call_id: str) -> HTTPResponse:
        # An agent's token is for one call, and these are other people's.
        self._admit(request, "reviewer", call_id)
        query = read_query(request, SameDoorQuery)
        key = (await self._stored(call_id)).result["door_key"]
        found = await self._context.threads.run(
            self._context.service.same_door, call_id, query.limit
        )
        return json_response({"door_key": key, "calls": [call._asdict() for call in found]})

    async def add_turn(self, request: Request, call_id: str) -> HTTPResponse:
        began = time.monotonic()
        self._admit(request, "agent", call_id)
        turn, service = read_body(request, TurnBody), self._context.service
        commit = partial(turn.commit, service, call_id)
        count_turn("http", await self._context.rooms.change(call_id, turn.id, commit), began)
        return await self._whole_call(call_id)

    async def start_call(self, request: Request, call_id: str) -> HTTPResponse:
        self._admit(request, "agent", call_id)
        start, service = read_body(request, StartBody), self._context.service
        await self._context.rooms.change(call_id, start.id, partial(start.commit, service, call_id))
        return await self._whole_call(call_id)

    async def edit(self, request: Request, call_id: str) -> HTTPResponse:
        return await self._act(request, call_id, frames.EditBody)

    async def undo(self, request: Request, call_id: str) -> HTTPResponse:
        return await self._act(request, call_id, frames.UndoBody)

    async def confirm(self, request: Request, call_id: str) -> HTTPResponse:
        return await self._act(request, call_id, frames.ConfirmBody)

    async def cancel(self, request: Request, call_id: str) -> HTTPResponse:
        return await self._act(request, call_id, frames.CancelBody)

    async def dismiss(self, request: Request, call_id: str) -> HTTPResponse:
        return await self._act(request, call_id, frames.DismissBody)

    async def reopen(self, request: Request, call_id: str) -> HTTPResponse:
        return await self._act(request, call_id, frames.ReopenBody)

    async def end(self, request: Request, call_id: str) -> HTTPResponse:
        return await self._act(request, call_id, frames.EndBody)

    async def gap(self, request: Request, call_id: str) -> HTTPResponse:
        return await self._act(request, call_id, frames.GapBody)

    async def calls(self, request: Request) -> HTTPResponse:
        self._admit(request, "service")
        query = read_query(request, CallsQuery, lists=("status", "verdict"))
        after = _read_cursor(query.after) if query.after else None
        found = self._context.service.results(
            query.since, query.until, query.status, query.verdict, after, query.limit + 1
        )
        page = await self._context.threads.run(lambda: list(found))
        more = _write_cursor(page[-2].cursor) if len(page) > query.limit else None
        return json_response({"calls": [c._asdict() for c in page[: query.limit]], "next": more})

    async def places(self, request: Request) -> HTTPResponse:
        self._admit(request, "agent")
        query = read_query(request, PlacesQuery, lists=("within", "near"))
        search = partial(suggest, query.level, query.q, query.within, query.near)
        found = await self._context.threads.run(search)
        return json_response({"places": list(map(as_choice, found))})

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
            raise NotFoundError("the pages are at sidebar/{call_id} and review")
        return self._pages.response(name)

    async def _act(self, request: Request, call_id: str, shape: type[ActionBody]) -> HTTPResponse:
        grant = self._admit(request, shape.role, call_id)
        action, service = read_body(request, shape), self._context.service
        if not await self._context.threads.run(service.versions, [call_id]):
            raise NotFoundError("there is no such call")
        commit = partial(action.commit, service, call_id, grant.name)
        await self._context.rooms.change(call_id, action.id, commit)
        return await self._whole_call(call_id)

    async def _whole_call(self, call_id: str) -> HTTPResponse:
        update = await self._stored(call_id)
        response = json_response(update.result)
        response.headers["Menpai-Version"] = str(update.version)
        return response

    async def _stored(self, call_id: str) -> Update:
        update = await self._context.threads.run(self._context.service.view, call_id)
        if not update.version:
            raise NotFoundError("there is no such call")
        return update

    def _admit(self, request: Request, role: Role, call_id: str | None = None) -> Grant:
        grant = admit(self._context.settings, request, role, call_id)
        self._context.threads.check_running()
        if call_id is not None:
            check_id(call_id, "the call's id")
        if charged := call_id or grant.call:
            self._context.rates.charge(("http", charged))
        return grant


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
    ("POST", "/calls/<call_id>/edits", Api.edit),
    ("POST", "/calls/<call_id>/undo", Api.undo),
    ("POST", "/calls/<call_id>/confirm", Api.confirm),
    ("POST", "/calls/<call_id>/cancel", Api.cancel),
    ("POST", "/calls/<call_id>/dismiss", Api.dismiss),
    ("POST", "/calls/<call_id>/reopen", Api.reopen),
    ("POST", "/calls/<call_id>/end", Api.end),
    ("POST", "/calls/<call_id>/gap", Api.gap),
    ("GET", "/calls/<call_id>/same-door", Api.same_door),
    ("GET", "/places", Api.places),
    ("GET", "/sidebar/<call_id>", Api.sidebar),
    ("GET", "/sidebar.json", Api.sidebar_settings),
    ("GET", "/static/<name>", Api.static),
]


def _write_cursor(cursor: Cursor) -> str:
    return base64.urlsafe_b64encode(msgspec.json.encode(cursor)).decode().rstrip("=")


def _read_cursor(text: str) -> Cursor:
    try:
        began, call_id = msgspec.json.decode(base64.urlsafe_b64decode(f"{text}=="), type=Cursor)
        check_id(call_id, "the call's id")
    except (*UNREADABLE, ValueError):
        raise BadRequestError("`after` must be the `next` of the page before") from None
    return began, call_id
