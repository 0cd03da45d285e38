"""The sidebar in examples/crm_host.html, on a server that has a secret."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.driving import SPOKEN, LiveCall, Sidebar
from tests.running import ADDRESS, SECRET, Server, token

EXAMPLES = Path(__file__).parents[2] / "examples"
RECORD = "messages = []; addEventListener('message', (event) => messages.push(event.data))"


def host_site():
    handler = partial(SimpleHTTPRequestHandler, directory=EXAMPLES)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{site.server_port}"
        site.shutdown()


crm = pytest.fixture(host_site, scope="module", name="crm")
stranger = pytest.fixture(host_site, scope="module", name="stranger")


@pytest.fixture(scope="module")
def guarded(browser, crm, tmp_path_factory, bot_cache):
    folder = tmp_path_factory.mktemp("guarded")
    with Server(folder, bot_cache, MENPAI_ORIGINS=crm, MENPAI_SECRET=SECRET) as running:
        running.start()
        yield running


@pytest.fixture
def call(guarded):
    call = LiveCall(guarded)
    call.token = token("agent", call.id)
    call.say(*SPOKEN)
    return call


def embed(page, origin, call):
    page.goto(f"{origin}/crm_host.html")
    page.evaluate(RECORD)
    page.get_by_label("门牌服务").fill(f"http://127.0.0.1:{call.server.port}")
    page.get_by_label("通话编号").fill(call.id)
    page.get_by_label("令牌").fill(call.token)
    page.get_by_role("button", name="打开侧栏").click()
    return Sidebar(page, page.frame_locator("#sidebar"))


def test_the_crm_gets_the_address_once_confirmed_and_hears_when_it_changes(new_page, crm, call):
    page = new_page(1000)
    sidebar, ticket = embed(page, crm, call), page.get_by_label("收货地址")
    expect(sidebar.address).to_have_text(ADDRESS)
    assert page.evaluate("messages") == []
    sidebar.confirm.click()
    expect(ticket).to_have_value(ADDRESS)
    call.say("谢谢")
    sidebar.edit("district", "kf")
    expect(ticket).to_have_value("")
    sidebar.wait_until_saved()
    sidebar.confirm.click()
    expect(ticket).to_have_value(ADDRESS.replace("岳麓", "开福"))
    messages = page.evaluate("messages")
    kinds = [message["type"] for message in messages]
    assert kinds == ["menpai:confirmed", "menpai:reopened", "menpai:confirmed"]
    assert messages[-1]["result"]["call_id"] == call.id
    assert "turns" not in messages[-1]["result"]
    sidebar.find("#copy").click()
    expect(sidebar.notice).to_have_text("已复制")


def test_a_call_that_is_already_confirmed_is_sent_on_opening(new_page, crm, call):
    call.send({"type": "confirm"})
    page = new_page(1000)
    embed(page, crm, call)
    expect(page.get_by_label("收货地址")).to_have_value(ADDRESS)


def test_a_site_that_is_not_listed_cannot_frame_it(new_page, stranger, call):
    page = new_page(1000)
    with page.expect_console_message(lambda message: "frame-ancestors" in message.text):
        sidebar = embed(page, stranger, call)
    expect(sidebar.address).to_have_count(0)


def test_a_parent_that_is_not_listed_gets_no_message(new_page, crm, call):
    """The second guard, for where a proxy has dropped the header that forbids framing."""
    page = new_page(1000)
    page.route("**/sidebar.json*", lambda route: route.fulfill(json={"origins": []}))
    sidebar = embed(page, crm, call)
    with page.expect_console_message(lambda message: "target origin" in message.text):
        sidebar.confirm.click()
    page.frames[1].evaluate("(crm) => parent.postMessage('last', crm)", crm)
    page.wait_for_function("messages.length")
    assert page.evaluate("messages") == ["last"]


def test_the_page_says_when_its_token_has_expired(new_page, call):
    page = new_page()
    call.token = token("agent", call.id, 8)
    page.goto(call.url)
    expect(Sidebar(page).connection).to_contain_text("已过期")
