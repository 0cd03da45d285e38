import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import menpai
from menpai.cleaning import clean


@pytest.mark.parametrize(
    ("given_text", "cleaned"),
    [
        ("文三路 一百 三十 六 号", "文三路一百三十六号"),
        ("西湖 区 文三 路 十八 三 栋 幺 五 零 二", "西湖区文三路十八 三栋幺五零二"),
        ("<|zh|><|NEUTRAL|><|Speech|><|withitn|>文三路😊", "文三路"),
        ("文三路3百46号", "文三路346号"),
        ("8栋幺603", "8栋1603"),
        ("文昌中路叁拾陆号", "文昌中路三十六号"),
        ("2单元7一3", "2单元7-3"),
        ("3栋1502 138 00 00 12 34", "3栋1502 13800001234"),
        ("幺三八 零零零 零幺 二三四", "幺三八零零零零幺二三四"),
        ("张三 杭州 文三路 3 2 501", "张三 杭州 文三路 3 2 501"),
        ("陆家嘴 三里屯 1千多块", "陆家嘴 三里屯 1千多块"),
    ],
)
def test_clean(given_text, cleaned):
    assert clean(given_text).text == cleaned


PIECES = [*"文三路号栋一百十幺叁13 -😊🏠", "<|zh|>", "138", "46", "  "]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
@example("3百46号")
def test_every_character_points_into_the_text_as_given(text):
    cleaned = clean(text)
    sources = [cleaned.given(index, index + 1) for index in range(len(cleaned.text))]
    assert sources == sorted(sources)
    for character, (start, end) in zip(cleaned.text, sources, strict=True):
        assert 0 <= start < end <= len(text)
        assert character not in "文路号栋" or text[start:end] == character


def test_spans_are_of_the_text_as_given():
    text = "<|zh|>杭州 西湖区 文三路 一百 三十 六 号😊"
    result = menpai.parse(text)
    (span,) = result["fields"]["roadno"]["spans"]
    assert (result["address"]["roadno"], result["verdict"]) == ("136号", "accept")
    assert result["fields"]["roadno"]["heard"] == "一百 三十 六 号"
    assert text[span["start"] : span["end"]] == "一百 三十 六 号"
    assert all(text[c["start"] : c["end"]] == c["text"] for c in result["chunks"])
