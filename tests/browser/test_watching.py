"""What the sidebar shows of a call."""

import pytest
from playwright.sync_api import expect

from tests.browser.driving import SPOKEN, LiveCall
from tests.running import ADDRESS


def test_the_address_builds_up_with_its_verdict_and_the_next_question(call, empty):
    expect(empty.verdict).to_contain_text("还没有地址")
    expect(empty.confirm).to_be_disabled()
    result = call.say(SPOKEN[0])
    expect(empty.address).to_have_text("湖南省长沙市岳麓区")
    expect(empty.verdict).to_contain_text("还不完整")
    expect(empty.find("#question")).to_have_text(result["question"]["text"])
    call.say(*SPOKEN[1:])
    expect(empty.address).to_have_text(ADDRESS)
    expect(empty.verdict).to_contain_text("地址完整")
    expect(empty.turns).to_have_text(SPOKEN)


def test_it_says_what_is_missing_and_why_it_doubts(call, empty):
    call.say(SPOKEN[0])
    expect(empty.find("#reason")).to_have_text("还缺道路、门牌号")
    expect(empty.marks("road")).to_contain_text("还缺")
    rivalled = {"text": "枫林三路208号", "alternatives": ["枫林三路308号"]}
    (doubt,) = call.send({"type": "turn", "speaker": "caller", **rivalled})["doubts"]
    expect(empty.doubts).to_have_text([doubt["text"]])
    expect(empty.find("#turns u")).to_have_text(["208号"])
    empty.doubts.get_by_role("button").click()
    expect(empty.find("mark")).to_have_text(["208号"])
    empty.confirm.click()
    expect(empty.doubts).to_have_count(0)


def test_a_call_that_has_ended_asks_nothing_more_and_can_still_be_confirmed(call, sidebar):
    call.send({"type": "end"})
    expect(sidebar.find("#ended")).to_be_visible()
    expect(sidebar.find("#question")).to_contain_text("地址还没确认")
    sidebar.confirm.click()
    expect(sidebar.verdict).to_contain_text("已确认")


def test_a_field_says_in_words_where_it_came_from(call, empty):
    call.say("我在杭州余航区", "电话13800138000")
    expect(empty.marks("phone")).to_contain_text("听到")
    expect(empty.marks("province")).to_contain_text("推断")
    expect(empty.marks("city")).to_contain_text("听到")
    expect(empty.marks("district")).to_contain_text("纠音")
    empty.confirm.click()
    expect(empty.marks("district")).to_contain_text("确认")
    expect(empty.find("#reason")).to_contain_text("不完整")


def test_an_address_on_file_is_not_shown_as_heard(call, empty):
    call.send({"type": "start", "address": ADDRESS})
    expect(empty.marks("road")).to_contain_text("档案")


def test_a_click_on_a_field_marks_its_words(call, empty):
    call.say("😀𠮷我在长沙岳麓区", *SPOKEN[1:])
    empty.value("roadno").click()
    expect(empty.find("mark")).to_have_text(["二百零八号"])
    empty.value("district").click()
    expect(empty.find("mark")).to_have_text(["岳麓区"])
    expect(empty.find(".entity[data-label=道路]")).to_have_text(["枫林三路"])


def test_the_transcript_follows_the_call_and_goes_back_for_a_field(call, sidebar):
    call.say(*["稍等一下"] * 20, "我在听")
    expect(sidebar.turns.last).to_have_text("我在听")
    expect(sidebar.turns.last).to_be_in_viewport()
    sidebar.value("district").click()
    expect(sidebar.find("mark")).to_be_in_viewport()
    sidebar.find("#latest").click()
    expect(sidebar.turns.last).to_be_in_viewport()


def test_a_partial_result_is_a_preview_that_changes_nothing(call, empty):
    call.say(SPOKEN[0])
    call.say(SPOKEN[1], final=False)
    expect(empty.find("#previews p")).to_have_text([SPOKEN[1]])
    expect(empty.find("#forecast")).to_have_text("枫林三路208号")
    expect(empty.marks("road")).to_contain_text("在听")
    expect(empty.address).to_have_text("湖南省长沙市岳麓区")
    call.say("枫林三路二百零九号")
    expect(empty.address).to_have_text("湖南省长沙市岳麓区枫林三路209号")
    expect(empty.find("#previews p")).to_have_count(0)
    expect(empty.find("#forecast")).to_be_empty()


def test_a_preview_that_is_never_finished_goes_away(call, new_page, open_sidebar):
    page = new_page()
    page.clock.install()
    sidebar = open_sidebar(call, page)
    call.say(SPOKEN[0], final=False)
    expect(sidebar.value("district")).to_have_text("岳麓区")
    page.clock.fast_forward(11_000)
    expect(sidebar.value("district")).to_be_empty(timeout=2000)


def test_markup_stays_text(server, open_sidebar):
    markup = '<img src=x onerror="alert(1)"><b>'
    call = LiveCall(server, call_id=f"工单/1?{markup}")
    sidebar = open_sidebar(call)
    call.say(f"长沙岳麓区{markup}小区")
    call.say(markup, final=False)
    expect(sidebar.find("#previews p")).to_have_text([markup])
    sidebar.edit("poi", markup)
    expect(sidebar.address).to_contain_text(markup)
    expect(sidebar.value("poi")).to_have_text(markup)
    expect(sidebar.turns).to_have_text([f"长沙岳麓区{markup}小区"])
    expect(sidebar.find("img, b")).to_have_count(0)


def test_a_call_that_the_bot_hands_over_has_all_that_was_gathered(call, open_sidebar):
    result = call.say(*SPOKEN[:2], "转人工", route="chat")
    sidebar = open_sidebar(call)
    expect(sidebar.find("#handover")).to_be_visible()
    expect(sidebar.address).to_have_text("湖南省长沙市岳麓区枫林三路208号")
    expect(sidebar.turns).to_have_text([turn["text"] for turn in result["turns"]])
    call.say(SPOKEN[2])
    expect(sidebar.address).to_have_text(ADDRESS)
    sidebar.confirm.click()
    expect(sidebar.verdict).to_contain_text("已确认")
    expect(sidebar.find("#handover")).to_be_hidden()


@pytest.mark.parametrize(("width", "height"), [(320, 560), (400, 900)])
def test_nothing_spills_out_of_a_narrow_sidebar(call, new_page, open_sidebar, width, height):
    sidebar = open_sidebar(call, new_page(width, height))
    call.say("新疆克孜勒苏柯尔克孜自治州阿图什市帕米尔路128号", "w" * 300)
    sidebar.edit("poi", "W" * 120)
    sidebar.wait_until_saved()
    sidebar.open("city")
    expect(sidebar.find("[role=option]").first).to_be_visible()
    spilling = sidebar.page.evaluate(
        """[...document.querySelectorAll("body *")]
            .filter((node) => node.getBoundingClientRect().right > innerWidth)
            .map((node) => node.outerHTML)"""
    )
    assert spilling == []
    for part in (sidebar.verdict, sidebar.box, sidebar.confirm):
        expect(part).to_be_in_viewport(ratio=0.9)
