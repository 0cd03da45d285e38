"""The page that `menpai serve` prints."""

import pytest
from playwright.sync_api import expect

from tests.browser.driving import Sidebar
from tests.running import ADDRESS, CALL


@pytest.fixture
def page(new_page, server):
    page = new_page(1100, 800)
    page.goto(server.url)
    return page


@pytest.fixture
def sidebar(page):
    sidebar = Sidebar(page, page.frame_locator("#sidebar"))
    expect(sidebar.verdict).to_contain_text("还没有地址")
    return sidebar


def say(page, text):
    page.get_by_role("textbox").fill(text)
    page.keyboard.press("Enter")


def test_a_call_is_saved_and_is_still_there_after_a_reload(page, sidebar):
    for text in CALL:
        say(page, text)
    expect(sidebar.verdict).to_contain_text("已确认")
    expect(page.locator("#received")).to_contain_text("已收到")
    page.reload()
    expect(sidebar.address).to_have_text(ADDRESS)
    expect(page.locator("#log .caller")).to_have_text(CALL)
    page.get_by_role("button", name="新的通话").click()
    expect(sidebar.verdict).to_contain_text("还没有地址")


def test_the_sample_call_is_confirmed_and_the_chat_is_then_a_new_call(page, sidebar):
    page.get_by_role("button", name="播放示例通话").click()
    expect(sidebar.find("#previews p")).to_have_count(1)
    expect(page.get_by_text("示例结束")).to_be_visible(timeout=120_000)
    expect(sidebar.address).to_have_text("浙江省杭州市余杭区文一西路969号翠竹苑3栋2单元1201室")
    expect(sidebar.value("phone")).to_have_text("13800138000")
    assert page.locator("#log p").all_text_contents() == sidebar.turns.all_text_contents()
    expect(sidebar.verdict).to_contain_text("已确认")
    expect(page.locator("#log p").last).to_be_in_viewport()
    expect(page.locator("#log [data-speaker=机器人]")).to_have_count(0)

    say(page, CALL[0])
    expect(sidebar.address).to_have_text("湖南省长沙市岳麓区")
    expect(page.locator("#log .caller")).to_have_text(CALL[:1])
    expect(page.locator("#log [data-speaker=机器人]")).to_have_count(2)
    expect(sidebar.find("#turns .speaker")).to_have_text(["客户", "机器人"])


def test_a_reload_does_not_make_the_samples_call_the_visitors(page, sidebar):
    page.get_by_role("button", name="播放示例通话").click()
    expect(sidebar.address).to_contain_text("杭州")
    page.reload()
    say(page, CALL[0])
    expect(sidebar.address).to_have_text("湖南省长沙市岳麓区")
    expect(page.locator("#log .caller")).to_have_text(CALL[:1])


def test_the_suggested_lines_reach_an_address_and_then_an_agent(page, sidebar):
    for button in page.locator("#tries button").all():
        button.click()
    expect(sidebar.find("#handover")).to_be_visible()
    expect(sidebar.address).to_have_text("浙江省杭州市余杭区文一西路969号3栋2单元1201室")


def test_markup_stays_text(page, sidebar):
    markup = "长沙岳麓区<img src=x onerror=alert(1)>小区"
    say(page, markup)
    expect(sidebar.address).to_contain_text("岳麓区")
    expect(page.locator("#log .caller")).to_have_text([markup])
    expect(page.locator("img")).to_have_count(0)


def test_a_refused_turn_goes_back_into_the_box(page):
    say(page, "路" * 2001)
    expect(page.get_by_role("alert")).to_contain_text("太长")
    expect(page.get_by_role("textbox")).to_have_value("路" * 2001)


def test_what_is_typed_while_the_server_is_down_is_sent_later(page, sidebar, server):
    server.stop()
    try:
        expect(page.get_by_role("alert")).to_contain_text("连接已断开")
        expect(sidebar.connection).to_contain_text("已离线")
        say(page, CALL[0])
        sidebar.edit("road", "枫林三路")
    finally:
        server.start()
    expect(sidebar.address).to_have_text("湖南省长沙市岳麓区枫林三路")
    expect(page.locator("#log .caller")).to_have_text(CALL[:1])
