import pytest

import menpai
from menpai.address import Part
from menpai.evidence import Mention
from menpai.spelling.speech import spelled_out


def heard(name, spelled=False, turn=0, **more):
    mention = Mention("poi", name, name, 0, len(name), 1, turn, "caller", spelled=spelled)
    return Part("poi", name, 1, (mention,), **more)


def test_a_name_that_is_far_likelier_spelled_otherwise_is_doubted_and_kept():
    result = menpai.parse("杭州市余杭区闻一西路969号")
    assert (result["verdict"], result["address"]["road"]) == ("confirm", "闻一西路")
    assert result["doubts"][0]["cause"] == "spelling"
    assert result["fields"]["road"]["alternatives"] == ["文一西路"]


@pytest.mark.parametrize("road", ["文一西路", "人民路", "澹鹭路"])
def test_a_usual_name_is_not_doubted_and_nor_is_a_rare_one_with_no_known_rival(road):
    assert menpai.parse(f"杭州市余杭区{road}969号")["verdict"] == "accept"


def test_an_uncertain_character_is_spelled_by_a_word():
    assert spelled_out([heard("红林花园")]).startswith("，红林花园是红色的红")


@pytest.mark.parametrize(
    "part",
    [
        pytest.param(heard("人民路"), id="no likely rival"),
        pytest.param(heard("红林花园", verified=True), id="listed"),
        pytest.param(heard("红林花园", confirmed=True), id="agreed to"),
        pytest.param(heard("红林花园", spelled=True), id="spelled by the caller"),
        pytest.param(heard("红林花园", turn=None), id="on file"),
    ],
)
def test_callers_are_impatient(part):
    assert spelled_out([part]) == ""


def test_a_line_spells_four_characters_at_most():
    names = "红霖佳禾苑", "澜汐雅筑", "璟宸府", "昕岚里"
    assert 0 < spelled_out(map(heard, names)).count("的") <= 4
