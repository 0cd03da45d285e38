"""What an agent does in the sidebar."""

from playwright.sync_api import expect

from tests.running import ADDRESS


def test_a_click_picks_an_alternative(call, empty):
    call.say("鼓楼区中山路18号")
    empty.row("city").get_by_role("button", name="福州市").click()
    expect(empty.address).to_have_text("福建省福州市鼓楼区中山路18号")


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
    sidebar.find("[role=option]").filter(has_text="西湖区").filter(has_text="南昌市").click()
    expect(sidebar.address).to_contain_text("江西省南昌市西湖区")
    sidebar.undo.click()
    expect(sidebar.address).to_have_text(ADDRESS)
    expect(sidebar.undo).to_be_disabled()


def test_letters_that_fit_no_town_are_not_saved_as_its_name(call, sidebar):
    sidebar.open("town")
    sidebar.box.fill("vvv")
    sidebar.box.press("Enter")
    expect(sidebar.find(".hint")).to_contain_text("汉字")
    sidebar.open("road")
    expect(sidebar.box).to_have_value("枫林三路")
    assert call.stored["formatted"] == ADDRESS


def test_a_refused_edit_comes_back_into_its_box(sidebar):
    sidebar.open("city")
    sidebar.box.fill("并不存在市")
    sidebar.box.press("Enter")
    expect(sidebar.find(".hint")).to_contain_text("没有这个名字")
    expect(sidebar.box).to_have_value("并不存在市")
    expect(sidebar.address).to_have_text(ADDRESS)
    expect(sidebar.undo).to_be_disabled()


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


def test_later_speech_shows_as_a_conflict_and_overwrites_nothing(call, sidebar):
    sidebar.edit("roomno", "301")
    sidebar.wait_until_saved()
    call.say("房间是1601室")
    expect(sidebar.marks("roomno")).to_contain_text("冲突")
    expect(sidebar.value("roomno")).to_have_text("301室")
    sidebar.row("roomno").get_by_role("button", name="保留我改的").click()
    expect(sidebar.marks("roomno")).to_have_text("✎已改")
    call.say("房间是1702室")
    sidebar.row("roomno").get_by_role("button", name="1702室").click()
    expect(sidebar.address).to_have_text(ADDRESS.replace("1502", "1702"))


def test_an_edited_district_stands_against_later_speech(call, sidebar):
    sidebar.edit("district", "开福区")
    sidebar.wait_until_saved()
    call.say("我在天心区")
    expect(sidebar.marks("district")).to_contain_text("冲突")
    expect(sidebar.value("district")).to_have_text("开福区")
    sidebar.row("district").get_by_role("button", name="天心区").click()
    expect(sidebar.address).to_have_text(ADDRESS.replace("岳麓", "天心"))


def test_speech_does_not_disturb_typing(call, empty):
    call.say("我在长沙岳麓区")
    keyboard = empty.page.keyboard
    empty.open("poi")
    keyboard.type("阳光园")
    keyboard.press("ArrowLeft")
    call.say("枫林三路", final=False)
    call.say("枫林三路208号桂语山居6栋")
    expect(empty.find(".hint")).to_contain_text("桂语山居")
    keyboard.type("花")
    expect(empty.box).to_have_value("阳光花园")
    keyboard.press("Enter")
    expect(empty.address).to_have_text("湖南省长沙市岳麓区枫林三路208号阳光花园6栋")


def test_an_input_method_keeps_its_composition_and_its_enter(call, sidebar):
    sidebar.open("poi")
    browser = sidebar.page.context.new_cdp_session(sidebar.page)
    browser.send("Input.imeSetComposition", {"text": "yg", "selectionStart": 2, "selectionEnd": 2})
    call.say("稍等一下")
    expect(sidebar.turns.last).to_have_text("稍等一下")
    browser.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter"})
    browser.send("Input.insertText", {"text": "阳光花园"})
    expect(sidebar.box).to_have_value("阳光花园")


def test_the_keyboard_alone_edits_confirms_and_copies(call, sidebar):
    keyboard = sidebar.page.keyboard
    for key in ["Tab", "ArrowDown", "ArrowDown", "Enter"]:
        keyboard.press(key)
    keyboard.type("tianxin")
    expect(sidebar.find("[aria-selected=true]")).to_contain_text("天心区")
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
