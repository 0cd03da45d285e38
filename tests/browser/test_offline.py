"""The sidebar loses nothing with its connection."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.driving import SPOKEN, Wire
from tests.running import ADDRESS, eventually


@pytest.fixture
def wired(call, new_page, open_sidebar):
    page = new_page()
    page.clock.install()
    wire = Wire(page)
    call.say(*SPOKEN)
    return open_sidebar(call, page), wire


def test_what_happens_on_both_sides_while_offline_is_kept(call, empty):
    call.say(SPOKEN[0])
    expect(empty.turns).to_have_count(1)
    empty.page.context.set_offline(True)
    expect(empty.connection).to_contain_text("已离线")
    empty.edit("poi", "阳光花园")
    expect(empty.marks("poi")).to_contain_text("待存")
    empty.open("roomno")
    empty.page.keyboard.type("30")
    call.say(SPOKEN[1])
    empty.page.context.set_offline(False)
    expect(empty.address).to_have_text("湖南省长沙市岳麓区枫林三路208号阳光花园")
    expect(empty.connection).to_be_hidden()
    expect(empty.turns).to_have_text(SPOKEN[:2])
    empty.page.keyboard.type("1")
    expect(empty.box).to_have_value("301")


def test_a_confirmation_made_offline_goes_through(sidebar):
    sidebar.page.context.set_offline(True)
    sidebar.confirm.click()
    expect(sidebar.connection).to_contain_text("1 项操作")
    sidebar.page.context.set_offline(False)
    expect(sidebar.verdict).to_contain_text("已确认")


def test_a_confirmation_never_covers_an_address_that_the_agent_did_not_see(call, sidebar):
    sidebar.page.context.set_offline(True)
    expect(sidebar.connection).to_be_visible()
    sidebar.confirm.click()
    call.send({"type": "edit", "field": "roomno", "value": "301"})
    sidebar.page.context.set_offline(False)
    expect(sidebar.notice).to_contain_text("没有确认")
    expect(sidebar.confirm).to_be_enabled()
    assert call.stored["status"] == "open"


def test_an_unsent_edit_outlives_a_reload(wired):
    sidebar, wire = wired
    wire.carries_up = False
    sidebar.edit("roomno", "301")
    expect(sidebar.marks("roomno")).to_contain_text("待存")
    wire.await_frame()
    wire.carries_up = True
    sidebar.page.reload()
    expect(sidebar.address).to_have_text(ADDRESS.replace("1502", "301"))


def test_an_edit_whose_answer_was_lost_is_not_applied_twice(call, wired):
    sidebar, wire = wired
    wire.carries_down = False
    sidebar.edit("roomno", "301")
    wire.await_frame()
    eventually(lambda: call.stored["address"]["roomno"] == "301室")
    call.send({"type": "edit", "field": "roomno", "value": "302"})
    sidebar.page.clock.fast_forward(11_000)
    expect(sidebar.connection).to_contain_text("已离线")
    wire.carries_down = True
    sidebar.wait_until_saved()
    assert len(wire.sent) > 1
    expect(sidebar.value("roomno")).to_have_text("302室")


def test_edits_keep_their_order_when_the_database_is_busy(wired):
    sidebar, wire = wired
    wire.carries_up = False
    sidebar.edit("roomno", "301")
    sidebar.edit("roomno", "302")
    wire.await_frame()
    wire.carries_up = True
    busy = {"type": "error", "id": wire.sent[0]["id"], "code": "unavailable", "message": ""}
    wire.socket.send(json.dumps(busy))
    expect(sidebar.address).to_have_text(ADDRESS.replace("1502", "302"))
    assert [frame["value"] for frame in wire.sent] == ["301", "301", "302"]


def test_a_network_that_dies_in_silence_is_noticed(wired):
    sidebar, wire = wired
    wire.carries_down = False
    sidebar.page.route("**/sidebar.json", lambda route: route.abort())
    sidebar.page.clock.fast_forward(11_000)
    expect(sidebar.connection).to_contain_text("已离线")
