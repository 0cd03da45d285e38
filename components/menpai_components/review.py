"""The review page's routes. `openapi.yaml` describes them."""

from collections.abc import Callable, Coroutine
from typing import Annotated, Any

import msgspec
from msgspec.structs import asdict
from sanic import HTTPResponse, Request
from sanic.response import redirect

from menpai.limits import check_id
from menpai_components.access import admit
from menpai_components.api import PAGES
from menpai_components.context import ServerContext, count_fault
from menpai_components.faults import AccessError
from menpai_components.frames import Time
from menpai_components.reading import read_body, read_query
from menpai_components.tokens import Grant
from menpai_components.web import Folder, json_response
from menpai_db.listing import Cursor
from menpai_db.review import quality, queue
from menpai_db.review.claiming import Claims, Desk
from menpai_db.review.queue import Filter, Scope

MOST_LISTED = MOST_DRAWN = 500


class QueueQuery(Filter, kw_only=True):
    limit: Annotated[int, msgspec.Meta(ge=1, le=MOST_LISTED)] = 50


class DeskBody(msgspec.Struct, forbid_unknown_fields=True):
    desk: str


class ClaimBody(DeskBody):
    call_id: str


class Place(msgspec.Struct):
    """Where a call stands in the queue. A call as it is listed will do."""

    began_at: Time
    call_id: str


class NextBody(DeskBody):
    filter: Filter = msgspec.field(default_factory=Filter)
    after: Place | None = None


class SampleBody(Scope, kw_only=True):
    size: Annotated[int, msgspec.Meta(ge=1, le=MOST_DRAWN)]


class ReviewApi:
    def __init__(self, context: ServerContext) -> None:
        self._context = context
        self._engine, self._writes = context.service.engine, context.service.writes
        self._claims = Claims(self._engine, self._writes)
        self._run = context.threads.run
        self._pages = Folder(PAGES, framed_by=context.settings.origins)

    async def review_page(self, request: Request) -> HTTPResponse:
        if request.path.endswith("/"):
            # The page's links are relative.
            return redirect(f"../review?{request.query_string}")
        try:
            self._admit(request)
        except AccessError as error:
            if not error.cause:
                raise
            # The page holds nothing of any call. It names the cause, and asks for a token.
            return self._pages.response("review.html", count_fault(error).status)
        return self._pages.response("review.html")

    async def review_queue(self, request: Request) -> HTTPResponse:
        self._admit(request)
        query = read_query(request, QueueQuery, blanks=("agent",))
        calls, count = await self._run(queue.page, self._engine, query, query.limit)
        return json_response({"calls": calls, "count": count})

    async def review_agents(self, request: Request) -> HTTPResponse:
        holder = self._admit(request).name
        agents = await self._run(quality.agents, self._engine)
        return json_response({"agents": agents, "holder": holder})

    async def review_next(self, request: Request) -> HTTPResponse:
        grant, body = self._admit(request), read_body(request, NextBody)
        after: Cursor | None = None
        if body.after:
            check_id(body.after.call_id, "the call's id")
            after = body.after.began_at, body.after.call_id
        call = await self._run(self._claims.take_next, _desk(body, grant), body.filter, after)
        return json_response({"call": call, "claimed": call is not None})

    async def review_claim(self, request: Request) -> HTTPResponse:
        grant, body = self._admit(request), read_body(request, ClaimBody)
        check_id(body.call_id, "the call's id")
        call, claimed = await self._run(self._claims.take, _desk(body, grant), body.call_id)
        return json_response({"call": call, "claimed": claimed})

    async def review_release(self, request: Request) -> HTTPResponse:
        grant, body = self._admit(request), read_body(request, DeskBody)
        await self._run(self._claims.release, _desk(body, grant))
        return json_response({"call": None, "claimed": False})

    async def review_sample(self, request: Request) -> HTTPResponse:
        self._admit(request)
        body = read_body(request, SampleBody)
        drawn = await self._run(queue.draw, self._engine, self._writes, body, body.size)
        return json_response({"drawn": drawn})

    async def review_quality(self, request: Request) -> HTTPResponse:
        self._admit(request)
        scope = read_query(request, Scope, blanks=("agent",))
        total, days, agents = await self._run(quality.measure, self._engine, scope)
        by_day = [{"day": day, **asdict(counts)} for day, counts in days.items()]
        by_agent = [{"agent": agent, **asdict(counts)} for agent, counts in agents.items()]
        return json_response({"total": total, "days": by_day, "agents": by_agent})

    def _admit(self, request: Request) -> Grant:
        grant = admit(self._context.settings, request, "reviewer")
        self._context.threads.check_running()
        return grant


REVIEW_ROUTES: list[tuple[str, str, Callable[..., Coroutine[Any, Any, HTTPResponse]]]] = [
    ("GET", "/review", ReviewApi.review_page),
    ("GET", "/review/queue", ReviewApi.review_queue),
    ("GET", "/review/agents", ReviewApi.review_agents),
    ("POST", "/review/next", ReviewApi.review_next),
    ("POST", "/review/claim", ReviewApi.review_claim),
    ("POST", "/review/release", ReviewApi.review_release),
    ("POST", "/review/sample", ReviewApi.review_sample),
    ("GET", "/review/quality", ReviewApi.review_quality),
]


def _desk(body: DeskBody, grant: Grant) -> Desk:
    check_id(body.desk, "`desk`")
    return Desk(body.desk, grant.name or "")
