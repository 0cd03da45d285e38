"""What an agent does in the sidebar."""

from playwright.sync_api import expect

from tests.running import ADDRESS


def test_a_refused_edit_comes_back_into_its_box(sidebar):
    sidebar.open("city")
    sidebar.box.fill("并不存在市")
    sidebar.box.press("Enter")
    expect(sidebar.hint).to_contain_text("没有这个名字")
    expect(sidebar.box).to_have_value("并不存在市")
    expect(sidebar.address).to_have_text(ADDRESS)
    expect(sidebar.undo).to_be_disabled()


def test_the_phone_box_refuses_letters(call, sidebar):
    sidebar.find("#more").click()
    sidebar.open("phone")
    sidebar.box.fill("abc")
    sidebar.box.press("Enter")
    expect(sidebar.hint).to_contain_text("不是电话号码")
    assert call.stored["phone"] is None
    sidebar.save("phone", "138 0013 8000")
    expect(sidebar.value("phone")).to_have_text("13800138000")


def test_mending_a_doubted_field_ends_its_doubt_and_its_question(call, empty):
    asked = call.say("杭州余航区")["question"]["text"]
    expect(empty.find("#question")).to_have_text(asked)
    expect(empty.doubts).to_have_count(1)
    empty.save("district", "xh")
    expect(empty.doubts).to_have_count(0)
    expect(empty.find("#question")).not_to_have_text(asked)


def test_a_double_click_acts_once(call, sidebar):
    sidebar.save("roomno", "301")
    sidebar.save("roomno", "302")
    sidebar.undo.dblclick()
    expect(sidebar.value("roomno")).to_have_text("301室")
    expect(sidebar.undo).to_be_enabled()
    sidebar.open("district")
    sidebar.options.filter(has_text="天心区").dblclick(delay=50)
    expect(sidebar.marks("district")).to_contain_text("已改")
    expect(sidebar.box).to_have_count(0)
    sidebar.close.dblclick(delay=100)
    expect(sidebar.close).to_be_enabled()
    assert call.stored["status"] == "cancelled"


def test_a_double_click_opens_a_field(sidebar):
    sidebar.value("road").dblclick()
    expect(sidebar.box).to_have_value("枫林三路")


def test_an_agent_cancels_a_call_and_can_take_that_back(call, sidebar):
    sidebar.page.get_by_role("button", name="取消登记").click()
    expect(sidebar.verdict).to_contain_text("已取消")
    assert call.stored["status"] == "cancelled"
    sidebar.page.get_by_role("button", name="重新打开").click()
    expect(sidebar.verdict).to_contain_text("地址完整")


def test_a_field_that_was_never_said_can_be_filled(call, sidebar):
    sidebar.find("#more").click()
    sidebar.edit("name", "王小明")
    sidebar.edit("note", "放门口")
    sidebar.wait_until_saved()
    assert (call.stored["name"], call.stored["note"]) == ("王小明", "放门口")


def test_undo_goes_back_one_edit_at_a_time(sidebar):
    rooms = ["1502室", "301室", "", "302室"]
    for room in rooms[1:]:
        sidebar.edit("roomno", room)
        expect(sidebar.address).to_have_text(ADDRESS.replace("1502室", room))
    for room in reversed(rooms[:-1]):
        sidebar.page.keyboard.press("Control+z")
        expect(sidebar.address).to_have_text(ADDRESS.replace("1502室", room))
    expect(sidebar.marks("roomno")).to_have_text("听到")


def test_an_edit_can_be_handed_back_after_a_reload(sidebar):
    sidebar.edit("roomno", "301")
    sidebar.wait_until_saved()
    sidebar.page.reload()
    sidebar.open("roomno")
    sidebar.page.get_by_role("button", name="恢复识别结果").click()
    expect(sidebar.address).to_have_text(ADDRESS)


def test_speech_does_not_disturb_typing(call, empty):
    call.say("我在长沙岳麓区")
    keyboard = empty.page.keyboard
    empty.open("poi")
    keyboard.type("阳光园")
    keyboard.press("ArrowLeft")
    call.say("枫林三路", final=False)
    call.say("枫林三路208号桂语山居6栋")
    expect(empty.hint).to_contain_text("桂语山居")
    keyboard.type("花")
    expect(empty.box).to_have_value("阳光花园")
    keyboard.press("Enter")
    expect(empty.address).to_have_text("湖南省长沙市岳麓区枫林三路208号阳光花园6栋")
    expect(empty.choice("poi", "桂语山居")).to_be_visible()


def test_an_input_method_keeps_its_composition_and_its_enter(call, sidebar):
    sidebar.open("poi")
    method = sidebar.input_method()
    method.compose("yg")
    call.say("稍等一下")
    expect(sidebar.turns.last).to_have_text("稍等一下")
    method.press("Enter")
    method.commit("阳光花园")
    expect(sidebar.box).to_have_value("阳光花园")


def test_the_keyboard_alone_edits_confirms_and_copies(call, sidebar):
    keyboard = sidebar.page.keyboard
    for key in ["Tab", "ArrowDown", "ArrowDown", "Enter"]:
        keyboard.press(key)
    keyboard.type("tianxin")
    expect(sidebar.highlighted).to_contain_text("天心区")
    keyboard.press("Enter")
    changed = ADDRESS.replace("岳麓", "天心")
    expect(sidebar.address).to_have_text(changed)
    sidebar.wait_until_saved()
    keyboard.press("Control+Enter")
    expect(sidebar.verdict).to_contain_text("已确认")
    assert call.stored["status"] == "confirmed"
    keyboard.press("Control+c")
    expect(sidebar.notice).to_have_text("已复制")
    keyboard.press("Enter")
    keyboard.press("Control+v")
    expect(sidebar.box).to_have_value(changed)
    keyboard.press("Escape")
    expect(sidebar.value("district")).to_have_text("天心区")


def test_confirming_in_the_middle_of_typing_saves_and_asks_for_another_look(call, sidebar):
    sidebar.open("roomno")
    sidebar.box.fill("301")
    sidebar.confirm.click()
    expect(sidebar.notice).to_contain_text("看过新地址")
    expect(sidebar.address).to_contain_text("301室")
    assert call.stored["status"] == "open"


def test_two_sidebars_agree(call, sidebar, open_sidebar):
    other = open_sidebar(call)
    sidebar.edit("roomno", "301")
    expect(other.value("roomno")).to_have_text("301室")
    other.edit("roomno", "302")
    expect(sidebar.value("roomno")).to_have_text("302室")
    sidebar.undo.click()
    expect(sidebar.notice).to_contain_text("没有撤销")
    other.wait_until_saved()
    other.confirm.click()
    for each in (sidebar, other):
        expect(each.verdict).to_contain_text("已确认")
        expect(each.address).to_have_text(ADDRESS.replace("1502", "302"))
