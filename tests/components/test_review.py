"""The review page's routes, on a real `menpai serve`."""

import asyncio
from typing import get_args

import pytest
import requests

from menpai_components.quality_metrics import QualityMetrics
from menpai_components.review import SampleBody
from menpai_components.threads import Threads
from menpai_db.review.quality import Counts
from menpai_db.review.queue import Filter, Listed, Scope
from tests.components.test_api import OPERATIONS, SCHEMAS, check
from tests.running import ADDRESS, CALL, DOUBTED


def add_call(server, call_id, text, agent):
    meta = {"坐席工号": agent} if agent else {}
    server.http(
        f"calls/{call_id}/turns", {"id": 1, "speaker": "caller", "text": text, "meta": meta}
    )
    server.http(f"calls/{call_id}/end", {"id": 2})


def test_the_openapi_file_names_every_field():
    def named(*names):
        return {key for name in names for key in SCHEMAS[name]["properties"]}

    assert named("ListedCall") == set(Listed.__struct_fields__)
    assert named("Counts") == set(Counts.__struct_fields__)
    assert named("ReviewScope") == set(Scope.__struct_fields__) < set(SampleBody.__struct_fields__)
    assert named("ReviewScope", "ReviewFilter") == set(Filter.__struct_fields__)
    queues = SCHEMAS["ReviewFilter"]["properties"]["queue"]["enum"]
    assert queues == list(get_args(Filter.__annotations__["queue"]))


def test_a_listed_call_is_claimed_and_gone_on_from(server):
    for call_id in "listed-1", "listed-2":
        add_call(server, call_id, DOUBTED, "lister")
    answer = server.http("review/queue?agent=lister&limit=1")
    check(answer, OPERATIONS["GET", "/review/queue"])
    (first,) = answer.json()["calls"]
    assert (first["call_id"], answer.json()["count"]) == ("listed-1", 2)
    asked = {"desk": "a", "filter": {"agent": "lister"}, "after": first}
    assert server.http("review/next", asked).json()["call"]["call_id"] == "listed-2"
    refused = server.http("review/claim", {"desk": "b", "call_id": "listed-2"}).json()
    assert (refused["claimed"], refused["call"]["claimed_by"]) == (False, "")
    server.http("review/release", {"desk": "a"})
    assert server.http("review/claim", {"desk": "b", "call_id": "listed-2"}).json()["claimed"]


def test_an_empty_agent_is_the_calls_that_name_none(server):
    add_call(server, "nameless-1", CALL[0], None)
    add_call(server, "nameless-2", CALL[0], "named")
    calls = server.http("review/queue?agent=&text=nameless").json()["calls"]
    assert [call["call_id"] for call in calls] == ["nameless-1"]


def test_prometheus_gets_the_counts_of_the_quality_tab(server):
    for call_id, text in {"counted-1": ADDRESS, "counted-2": ADDRESS, "counted-3": DOUBTED}.items():
        add_call(server, call_id, text, "counted")
    assert server.http("review/sample", {"size": 5, "agent": "counted"}).json() == {"drawn": 2}
    server.http("calls/counted-1/edits", {"id": 3, "field": "roomno", "value": "9"})
    for call_id in "counted-1", "counted-2":
        server.http(f"calls/{call_id}/confirm", {"id": 4})
    total = server.http("review/quality?agent=counted").json()["total"]
    assert (total["checked"], total["sample_changed"], total["fields"]) == (2, 1, {"roomno": 1})
    for name in "handed_over", "checked", "changed", "sample_checked", "sample_changed":
        assert server.metric(f'menpai_quality_{name}{{agent="counted"}}') == total[name]
    assert server.metric('menpai_quality_calls{agent="counted",verdict="confirm"}') == 1
    assert server.metric('menpai_quality_changed_fields{agent="counted",field="roomno"}') == 1
    waiting = server.http("review/queue").json()["count"]
    assert server.metric('menpai_review_waiting{queue="doubted"}') == waiting > 0


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("queue?verdict=confirm", None),
        ("queue?limit=501", None),
        ("queue?since=yesterday", None),
        ("queue?until=9999-12-31", None),
        ("queue?since=0001-01-01", None),
        ("queue?text=%00", None),
        (f"queue?text={'a' * 201}", None),
        ("quality?agent=%00", None),
        ("next", {"desk": " "}),
        ("next", {"desk": "a", "after": {"call_id": "\0", "began_at": "2026-01-01T00:00:00Z"}}),
        ("next", {"desk": "a", "after": {"call_id": "c", "began_at": "0001-01-01T00:00:00+08:00"}}),
        ("claim", {"desk": "a", "call_id": "c" * 129}),
        ("sample", {"size": 0}),
    ],
)
def test_bad_input_is_refused_by_its_cause(server, path, body):
    answer = server.http(f"review/{path}", body)
    assert answer.status_code in (400, 422) and answer.json()["message"]


@pytest.mark.parametrize("path", ["review", "webhooks/address/review/"])
def test_other_addresses_lead_to_the_page_with_their_query(server, path):
    answer = requests.get(f"{server.url}{path}?call=a%2Fb")
    assert answer.url == f"{server.url}webhooks/address/review?call=a%2Fb"
    assert "复核" in answer.text


def test_a_database_that_fails_costs_prometheus_only_these_counts(service):
    counts = QualityMetrics(service.engine, Threads())
    assert b"menpai_review_waiting" in asyncio.run(counts.text())
    with service.writes.transaction() as connection:
        connection.exec_driver_sql("DROP TABLE review_counts")
    assert asyncio.run(counts.text()) == b""
