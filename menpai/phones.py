"""Telephone numbers, found first so that none is taken for a room."""

import re
from typing import NamedTuple

from menpai.language import cue
from menpai.numbers import digit_by_digit

_GAP = "[- ，,]?"
_USUAL_GROUPS = rf"1[3-9]\d{_GAP}(?:\d{{4}}|\*{{4}}){_GAP}\d{{4}}"
# A room may look like the first of four digits, so the usual groups come first.
_MASKED = r"\*{7}\d{4}|1(?=[3-9*])(?=[\d*]{8,12}(?![\d*]))\d*\*{2,}\d*|1[3-9]\d[- ]\*{4}[- ]\*{4}"
_ANY_GAP = r"(?:[-–—.．·/_、，,] ?| -? ?)?"
# In pairs or fours. 130-10-12-1204 is a door, whose room begins with its floor.
_OTHER_GROUPS = (
    r"(?!\d{3}-\d\d-(?P<floor>\d\d)-(?P=floor))"
    rf"1[3-9]\d(?:{_ANY_GAP}\d\d){{4}}(?![号栋幢室楼层单])|1 [3-9](?: \d){{9}}"
)
_MOBILE = (
    rf"{_USUAL_GROUPS}|{_MASKED}|1[3-9]\d\d(?!{_GAP}{_USUAL_GROUPS}){_GAP}\d{{3,4}}{_GAP}\d{{3,4}}"
    rf"|(?!\d{{3}}{_ANY_GAP}{_USUAL_GROUPS})(?:{_OTHER_GROUPS})"
)
_PHONE = (
    rf"(?:(?<!\d)(?:[(（]?(?:\+|00)?86[)）]?[- ]?)?(?P<mobile>{_MOBILE})"
    # A room number may run straight into it.
    r"|(?:(?<=[元栋幢楼座层-]\d{3})|(?<=[元栋幢楼座层-]\d{4}))(?P<glued>1[3-9]\d{9})"
    r"|(?<!\d)(?:\+86[- ]?)?[(（]?(?P<area>0[1-9]\d{1,2}|[48]00(?=-?\d{3}-?\d{4}))"
    r"(?P<apart>[)）]? ?- ?|[)） ] ?)?(?P<line>\d{3,4}[- ]?\d{4})"
    r"|(?:(?<=电话)|(?<=电话[:：是])|(?<=电话[:：] )|(?<=座机[:：是]))"
    r"(?P<local>[2-9]\d{2,3}[- ]?\d{4})"
    r"|(?<![0-9A-Za-z])(?P<abroad>\+(?!86)[1-9](?:[- ]?\d){7,12}|0085[23](?:[- ]?\d){8}))"
    r"(?:(?:[ ，,]*<extension>[:：]? ?|-)(?P<extension>\d{1,6}))?(?!\d)"
)
_FORMS = ("mobile", "glued", "local", "line", "abroad")
_MOBILE_DIGITS = 11


class Phone(NamedTuple):
    start: int
    end: int
    number: str


def find_phones(text: str) -> list[Phone]:
    phones = []
    for found in cue(_PHONE).finditer(_plain_digits(text)):
        number = _digits(next(filter(None, found.group(*_FORMS))))
        if found["area"]:
            number = found["area"] + ("-" if found["apart"] else "") + number
        if not found["mobile"] or len(number) == _MOBILE_DIGITS or "*" in number:
            extension = f"-{found['extension']}" if found["extension"] else ""
            phones.append(Phone(*found.span(), number + extension))
    return phones


def _plain_digits(text: str) -> str:
    """The text with repeats written out in place, so that offsets hold: 888 for 三个八."""
    # The 三 of 张三13812345678 is no digit of the number.
    text = cue(rf"[一-鿿](?={_USUAL_GROUPS})(?<=<digit>)").sub(" ", text)
    # Nor is the 四 of 13812345678四川.
    text = re.sub(
        rf"(?<!\d)({_USUAL_GROUPS}|0\d{{2,3}}-?\d{{7,8}})[一三四五六七八九二]", r"\1_", text
    )
    text = re.sub(r"(?<=\d{3})[xX×＊]{3,8}", lambda mask: "*" * len(mask[0]), text)
    text = digit_by_digit(text)
    text = re.sub(r"3个(\d)", r"\1\1\1", text)
    return re.sub(r"4个(\d)[ ，,]", r"\1\1\1\1", text)


def _digits(text: str) -> str:
    return re.sub(r"[^\d*+]", "", text)
