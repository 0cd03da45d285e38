"""The HTTP routes of a real `menpai serve`, and the OpenAPI file that describes them."""

from datetime import datetime, timezone
from typing import get_args

import jsonschema
import msgspec
import pytest
import requests

import menpai
from menpai import result
from menpai_components.api import OPENAPI, ROUTES, CallsQuery, PlacesQuery
from menpai_components.frames import ConfirmBody, EditBody, StartBody, TurnBody, UndoBody
from menpai_components.review import REVIEW_ROUTES
from tests.running import ADDRESS, CALL, edit, said, texts

DOCUMENT = msgspec.yaml.decode(OPENAPI.read_bytes())
SCHEMAS = DOCUMENT["components"]["schemas"]
OPERATIONS = {
    (method.upper(), path): operation
    for path, methods in DOCUMENT["paths"].items()
    for method, operation in methods.items()
}


def resolved(node):
    if "$ref" not in node:
        return node
    *_, group, name = node["$ref"].split("/")
    return DOCUMENT["components"][group][name]


def check(answer, operation):
    responses = operation["responses"]
    content = resolved(responses.get(str(answer.status_code)) or responses["default"])["content"]
    described = content[answer.headers["content-type"].split(";")[0]]
    if "schema" in described:
        schema = described["schema"] | {"components": DOCUMENT["components"]}
        jsonschema.Draft202012Validator(schema).validate(answer.json())


def test_the_file_names_every_route_and_no_other(server):
    routes = ROUTES + REVIEW_ROUTES
    served = {(method, path.replace("<", "{").replace(">", "}")) for method, path, _ in routes}
    assert set(OPERATIONS) == served
    assert server.http("openapi.json").json() == DOCUMENT


def test_the_file_names_every_field_and_value():
    for name in "Entity", "Turn", "Field", "Doubt", "Result":
        shape = getattr(result, name)
        assert set(SCHEMAS[name]["properties"]) == set(shape.__annotations__)
        assert set(SCHEMAS[name]["required"]) == shape.__required_keys__
    assert SCHEMAS["Status"]["enum"] == list(get_args(result.Status))
    assert SCHEMAS["Verdict"]["enum"] == list(get_args(result.Verdict))
    assert SCHEMAS["Field"]["properties"]["source"]["enum"] == list(get_args(result.Source))
    keys = SCHEMAS["Result"]["properties"]["address"]["propertyNames"]["enum"]
    assert keys == list(result.ADDRESS_KEYS)
    for path, query in ("/calls", CallsQuery), ("/places", PlacesQuery):
        names = [parameter["name"] for parameter in OPERATIONS["GET", path]["parameters"]]
        assert names == list(query.__struct_fields__)
    bodies = {"turns": TurnBody, "start": StartBody, "edits": EditBody, "undo": UndoBody}
    for path, shape in (bodies | {"confirm": ConfirmBody}).items():
        body = OPERATIONS["POST", f"/calls/{{call_id}}/{path}"]["requestBody"]["content"]
        assert set(body["application/json"]["schema"]["properties"]) == set(shape.__struct_fields__)


def test_each_example_in_the_file_gets_the_answer_that_it_describes(server):
    for (_, path), operation in OPERATIONS.items():
        parameters = [p for p in map(resolved, operation.get("parameters", [])) if "example" in p]
        given = {
            where: {p["name"]: p["example"] for p in parameters if p["in"] == where}
            for where in ("path", "query")
        }
        body = operation.get("requestBody", {}).get("content", {}).get("application/json", {})
        route = path[1:].format(**given["path"])
        answer = server.http(route, body.get("example"), params=given["query"])
        assert answer.status_code == 200, (path, answer.text)
        check(answer, operation)


def test_parse_gives_what_python_gives(server):
    assert server.http("parse", {"text": ADDRESS}).json() == menpai.parse(ADDRESS)


def test_a_turn_is_added_once_and_reaches_the_sidebar(server):
    path = "calls/%E5%B7%A5%E5%8D%95%2F1"
    with server.assist("工单/1") as sidebar:
        for n, text in [*enumerate(CALL[:3]), (0, CALL[0])]:
            answer = server.http(f"{path}/turns", {"id": n, "speaker": "caller", "text": text})
        assert [texts(sidebar.receive()) for _ in range(3)] == [[text] for text in CALL[:3]]
    assert answer.json() == server.http(path).json()
    assert (answer.json()["formatted"], len(answer.json()["turns"])) == (ADDRESS, 3)


def test_a_call_is_edited_on_its_version_confirmed_and_ended(server):
    def post(route, **body):
        return server.http(f"calls/worked/{route}", body)

    seen = int(post("turns", id=1, speaker="caller", text=ADDRESS).headers["Menpai-Version"])
    with server.assist("worked") as sidebar:
        sidebar.ask(edit("theirs", "roomno", "1602"))
        stale = post("edits", id="mine", field="roomno", value="1702", version=seen).json()
        assert sidebar.receive()["result"]["fields"] == stale["fields"]
    assert stale["fields"]["roomno"]["alternatives"] == ["1602室"]
    assert post("confirm", id="blind", version=seen).status_code == 409
    assert post("undo", id="undo", edit="mine").json()["address"]["roomno"] == "1602室"
    assert post("confirm", id="ok").json()["status"] == "confirmed"
    assert post("end", id="bye").json()["ended"]


def test_a_caller_who_hangs_up_ends_the_call_for_its_sidebars(server):
    with server.chat("hung up") as caller:
        caller.ask(said(1, CALL[0]))
        with server.assist("hung up") as sidebar:
            answer = caller.ask({"type": "end", "id": "bye"})
            assert answer == sidebar.receive() and answer["result"]["ended"]


def test_calls_are_listed_by_page(server):
    query = {"since": datetime.now(timezone.utc).isoformat(), "limit": 2}
    for n in range(4):
        server.http(f"calls/page-{n}/turns", {"id": 1, "text": ADDRESS if n else "你好"})
    first = server.http("calls", params=query).json()
    second = server.http("calls", params=query | {"after": first["next"]}).json()
    listed = [call["call_id"] for call in first["calls"] + second["calls"]]
    assert (listed, second["next"]) == ([f"page-{n}" for n in range(4)], None)
    (only,) = server.http("calls", params=query | {"verdict": "none"}).json()["calls"]
    assert only["call_id"] == "page-0"


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("parse", b"{", 400, "JSON"),
        ("parse", '{"text": "杭州"}'.encode("gbk"), 400, "UTF-8"),
        ("parse", b'{"x": ' + b"[" * 60_000, 400, "recursion"),
        ("parse", b'{"text": "%s"}' % (b"x" * 2001), 422, "limit"),
        ("parse", b" " * 70_000, 422, "limit is 65536"),
        ("calls/bad-http/turns", b'{"text": "x"}', 400, "`id`"),
        ("calls/bad-http/turns", b'{"id": 2, "text": "x", "final": false}', 400, "`final`"),
        ("calls/bad-http/turns", b'{"id": 1, "text": "other"}', 409, "other text"),
        ("calls/unknown", None, 404, "no such call"),
        ("calls/unknown/end", b'{"id": 1}', 404, "no such call"),
        ("calls/unknown/same-door", None, 404, "no such call"),
        ("calls/bad-http/undo", b'{"id": 2, "edit": "never made"}', 409, "can't be undone"),
        ("calls/bad-http/edits", b'{"id": 2, "field": "phone", "value": "abc"}', 422, "telephone"),
        ("calls/%FF", None, 422, "U+DCFF"),
        ("calls?limit=501", None, 400, "limit"),
        ("calls?status=saved", None, 400, "status"),
        ("calls?statuses=open", None, 400, "statuses"),
        ("calls?since=2025-01-01T00:00:00", None, 400, "timezone"),
        ("calls?since=0001-01-01T00:00:00%2B08:00", None, 422, "out of range"),
        ("calls?after=x", None, 400, "`next`"),
        ("places?q=yh", None, 400, "level"),
        ("places?level=road", None, 422, "level"),
        ("static/..%2Fapi.py", None, 404, "no such file"),
        ("static/sidebar.html", None, 404, "sidebar/"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_request_gets_its_cause(server, path, body, status, cause):
    server.http("calls/bad-http/turns", {"id": 1, "text": "你好"})
    answer = server.http(path, **({"data": body} if body else {}))
    assert answer.status_code == status and cause in answer.json()["message"]
    check(answer, OPERATIONS["POST", "/parse"])


def test_places_come_with_their_paths(server):
    query = {"level": "district", "q": "yh", "within": ["浙江省", "杭州市"]}
    best, *_ = server.http("places", params=query).json()["places"]
    assert best == {"name": "余杭区", "path": ["浙江省", "杭州市", "余杭区"], "code": "330110"}


def test_pages_load_nothing_from_outside_and_no_other_site_frames_them(server):
    for page in server.http("sidebar/c"), requests.get(server.url):
        policy = page.headers["Content-Security-Policy"]
        assert policy.startswith("default-src 'self';") and "unsafe" not in policy
        assert policy.endswith("frame-ancestors 'self'")


def test_metrics_count_turns_latency_verdicts_and_errors(server):
    names = [
        'menpai_turns_total{route="assist"}',
        'menpai_turn_seconds_count{route="assist"}',
        'menpai_verdicts_total{verdict="incomplete"}',
        'menpai_errors_total{code="bad_frame"}',
    ]
    before = list(map(server.metric, names))
    server.talk("counted", said(1, CALL[0]), said(1, CALL[0]), "{", route="assist")
    assert list(map(server.metric, names)) == [count + 1 for count in before]
