"""Choosing a division, from the suggestions or from a field's buttons."""

import pytest
from playwright.sync_api import expect

from tests.running import ADDRESS

HANGZHOU = "浙江省杭州市余杭区文一西路969号"


@pytest.fixture
def hangzhou(call, empty):
    """With the district's box open."""
    call.say(HANGZHOU)
    expect(empty.address).to_have_text(HANGZHOU)
    empty.open("district")
    return empty


def test_a_click_picks_an_alternative(call, empty):
    call.say("鼓楼区中山路18号")
    empty.choice("city", "福州市").click()
    expect(empty.address).to_have_text("福建省福州市鼓楼区中山路18号")


def test_a_misheard_district_is_offered_as_real_ones(call, empty):
    call.say("我在成都", "青阳区人民路18号")
    expect(empty.address).to_contain_text("人民路")
    expect(empty.choice("district", "青阳区")).to_have_count(0)
    empty.choice("district", "青羊区").click()
    expect(empty.verdict).to_contain_text("地址完整")
    expect(empty.address).to_have_text("四川省成都市青羊区人民路18号")


def test_the_agents_question_does_not_answer_itself(call, empty):
    call.say("朝阳区人民路18号")
    call.say("是北京的还是长春的", speaker="agent")
    expect(empty.turns).to_have_count(2)
    expect(empty.verdict).not_to_contain_text("地址完整")
    expect(empty.choice("city", "北京市")).to_be_visible()


def test_a_district_is_picked_by_its_initials(call, sidebar):
    sidebar.open("district")
    sidebar.page.keyboard.type("kf")
    sidebar.page.keyboard.press("Enter")
    expect(sidebar.address).to_have_text(ADDRESS.replace("岳麓", "开福"))
    expect(sidebar.marks("district")).to_contain_text("已改")
    assert call.stored["code"] == "430105"


def test_a_namesake_elsewhere_brings_its_city_and_is_undone_in_one_step(sidebar):
    sidebar.open("district")
    sidebar.box.fill("西湖区")
    sidebar.options.filter(has_text="西湖区").filter(has_text="南昌市").click()
    expect(sidebar.address).to_contain_text("江西省南昌市西湖区")
    sidebar.undo.click()
    expect(sidebar.address).to_have_text(ADDRESS)
    expect(sidebar.undo).to_be_disabled()


def test_a_highlighted_pick_is_saved_before_a_confirmation(call, hangzhou):
    hangzhou.box.fill("xh")
    expect(hangzhou.highlighted).to_contain_text("西湖区")
    hangzhou.confirm.dblclick()
    expect(hangzhou.address).to_have_text(HANGZHOU.replace("余杭", "西湖"))
    expect(hangzhou.notice).to_contain_text("看过新地址")
    assert call.stored["status"] == "open"


def test_nothing_is_confirmed_while_a_search_has_no_pick(call, hangzhou):
    hangzhou.box.fill("hd")
    hangzhou.confirm.click()
    expect(hangzhou.hint).to_contain_text("选一个")
    assert call.stored["status"] == "open"


@pytest.mark.parametrize("typed", ["hd", "海淀"])
def test_leaving_the_city_takes_a_deliberate_pick(call, hangzhou, typed):
    hangzhou.box.fill(typed)
    hangzhou.box.press("Enter")
    expect(hangzhou.hint).to_contain_text("选一个")
    expect(hangzhou.find(".note")).to_contain_text("杭州市里没有")
    assert call.stored["formatted"] == HANGZHOU
    hangzhou.box.press("ArrowDown")
    hangzhou.box.press("Enter")
    expect(hangzhou.address).to_contain_text("北京市海淀区")


def test_a_typed_town_does_not_move_the_address_to_its_namesake(call, hangzhou):
    hangzhou.save("town", "望岳街道")
    expect(hangzhou.address).to_contain_text("浙江省杭州市余杭区望岳街道")


def test_letters_that_fit_no_town_are_not_saved_as_its_name(call, sidebar):
    sidebar.open("town")
    sidebar.box.fill("vvv")
    sidebar.box.press("Enter")
    expect(sidebar.hint).to_contain_text("汉字")
    sidebar.open("road")
    expect(sidebar.box).to_have_value("枫林三路")
    assert call.stored["formatted"] == ADDRESS


def test_a_blank_district_leaves_the_address_incomplete(call, hangzhou):
    hangzhou.save("district", "")
    expect(hangzhou.verdict).to_contain_text("还不完整")
    expect(hangzhou.marks("district")).to_contain_text("还缺")
    assert call.stored["code"] != "330110"


def test_suggestions_come_when_the_server_is_back(hangzhou):
    hangzhou.page.context.set_offline(True)
    hangzhou.box.fill("xh")
    expect(hangzhou.find(".note")).to_contain_text("连不上")
    hangzhou.page.context.set_offline(False)
    expect(hangzhou.highlighted).to_contain_text("西湖区")
    expect(hangzhou.find(".note")).to_be_hidden()


def test_a_district_is_typed_through_an_input_method(call, hangzhou):
    method = hangzhou.input_method()
    method.compose("xi'hu")
    expect(hangzhou.highlighted).to_contain_text("西湖区")
    for key in "ArrowDown", "Escape", "Enter":
        method.press(key)
    method.commit("西湖")
    expect(hangzhou.box).to_have_value("西湖")
    assert call.stored["formatted"] == HANGZHOU
    hangzhou.box.press("Enter")
    expect(hangzhou.address).to_have_text(HANGZHOU.replace("余杭", "西湖"))
