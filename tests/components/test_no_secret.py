"""With no secret, a server is for this machine's own programs and its own pages."""

from types import SimpleNamespace

import pytest
from websockets.exceptions import InvalidStatusCode

from menpai_components.access import check_local
from menpai_components.faults import ForbiddenError
from menpai_components.settings import read_settings
from tests.running import ADDRESS, rows

STRANGERS = [
    {"Origin": "https://other.example"},
    {"Origin": "http://127.0.0.1:1"},
    {"Origin": "null"},
    {"X-Forwarded-For": "127.0.0.1"},
]
# What a page sends once its site's name has been pointed at loopback.
OTHER_HOSTS = [
    {"Host": "other.example", "Origin": "http://other.example"},
    {"Host": "127.0.0.1.other.example"},
    {"Host": "["},
]


@pytest.mark.parametrize("headers", STRANGERS + OTHER_HOSTS, ids=str)
def test_another_site_can_neither_read_nor_write(server, headers):
    for path in "calls", "calls/c", "sidebar/c", "metrics":
        assert server.http(path, headers=headers).status_code == 403
    turn = {"id": 1, "text": ADDRESS}
    assert server.http("calls/stranger/turns", turn, headers=headers).status_code == 403
    assert rows(server.db_url, "SELECT id FROM calls WHERE id = 'stranger'") == []
    for route in "chat", "assist":
        handshake = headers | {"Upgrade": "websocket", "Connection": "upgrade"}
        assert server.http(f"{route}/c", headers=handshake).status_code == 403


def test_a_socket_opens_for_our_own_page_and_for_a_program(server):
    for origin in server.url.rstrip("/"), None:
        with server.assist("local", origin=origin) as agent:
            assert agent.opening["type"] == "state"
    with pytest.raises(InvalidStatusCode, match="403"):
        server.assist("local", origin="https://other.example")
    assert server.http("calls", headers={"Host": f"localhost:{server.port}"}).status_code == 200


def test_another_machine_is_refused_whatever_it_claims():
    """A user's own Rasa listens everywhere, and these tests stay on loopback."""
    request = SimpleNamespace(ip="192.0.2.1", headers={"host": "localhost"})
    with pytest.raises(ForbiddenError, match="only this machine"):
        check_local(read_settings(), request)
