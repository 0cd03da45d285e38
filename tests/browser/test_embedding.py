"""The sidebar in examples/crm_host.html, framed by another site, on a server that has a secret."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.driving import SPOKEN, LiveCall, Sidebar, Wire
from tests.running import ADDRESS, SECRET, Server, token

EXAMPLES = Path(__file__).parents[2] / "examples"
RECORD = "messages = []; addEventListener('message', (event) => messages.push(event.data))"
DENY_STORAGE = "Object.defineProperty(window, 'sessionStorage', { get() { throw new Error() } })"


def host_site():
    handler = partial(SimpleHTTPRequestHandler, directory=EXAMPLES)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        yield f"http://localhost:{site.server_port}"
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
    return open_call(page, call)


def open_call(page, call):
    page.get_by_label("门牌服务").fill(f"http://127.0.0.1:{call.server.port}")
    page.get_by_label("通话编号").fill(call.id)
    page.get_by_label("令牌").fill(call.token)
    page.get_by_role("button", name="打开侧栏").click()
    return Sidebar(page, page.frame_locator("#sidebar"))


def send_token(page, new):
    page.get_by_label("令牌").fill(new)
    page.get_by_role("button", name="更新令牌").click()


def heard(page, count):
    """The kinds of the host's messages, once it has so many."""
    page.wait_for_function("(count) => messages.length >= count", arg=count)
    return [message["type"].removeprefix("menpai:") for message in page.evaluate("messages")]


def test_the_crm_gets_the_address_once_confirmed_and_hears_when_it_changes(new_page, crm, call):
    page = new_page(1000)
    sidebar, ticket = embed(page, crm, call), page.get_by_label("收货地址")
    expect(sidebar.address).to_have_text(ADDRESS)
    assert page.evaluate("messages") == []
    sidebar.confirm.click()
    expect(ticket).to_have_value(ADDRESS)
    call.say("谢谢", speaker="agent")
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
    sidebar.confirm.click()
    expect(sidebar.verdict).to_contain_text("已确认")
    page.frames[1].evaluate("(crm) => parent.postMessage('last', crm)", crm)
    page.wait_for_function("messages.length")
    assert page.evaluate("messages") == ["last"]


def test_the_crm_hears_that_an_edited_and_confirmed_room_was_corrected(new_page, crm, call):
    page = new_page(1000)
    sidebar = embed(page, crm, call)
    sidebar.save("roomno", "301")
    sidebar.confirm.click()
    assert heard(page, 1) == ["confirmed"]
    call.say("不对，房间是1601室")
    assert heard(page, 2) == ["confirmed", "reopened"]


def test_the_crm_hears_of_a_cancellation_a_dismissal_and_the_end(new_page, crm, call):
    page = new_page(1000)
    sidebar = embed(page, crm, call)
    sidebar.confirm.click()
    expect(sidebar.verdict).to_contain_text("已确认")
    sidebar.close.click()
    expect(page.locator("#standing")).to_have_text("已取消登记")
    sidebar.close.click()
    expect(sidebar.verdict).to_contain_text("地址完整")
    call.send({"type": "end"}, {"type": "dismiss"})
    expect(sidebar.verdict).to_contain_text("已标为无地址")
    assert heard(page, 6) == [
        "confirmed",
        "reopened",
        "cancelled",
        "reopened",
        "ended",
        "dismissed",
    ]
    here = [message["here"] for message in page.evaluate("messages")]
    assert here == [True, False, True, True, False, False]


def test_back_does_not_give_a_ticket_the_address_of_the_call_before(new_page, crm, call):
    page, second = new_page(1000), LiveCall(call.server)
    second.token = token("agent", second.id)
    own = second.say("杭州市余杭区文一西路969号")["formatted"]
    sidebar, ticket = embed(page, crm, call), page.get_by_label("收货地址")
    sidebar.confirm.click()
    expect(ticket).to_have_value(ADDRESS)
    open_call(page, second)
    expect(sidebar.address).to_have_text(own)
    page.evaluate("history.back()")
    assert heard(page, 2) == ["confirmed", "confirmed"]
    expect(ticket).to_have_value("")
    expect(sidebar.address).to_have_text(own)


def test_a_correction_made_while_the_frame_reloads_is_told(new_page, crm, call):
    call.send({"type": "confirm"})
    page = new_page(1000)
    page.add_init_script(DENY_STORAGE)
    embed(page, crm, call)
    assert heard(page, 1) == ["confirmed"]
    page.frames[1].goto("about:blank")
    call.say("不对，房间是1601室")
    page.frames[1].goto(call.url)
    assert heard(page, 2) == ["confirmed", "reopened"]
    expect(page.get_by_label("收货地址")).to_have_value("")


def test_a_bad_token_is_named_in_chinese_and_the_crm_can_send_another(new_page, crm, call):
    page, good, call.token = new_page(1000), call.token, ""
    sidebar = embed(page, crm, call)
    expect(sidebar.connection).to_contain_text("没有令牌")
    bad = {
        "已过期": token("agent", call.id, -1),
        "另一通电话": token("agent", "another"),
        "没有权限": token("caller", call.id),
        "无效": "x.y.z",
    }
    for words, each in bad.items():
        send_token(page, each)
        expect(sidebar.connection).to_contain_text(words)
    assert set(heard(page, 5)) == {"unauthorized"}
    causes = [message["cause"] for message in page.evaluate("messages")]
    assert causes == ["missing", "expired", "other_call", "role", "invalid"]
    send_token(page, good)
    expect(sidebar.address).to_have_text(ADDRESS)
    with page.frames[1].expect_navigation():
        page.frames[1].evaluate("location.reload()")
    expect(sidebar.address).to_have_text(ADDRESS)


def test_an_expired_token_hides_the_call_and_a_new_one_brings_it_back(new_page, crm, call):
    page = new_page(1000)
    wire = Wire(page)
    sidebar = embed(page, crm, call)
    wire.carries_up = False
    sidebar.edit("roomno", "301")
    send_token(page, token("agent", call.id, 2))
    expect(sidebar.connection).to_contain_text("已过期")
    expect(sidebar.connection).to_contain_text("1 项操作还没保存")
    expect(sidebar.find("body")).not_to_contain_text("枫林三路")
    expect(sidebar.confirm).to_be_hidden()
    expect(page.locator("#access")).to_contain_text("新的令牌")
    call.say("不对，房间是1601室")
    wire.carries_up = True
    send_token(page, call.token)
    expect(sidebar.marks("roomno")).to_contain_text("冲突")
    expect(sidebar.turns).to_have_count(len(SPOKEN) + 1)


def test_a_token_that_expires_offline_hides_the_call_too(new_page, open_sidebar, call):
    page = new_page()
    page.clock.install()
    sidebar = open_sidebar(call, page)
    page.context.set_offline(True)
    expect(sidebar.connection).to_contain_text("已离线")
    page.clock.fast_forward("02:00:00")
    expect(sidebar.connection).to_contain_text("已过期")
    expect(sidebar.find("body")).not_to_contain_text("枫林三路")
    # It was the page's clock that was wrong.
    page.context.set_offline(False)
    expect(sidebar.address).to_have_text(ADDRESS)


def test_another_site_cannot_press_the_sidebars_buttons(new_page, crm, call):
    page = new_page(1000)
    sidebar = embed(page, crm, call)
    expect(sidebar.address).to_have_text(ADDRESS)
    page.evaluate("frames[0].postMessage({type: 'menpai:command', command: 'confirm'}, '*')")
    sidebar.close.click()
    assert heard(page, 1) == ["cancelled"]


def test_the_review_page_asks_for_a_token_and_hides_its_call_when_that_expires(call, new_page):
    call.say(SPOKEN[0])
    page = new_page(1280, 760)
    page.goto(f"{call.server.url}review?call={call.id}&token={call.token}")
    expect(page.locator("#entry")).to_contain_text("这个令牌没有权限")
    address = page.frame_locator("iframe").locator("#formatted")
    page.get_by_label("令牌").fill(token("reviewer"))
    page.keyboard.press("Enter")
    expect(address).to_contain_text("岳麓区")
    expired = f"?call={call.id}&token={token('reviewer', seconds=-1)}"
    page.evaluate("(query) => history.replaceState(null, '', query)", expired)
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(page.locator("#entry")).to_contain_text("令牌已过期")
    assert "岳麓区" not in page.content() and len(page.frames) == 1
    page.get_by_label("令牌").fill(token("reviewer"))
    page.keyboard.press("Enter")
    expect(address).to_contain_text("岳麓区")
