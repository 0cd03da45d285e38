import pytest

import menpai

WHERE = "杭州余杭区"


def marked(road, number="九百六十九号"):
    return "C: {city:杭州}{district:余杭区}" + f"{{road:{road}}}{{roadno:{number}}}"


def test_a_far_likelier_spelling_is_chosen(play):
    result = play(marked("闻一西路"), alternatives=[WHERE + "文一西路九百六十九号"])
    assert (result["address"]["road"], result["verdict"]) == ("文一西路", "accept")


def test_a_far_less_likely_one_is_passed_over(play):
    result = play(marked("文一西路"), alternatives=[WHERE + "闻一西路九百六十九号啊"])
    assert (result["address"]["road"], result["verdict"]) == ("文一西路", "accept")


def test_another_number_is_a_doubt_until_the_caller_agrees(play):
    result = play(marked("文一西路", "十四号"), alternatives=[WHERE + "文一西路四十号"])
    assert (result["verdict"], result["fields"]["roadno"]["alternatives"]) == ("confirm", ["40号"])
    assert play("C yes: 对")["status"] == "confirmed"


def test_the_same_number_in_digits_is_none(play):
    assert play(marked("文一西路"), alternatives=[WHERE + "文一西路969号"])["verdict"] == "accept"


def test_a_division_that_exists_is_chosen(play):
    result = play("C: {city:杭州}{district:鱼行区}", alternatives=[WHERE])
    assert result["address"]["district"] == "余杭区"


@pytest.mark.parametrize("alternatives", ["文一西路", ["路"] * 11, [1]])
def test_what_is_no_short_list_of_texts_is_refused(alternatives):
    with pytest.raises(menpai.InputError):
        menpai.Call().hear("文一西路", alternatives=alternatives)
