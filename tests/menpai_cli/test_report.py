"""The review page, in a real browser."""

import ast
import re
import shutil
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import sync_playwright

from menpai_cli.replaying.causes import catalogue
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
        assert "<b>gone 找不到这个文件。" in page.locator("#faults li").text_content()

        doubtful = page.locator("#incomplete .call[open]").last
        assert doubtful.locator("li span").text_content() == f"{MARKUP}我在长沙市"
        assert doubtful.locator("mark[data-label=市]").text_content() == "长沙市"
        assert doubtful.locator(".missing").text_content() == "还缺区县、道路、门牌号"
        link = urlsplit(doubtful.get_by_text("去更正").get_attribute("href"))
        assert (link.path, parse_qs(link.query)) == ("/review", {"call": [MARKUP]})
        assert page.locator("img").count() == 0

        page.locator("nav .accept").click()
        doubtful.wait_for(state="hidden")
        page.get_by_text(ADDRESS).click()
        page.locator("#accept mark", has_text="桂语山居").wait_for()
        assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_causes_and_places_are_in_chinese(tmp_path, db_url):
    files = {
        "1.txt": "",
        "2.txt": "今天天气很好",
        "3.jsonl": '{"turns": []}\n{"turns": [\n',
        "4.csv": "通话ID,角色,内容\n1.23E+17,客户,你好\n",
        "5.txt": f"坐席：请讲\n客户：{ADDRESS}\n\n公司地址：北京市朝阳区建国路88号\n",
        "6.xlsx": b"PK\x03\x04",
    }
    paths = [save(tmp_path / name, content) for name, content in files.items()]
    run("replay", *paths, "--report", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text("utf-8").replace(str(tmp_path), "")
    words = re.sub("<[^>]*>", "\n", page.partition("</header>")[2])
    assert (
        not re.search("(?<![-a-z])[a-z]{2,} [a-z0-9]", words) and catalogue().unknown not in words
    )
    assert "3.jsonl 第 2 行" in words and "第 4 行及以下像是页脚" in words


def test_each_translated_cause_is_still_a_message():
    folders = ("menpai", "menpai_cli", "db")
    files = (file for folder in folders for file in (EXAMPLES.parent / folder).rglob("*.py"))
    nodes = (node for file in files for node in ast.walk(ast.parse(file.read_bytes())))
    messages = "\n".join(str(node.value) for node in nodes if isinstance(node, ast.Constant))
    pieces = {piece for cause in catalogue().causes for piece in cause.split("{}")}
    of_the_system = {"No such file or directory", "Permission denied"}
    assert {piece for piece in pieces if piece not in messages} == of_the_system
