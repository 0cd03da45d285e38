"""What a reviewer does in the review page."""

import re
import uuid
from contextlib import closing
from datetime import datetime, timedelta, timezone
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from menpai_db.archive import Archive
from tests.browser.driving import Sidebar
from tests.running import ADDRESS, CALL, DOUBTED, eventually, replay, rows

# In Beijing: noon on 1 March.
NOON = datetime(2025, 3, 1, 4, tzinfo=timezone.utc)


class Shift:
    """Replayed calls of one agent, by whom a test tells its own from the server's others."""

    def __init__(self, server, archive):
        self.server, self.archive = server, archive
        self.agent = uuid.uuid4().hex[:8]
        self.ids = []

    def add(self, *said, days=0, call_id=None):
        self.ids.append(call_id or f"{self.agent}-{len(self.ids)}")
        began_at = NOON + timedelta(days=days, minutes=len(self.ids))
        turns, meta = [("caller", text) for text in said], {"坐席工号": self.agent}
        replay(self.archive, self.ids[-1], turns, began_at=began_at, meta=meta)
        return self.ids[-1]

    def url(self, **query):
        return f"{self.server.url}review?{urlencode({'agent': f'={self.agent}', **query})}"

    def result(self, number):
        return self.archive.result(self.ids[number])

    def claims(self):
        claimed = rows(self.server.db_url, "SELECT call_id FROM review_claims")
        return [call_id for (call_id,) in claimed if call_id in self.ids]


class Review:
    def __init__(self, page):
        self.page, self.find, self.press = page, page.locator, page.keyboard.press
        self.sidebar = Sidebar(page, page.frame_locator("iframe:not(.loading)"))
        self.lines = self.find("#calls li")
        self.instead = self.find("#instead")

    def is_at(self, call_id, has_focus=True):
        expect(self.find("#call-id")).to_have_text(call_id)
        expect(self.find("iframe:not(.loading):not([inert])")).to_have_count(1)
        expect(self.sidebar.turns.first).to_be_visible()
        if has_focus:
            expect(self.find("iframe")).to_be_focused()

    def tile(self, name):
        return self.find("#tiles li").filter(has=self.page.get_by_role("heading", name=name))


@pytest.fixture
def shift(server):
    with closing(Archive(server.db_url)) as archive:
        yield Shift(server, archive)


@pytest.fixture
def visit(new_page):
    def visit(url, page=None):
        page = page or new_page(1280, 760)
        page.goto(url)
        return Review(page)

    return visit


def test_a_queue_is_cleared_by_keyboard_alone(shift, visit):
    doubted, roomless, stray = (
        shift.add(DOUBTED),
        shift.add(CALL[0], "桂语山居六栋"),
        shift.add(CALL[0]),
    )
    shift.add(ADDRESS)
    review = visit(shift.url())
    review.is_at(doubted)
    sentence = shift.result(0)["doubts"][0]["text"]
    expect(review.lines).to_contain_text([sentence, "还缺房间", "还缺"])
    expect(review.sidebar.find("#doubts")).to_contain_text(sentence)
    expect(review.sidebar.find("mark").first).to_contain_text("余航")
    review.press("Control+Enter")
    review.is_at(roomless)
    review.press("Enter")
    review.page.keyboard.type("1502")
    review.press("Enter")
    expect(review.sidebar.address).to_contain_text("1502室")
    review.press("Control+Enter")
    review.is_at(stray)
    review.press("Control+Delete")
    expect(review.instead).to_be_visible()
    expect(review.find("#count")).to_have_text("还有 0 通")
    expect(review.find("#progress")).to_contain_text("已处理 3 通")
    expect(review.lines).to_contain_text(["已确认", "1502室", "已标为无地址"])
    assert [shift.result(n)["status"] for n in range(3)] == ["confirmed", "confirmed", "cancelled"]
    assert shift.result(2)["dismissed"] and not shift.claims()


def test_a_double_press_confirms_one_call_which_can_be_gone_back_to(shift, visit):
    first, second, third = (shift.add(DOUBTED) for _ in range(3))
    review = visit(shift.url())
    review.is_at(first)
    review.press("Control+Enter")
    review.press("Control+Enter")
    review.is_at(second)
    for key, call_id in ("k", first), ("j", second), ("Alt+ArrowDown", third), ("j", second):
        review.press(key)
        review.is_at(call_id)
    assert [shift.result(n)["status"] for n in range(3)] == ["confirmed", "open", "open"]


def test_a_long_calls_doubted_words_are_in_view(shift, visit):
    talk = ["大概什么时候能送到"] * 30
    call_id = shift.add(*talk, DOUBTED, *talk)
    review = visit(shift.url())
    review.is_at(call_id)
    expect(review.sidebar.find("mark").first).to_be_in_viewport()


def test_filters_narrow_the_queue_and_outlive_a_reload(shift, visit):
    first, second = shift.add(CALL[0]), shift.add(DOUBTED, days=1)
    third = shift.add("冰箱坏了", CALL[0], days=2)
    review = visit(shift.url())
    review.is_at(first)
    review.find("[name=queue]").select_option("incomplete")
    expect(review.lines).to_have_count(2)
    review.press("/")
    review.page.keyboard.insert_text("冰箱")
    review.press("Enter")
    review.is_at(third)
    review.page.reload()
    review.is_at(third)
    expect(review.lines).to_have_count(1)
    review.find("[name=text]").fill("")
    review.find("[name=queue]").select_option("doubted")
    review.find("[name=period]").select_option("chosen")
    for end in "since", "until":
        review.find(f"[name={end}]").fill("2025-03-02")
    review.is_at(second, has_focus=False)
    expect(review.lines).to_contain_text(["2025-03-02 12:02"])
    review.find("[name=period]").select_option(label="今天")
    expect(review.instead).to_contain_text("没有符合条件的通话")


def test_two_reviewers_never_have_one_call(shift, visit):
    first, second = shift.add(DOUBTED), shift.add(DOUBTED)
    one = visit(shift.url())
    one.is_at(first)
    other = visit(shift.url(call=first))
    expect(other.instead).to_contain_text("正在处理这通电话")
    expect(other.find("iframe")).to_have_count(0)
    expect(other.lines.first).to_contain_text("有人在处理")
    other.press("Enter")
    other.is_at(second)
    other.press("j")
    expect(other.find("#toast")).to_contain_text("没有别的")
    one.page.goto("about:blank")
    eventually(lambda: shift.claims() == [second])
    other.press("j")
    other.is_at(first)


def test_a_page_that_is_left_alone_gives_its_call_back(shift, visit, new_page):
    call_id, page = shift.add(DOUBTED), new_page(1280, 760)
    page.clock.install()
    review = visit(shift.url(), page)
    review.is_at(call_id)
    page.clock.fast_forward("11:00")
    expect(review.instead).to_contain_text("已暂停")
    assert not shift.claims()
    review.press("Enter")
    review.is_at(call_id)


def test_the_page_says_when_the_server_is_out_of_reach_and_then_goes_on(shift, visit, new_page):
    call_id, page = shift.add(DOUBTED), new_page(1280, 760)
    page.route("**/review/*", lambda route: route.abort())
    review = visit(shift.url(), page)
    expect(review.find("#trouble")).to_contain_text("连不上")
    page.unroute("**/review/*")
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    review.is_at(call_id)
    expect(review.find("#trouble")).to_be_hidden()


@pytest.mark.parametrize("unknown", ["<b>无此单</b>", "长" * 200], ids=["unknown", "too long"])
def test_an_unknown_id_says_so_and_stores_nothing(shift, visit, unknown):
    review = visit(shift.url(call=unknown))
    expect(review.instead).to_contain_text(f"找不到编号为“{unknown}”的通话")
    assert not shift.archive.versions([unknown])


def test_users_text_stays_text(shift, visit):
    markup = f"<img src=x onerror=alert(1)>/{shift.agent}?#"
    shift.agent = markup
    shift.add(DOUBTED, call_id=markup)
    review = visit(shift.url(call=markup))
    review.is_at(markup)
    expect(review.lines).to_contain_text([markup])
    review.page.get_by_role("button", name="质量").click()
    expect(review.find("#agents tbody th")).to_have_text(markup)
    expect(review.find("img")).to_have_count(0)


def test_a_sample_gives_the_error_rate_by_field(shift, visit):
    wrong, right = shift.add(ADDRESS), shift.add(ADDRESS)
    shift.archive.confirm(right, "by the agent")
    shift.add(DOUBTED, days=2)
    review = visit(shift.url(tab="quality"))
    expect(review.find("#queue")).to_be_hidden()
    expect(review.tile("直接接受")).to_contain_text("66.7%")
    days = review.find("#plot-verdicts li")
    expect(days).to_have_count(3)
    expect(days.nth(0)).to_have_attribute(
        "title", re.compile(r"2025-03-01\n直接接受 100.0%（2/2）")
    )
    expect(days.nth(1)).to_have_attribute("title", "2025-03-02\n没有通话")
    heights = [
        days.nth(n).locator(kind).bounding_box()["height"]
        for n, kind in ((0, ".accept"), (2, ".confirm"))
    ]
    assert heights[0] == pytest.approx(2 * heights[1], abs=1) and heights[1] > 20
    review.page.get_by_role("button", name="随机抽查").click()
    review.is_at(wrong)
    review.sidebar.edit("roomno", "1602")
    expect(review.sidebar.address).to_contain_text("1602室")
    review.press("Control+Enter")
    review.is_at(right)
    review.press("Control+Enter")
    expect(review.instead).to_contain_text("没有待抽查的通话")
    review.page.get_by_role("button", name="质量").click()
    expect(review.tile("抽查错误率")).to_contain_text(
        "50.0%抽查 2 通，错 1 通；95% 区间 9.5% – 90.5%"
    )
    expect(review.find("#plot-fields li")).to_have_text(["房间50.0%（1）"])
    expect(review.find("#agents tbody tr")).to_contain_text("房间 1")
    labels = f'{{agent="{shift.agent}",field="roomno"}}'
    assert shift.server.metric(f"menpai_quality_changed_fields{labels}") == 1


def test_the_demo_page_leads_to_the_queue(server, shift, visit):
    shift.add(DOUBTED)
    review = visit(server.url)
    review.page.get_by_role("link", name="复核").click()
    expect(review.lines.first).to_be_visible()
    expect(review.sidebar.address).not_to_be_empty()
