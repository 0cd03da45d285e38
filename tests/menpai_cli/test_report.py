"""The review page, in a real browser."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.menpai_cli.commands import EXAMPLES, objects, run, save
from tests.running import ADDRESS

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
MARKUP = '<img src=x onerror="document.title=1">𠮷'

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no chromium on the PATH")


def test_the_page_gives_each_doubt_and_names_the_bot(tmp_path, db_url):
    rivalled = {
        "speaker": "caller",
        "text": ADDRESS,
        "alternatives": [ADDRESS.replace("6栋", "9栋")],
    }
    call = save(tmp_path / "a.json", {"turns": [{"bot": True, "text": "您好"}, rivalled]})
    (result,) = objects(run("replay", call, "--json", "--report", tmp_path / "page.html"))
    page = (tmp_path / "page.html").read_text("utf-8")
    assert result["doubts"][0]["text"] in page and "<small>机器人</small>" in page


def test_the_page_puts_doubtful_calls_first_and_keeps_text_as_text(tmp_path, db_url):
    call = {"call_id": MARKUP, "turns": [{"speaker": "caller", "text": f"{MARKUP}我在长沙市"}]}
    paths = EXAMPLES / "calls.jsonl", save(tmp_path / "a.jsonl", call), tmp_path / "<b>gone"
    assert run("replay", *paths, "--report", tmp_path / "page.html").exit_code == 1
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
        page.set_viewport_size({"width": 360, "height": 640})
        page.goto((tmp_path / "page.html").as_uri())
        sections = page.locator("section").evaluate_all("all => all.map(one => one.id)")
        assert sections == ["faults", "incomplete", "accept", "none"]
        assert page.locator("nav b").all_text_contents() == ["4", "0", "2", "1", "1", "1"]
        assert "<b>gone: No such file" in page.locator("#faults li").text_content()

        doubtful = page.locator("#incomplete .call[open]").last
        assert doubtful.locator("li span").text_content() == f"{MARKUP}我在长沙市"
        assert doubtful.locator("mark[data-label=市]").text_content() == "长沙市"
        assert doubtful.locator(".missing").text_content() == "还缺区县、道路、门牌号"
        assert page.locator("img").count() == 0

        page.locator("nav .accept").click()
        doubtful.wait_for(state="hidden")
        page.get_by_text(ADDRESS).click()
        page.locator("#accept mark", has_text="桂语山居").wait_for()
        assert page.evaluate("document.documentElement.scrollWidth") == 360
