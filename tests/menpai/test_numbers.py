import cn2an
import pytest
from hypothesis import given
from hypothesis import strategies as st

from menpai.numbers import standard_number, to_digits, to_speech
from menpai.phones import find_phones


@pytest.mark.parametrize(
    ("heard", "label", "written"),
    [
        ("二百零八号", "roadno", "208号"),
        ("两百零八", "roadno", "208号"),
        ("一百二", "roadno", "120号"),
        ("八号之一", "roadno", "8号之一"),
        ("幺五零二", "roomno", "1502室"),
        ("要二零腰", "roomno", "1201室"),
        ("一千二百零三", "roomno", "1203室"),
        ("十二零三", "roomno", "1203室"),
        ("三个八", "roomno", "888室"),
        ("两栋", "houseno", "2栋"),
        ("三洞", "houseno", "3栋"),
        ("ｂ座", "houseno", "B座"),
        ("十四号楼", "houseno", "14号楼"),
        ("3百46", "roadno", "346号"),
        ("1千零5", "roomno", "1005室"),
        ("叁拾陆", "roadno", "36号"),
        ("甲二", "roadno", "甲2号"),
        ("西六", "houseno", "西6栋"),
        ("文昌十二舍", "houseno", "文昌12舍"),
        ("三教楼", "houseno", "三教楼"),
        ("乙", "cellno", "乙单元"),
        ("第二个门洞", "cellno", "第2个门洞"),
        ("十五十六楼", "floorno", "15、16楼"),
        ("二十三必", "roomno", "23B室"),
        ("7一3", "roomno", "7-3室"),
        ("二杠七杠二", "roomno", "2-7-2"),
        ("三里屯", "village_group", "三里屯"),
        ("李四屯五组", "village_group", "李四屯5组"),
        ("七委", "village_group", "7委"),
    ],
)
def test_spoken_numbers(heard, label, written):
    assert standard_number(heard, label) == written


@given(st.integers(1, 9999))
def test_any_number_survives_being_said_either_way(number):
    assert to_digits(cn2an.an2cn(number)) == to_digits(to_speech(str(number))) == str(number)


def test_speech_reads_long_numbers_digit_by_digit():
    assert to_speech("文一西路12栋1201室") == "文一西路十二栋幺二零幺室"


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("电话幺三八零零零零幺二三四", ["13800001234"]),
        ("+86 138-0000-1234", ["13800001234"]),
        ("0571-00001234转305", ["0571-00001234-305"]),
        ("1502室，单号138000012345678", []),
    ],
)
def test_phones(text, numbers):
    assert [phone.number for phone in find_phones(text)] == numbers


def test_every_cardinal_is_read_as_cn2an_writes_it():
    assert [to_digits(cn2an.an2cn(n)) for n in range(10_000)] == list(map(str, range(10_000)))
