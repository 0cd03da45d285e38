"""The demo page in real Chromium."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.running import ADDRESS, CALL

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no chromium on the PATH")
expect.set_options(timeout=30_000)


@pytest.fixture
def page(server):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
        faults, requests = [], []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(server.url)
        expect(page.locator("#standing")).to_have_text("还没有地址")
        yield page
        assert not faults
        assert all(url.startswith(server.url) for url in requests)


def say(page, text):
    page.get_by_role("textbox").fill(text)
    page.keyboard.press("Enter")


def test_a_call_is_saved_and_is_still_there_after_a_reload(page):
    for text in CALL:
        say(page, text)
    expect(page.locator("#standing")).to_have_text("已保存")
    page.reload()
    expect(page.locator("#formatted")).to_have_text(ADDRESS)
    expect(page.locator("#log .caller")).to_have_text(CALL)
    page.get_by_role("link", name="新的通话").click()
    expect(page.locator("#standing")).to_have_text("还没有地址")


def test_markup_stays_text(page):
    markup = "长沙岳麓区<img src=x onerror=alert(1)>小区"
    say(page, markup)
    expect(page.locator("#formatted")).to_contain_text("岳麓区")
    expect(page.locator("#log .caller")).to_have_text([markup])
    expect(page.locator("img")).to_have_count(0)


def test_a_refused_turn_goes_back_into_the_box(page):
    say(page, "路" * 2001)
    expect(page.get_by_role("alert")).to_contain_text("太长")
    expect(page.get_by_role("textbox")).to_have_value("路" * 2001)


def test_a_turn_typed_while_the_server_is_down_is_sent_later(page, server):
    server.stop()
    try:
        expect(page.get_by_role("alert")).to_contain_text("连接已断开")
        say(page, CALL[0])
    finally:
        server.start()
    expect(page.locator("#formatted")).to_have_text("湖南省长沙市岳麓区")
    expect(page.locator("#log .caller")).to_have_text(CALL[:1])
