import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.driving import SPOKEN, LiveCall, Sidebar
from tests.running import ADDRESS

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
NO_NETWORK = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
expect.set_options(timeout=30_000)


# Not for the session: no other test could use asyncio.run while Playwright is open.
@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("no chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=NO_NETWORK)


@pytest.fixture
def new_page(browser):
    """Every page must run without a script's error, and ask for nothing from outside."""
    contexts, faults, hosts = [], [], set()

    def new_page(width=360, height=720):
        contexts.append(browser.new_context(viewport={"width": width, "height": height}))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
        return page

    yield new_page
    for context in contexts:
        context.close()
    assert not faults
    assert hosts <= {"127.0.0.1", "localhost"}


@pytest.fixture
def call(server):
    return LiveCall(server)


@pytest.fixture
def open_sidebar(new_page):
    def open_sidebar(call, page=None):
        page = page or new_page()
        page.goto(call.url)
        expect(page.locator("body")).to_have_attribute("data-link", "online")
        return Sidebar(page)

    return open_sidebar


@pytest.fixture
def empty(call, open_sidebar):
    return open_sidebar(call)


@pytest.fixture
def sidebar(call, empty):
    """On a call in which the whole address has been said."""
    call.say(*SPOKEN)
    expect(empty.address).to_have_text(ADDRESS)
    return empty
