"""An edit meets later speech, or another agent's edit, and neither wins in silence."""

import pytest
from playwright.sync_api import expect

from tests.running import ADDRESS


def test_later_speech_shows_as_a_conflict_and_overwrites_nothing(call, sidebar):
    sidebar.save("roomno", "301")
    call.say("房间是1601室")
    expect(sidebar.marks("roomno")).to_contain_text("冲突")
    expect(sidebar.value("roomno")).to_have_text("301室")
    expect(sidebar.find("mark")).to_have_text(["1601室"])
    sidebar.choice("roomno", "保留我改的").click()
    expect(sidebar.marks("roomno")).to_have_text("✎已改")
    call.say("房间是1702室")
    sidebar.choice("roomno", "1702室").click()
    expect(sidebar.address).to_have_text(ADDRESS.replace("1502", "1702"))


@pytest.mark.parametrize(
    ("field", "typed", "said", "heard"),
    [
        ("phone", "13900139000", "电话13800138000", "13800138000"),
        ("name", "王小明", "收件人是李建国", "李建国"),
    ],
)
def test_what_the_caller_gives_after_an_edit_is_offered(call, sidebar, field, typed, said, heard):
    sidebar.find("#more").click()
    sidebar.save(field, typed)
    call.say(said)
    expect(sidebar.marks(field)).to_contain_text("冲突")
    expect(sidebar.verdict).not_to_contain_text("地址完整")
    sidebar.choice(field, heard).click()
    expect(sidebar.verdict).to_contain_text("地址完整")
    expect(sidebar.value(field)).to_have_text(heard)


def test_a_blanked_room_takes_what_the_caller_then_gives(call, sidebar):
    sidebar.save("roomno", "")
    call.say("房间是1601室")
    expect(sidebar.address).to_have_text(ADDRESS.replace("1502", "1601"))


def test_a_spoken_note_joins_a_typed_one(call, sidebar):
    sidebar.find("#more").click()
    sidebar.save("note", "周末送")
    call.say("放到小区东门的快递柜")
    expect(sidebar.value("note")).to_contain_text("快递柜")
    expect(sidebar.value("note")).to_contain_text("周末送")


@pytest.mark.parametrize(
    ("first", "picked", "said"),
    [
        ("上海市静安区", "徐汇区", "浦东新区"),
        ("长沙市岳麓区", "开福区", "长沙县"),
        ("苏州市姑苏区", "吴中区", "昆山市"),
    ],
)
def test_a_district_said_after_a_pick_is_a_conflict(call, empty, first, picked, said):
    call.say(f"{first}人民路18号")
    empty.save("district", picked)
    call.say(f"不对，是{said}")
    expect(empty.marks("district")).to_contain_text("冲突")
    expect(empty.address).not_to_contain_text(said)
    empty.choice("district", said).click()
    expect(empty.address).to_contain_text(f"{said}人民路18号")
    expect(empty.address).not_to_contain_text(picked)
    expect(empty.verdict).to_contain_text("地址完整")
    expect(empty.doubts).to_have_count(0)


def test_keeping_a_picked_namesake_keeps_its_city(call, sidebar):
    sidebar.open("district")
    sidebar.box.fill("西湖区")
    sidebar.options.filter(has_text="南昌市").click()
    sidebar.wait_until_saved()
    call.say("不对，是东湖区")
    sidebar.choice("district", "保留我改的").click()
    expect(sidebar.marks("district")).to_have_text("✎已改")
    expect(sidebar.address).to_contain_text("江西省南昌市西湖区")
    expect(sidebar.find("#question")).not_to_contain_text("东湖区")


def test_an_edit_is_not_carried_to_a_new_address_in_silence(call, sidebar):
    sidebar.save("roomno", "301")
    call.say("换个地址，送到杭州市余杭区文一西路969号")
    expect(sidebar.address).to_contain_text("文一西路969号")
    expect(sidebar.value("roomno")).to_be_empty()


def test_a_correction_of_an_edited_room_reopens_the_call(call, sidebar):
    sidebar.save("roomno", "301")
    sidebar.confirm.click()
    expect(sidebar.verdict).to_contain_text("已确认")
    call.say("不对，房间是1601室")
    expect(sidebar.verdict).to_contain_text("需要核实")
    expect(sidebar.choice("roomno", "1601室")).to_be_visible()


@pytest.mark.parametrize(
    "meanwhile",
    [
        {"type": "turn", "speaker": "caller", "text": "不对，房间是1601室"},
        {"type": "edit", "field": "roomno", "value": "1601"},
    ],
    ids=["the caller", "another agent"],
)
def test_an_edit_made_offline_meets_what_changed_meanwhile(call, sidebar, meanwhile):
    sidebar.page.context.set_offline(True)
    expect(sidebar.connection).to_be_visible()
    sidebar.edit("roomno", "301")
    call.send(meanwhile)
    sidebar.page.context.set_offline(False)
    expect(sidebar.marks("roomno")).to_contain_text("冲突")
    expect(sidebar.choice("roomno", "1601室")).to_be_visible()


def test_ones_own_offline_edits_do_not_conflict(sidebar):
    sidebar.page.context.set_offline(True)
    sidebar.edit("roomno", "301")
    sidebar.edit("roomno", "302")
    sidebar.edit("roomno", "303")
    sidebar.undo.click()
    expect(sidebar.value("roomno")).to_have_text("302")
    sidebar.page.context.set_offline(False)
    expect(sidebar.address).to_have_text(ADDRESS.replace("1502", "302"))
    expect(sidebar.marks("roomno")).to_have_text("✎已改")


@pytest.mark.parametrize(
    ("field", "theirs", "mine"), [("note", "放门口", "放前台"), ("town", "望岳街道", "麓谷街道")]
)
def test_undo_gives_another_sidebars_value_back(call, sidebar, field, theirs, mine):
    call.send({"type": "edit", "field": field, "value": theirs})
    expect(sidebar.value(field)).to_have_text(theirs)
    sidebar.save(field, mine)
    sidebar.undo.click()
    expect(sidebar.value(field)).to_have_text(theirs)


def test_undo_leaves_a_town_that_another_sidebar_typed_later(call, sidebar):
    sidebar.save("town", "望岳街道")
    sidebar.save("district", "岳麓")
    call.send({"type": "edit", "field": "town", "value": "麓谷街道"})
    sidebar.undo.click()
    expect(sidebar.notice).to_contain_text("区县")
    sidebar.undo.click()
    expect(sidebar.notice).to_contain_text("“街道/镇”之后又被改过")
    assert call.stored["address"]["town"] == "麓谷街道"


def test_two_spellings_of_a_building_do_not_conflict(call, sidebar):
    sidebar.save("houseno", "5栋")
    call.say("是五号楼")
    expect(sidebar.turns.last).to_have_text("是五号楼")
    expect(sidebar.marks("houseno")).to_have_text("✎已改")


def test_a_conflict_scrolls_into_view_and_a_digit_settles_it(call, sidebar):
    sidebar.page.set_viewport_size({"width": 320, "height": 520})
    sidebar.save("roomno", "301")
    sidebar.find("#details").evaluate("(box) => (box.scrollTop = 0)")
    expect(sidebar.row("roomno")).not_to_be_in_viewport()
    call.say("房间是1601室")
    expect(sidebar.choice("roomno", "保留我改的")).to_be_in_viewport(ratio=0.9)
    sidebar.page.keyboard.press("1")
    expect(sidebar.address).to_have_text(ADDRESS.replace("1502", "1601"))
