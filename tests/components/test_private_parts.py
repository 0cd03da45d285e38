"""Rasa's and Sanic's private parts: still there, and used in one place."""

import ast
import asyncio
import inspect
from pathlib import Path

import pytest
from rasa.core.agent import Agent
from rasa.engine.runner.dask import DaskGraphRunner
from sanic import Sanic
from sanic.server.protocols.websocket_protocol import WebSocketProtocol

from menpai_components.sanic_private import Websocket
from menpai_components.shared import call_service
from rasa_bot.agent import load_agent
from rasa_bot.model import model_path
from tests.running import CALL

ROOT = Path(__file__).parents[2]
PRIVATE = {
    "sanic_private.py": {"assembler", "io_proto", "fail_connection", "wait_for_connection_lost"},
    "rasa_private.py": {"graph_runner", "_graph_schema", "_instantiated_nodes"},
}


def test_no_other_module_reaches_into_them():
    found = {}
    for path in [*(ROOT / "components").rglob("*.py"), *(ROOT / "rasa_bot").rglob("*.py")]:
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("sanic.server"):
                assert path.name == "sanic_private.py"
            elif isinstance(node, ast.Attribute):
                is_ours = ast.unparse(node.value) in ("self", "cls", "super()")
                is_hidden = node.attr.startswith("_") and not node.attr.startswith("__")
                is_hidden &= node.attr not in ("_asdict", "_replace", "_make", "_fields")
                if not is_ours and (is_hidden or any(node.attr in s for s in PRIVATE.values())):
                    found.setdefault(path.name, set()).add(node.attr)
    assert found == PRIVATE


def test_sanic_still_has_what_is_used():
    assert "await self.assembler.put(" in inspect.getsource(Websocket.process_events)
    assert "self.io_proto = io_proto" in inspect.getsource(Websocket.connection_made)
    assert callable(WebSocketProtocol.abort)
    inspect.signature(Websocket.fail_connection).bind("self", 1008, "reason")
    inspect.signature(Websocket.wait_for_connection_lost).bind("self", 1)
    assert ".is_websocket = True" in inspect.getsource(Sanic._apply_route)


@pytest.fixture
def model(bot_cache, db_url, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(bot_cache))
    monkeypatch.setenv("RASA_TELEMETRY_ENABLED", "false")
    monkeypatch.setenv("RASA_CACHE_DIRECTORY", str(bot_cache))
    call_service.cache_clear()
    yield model_path()
    call_service.cache_clear()


def test_our_agent_answers_as_rasas_own_does_and_without_dask(model, monkeypatch):
    def lines(agent, call_id):
        return [asyncio.run(agent.handle_text(text, sender_id=call_id))[0]["text"] for text in CALL]

    wanted, ours = lines(Agent.load(model), "plain"), load_agent(model)
    monkeypatch.delattr(DaskGraphRunner, "run")
    assert lines(ours, "ours") == wanted
