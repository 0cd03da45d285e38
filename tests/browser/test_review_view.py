"""The sidebar as the review page asks for it."""

import pytest
from playwright.sync_api import expect

from tests.browser.driving import SPOKEN, Sidebar

RIVALLED = {"text": "枫林三路208号", "alternatives": ["枫林三路308号"]}


@pytest.fixture
def sidebar(call, new_page):
    """On a long call with a doubted number."""
    chat = ["稍等一下"] * 18
    call.say(SPOKEN[0])
    call.say(*chat, speaker="agent")
    call.send({"type": "turn", "speaker": "caller", **RIVALLED})
    call.say(*chat, speaker="agent")
    page = new_page(900, 480)
    page.goto(f"{call.url}?view=review")
    expect(page.locator("[data-field=roadno] .field")).to_be_focused()
    return Sidebar(page)


def test_it_opens_on_the_doubted_words_and_keys_alone_mend_and_confirm(call, sidebar):
    expect(sidebar.find("mark")).to_have_text("208号")
    expect(sidebar.find("mark")).to_be_in_viewport()
    keyboard = sidebar.page.keyboard
    keyboard.press("Enter")
    keyboard.type("408")
    keyboard.press("Control+Enter")
    expect(sidebar.verdict).to_contain_text("已确认")
    assert call.stored["address"]["roadno"] == "408号"
    expect(sidebar.confirm).to_contain_text("确认无误")


def test_an_edit_that_moves_other_fields_needs_another_look(call, sidebar):
    sidebar.open("district")
    sidebar.box.fill("海淀区")
    expect(sidebar.highlighted).to_contain_text("海淀区")
    sidebar.box.press("Control+Enter")
    expect(sidebar.notice).to_contain_text("看过新地址")
    assert call.stored["status"] == "open"


def test_half_a_double_click_on_the_call_before_does_not_confirm_this_one(call, sidebar):
    sidebar.confirm.hover()
    sidebar.page.mouse.down(click_count=2)
    sidebar.page.mouse.up(click_count=2)
    sidebar.close.click()
    expect(sidebar.verdict).to_contain_text("已标为无地址")
    assert not call.stored["was_confirmed"]


def test_a_call_is_dismissed_and_opened_again(call, sidebar):
    sidebar.page.keyboard.press("Control+Delete")
    expect(sidebar.verdict).to_contain_text("已标为无地址")
    assert call.stored["dismissed"]
    sidebar.page.get_by_role("button", name="重新打开").click()
    expect(sidebar.verdict).to_contain_text("需要核实")
