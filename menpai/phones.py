"""Telephone numbers, found first so that none is taken for a room."""

import re
from typing import NamedTuple

from menpai.numbers import digit_by_digit

_PHONE = re.compile(
    r"(?<![0-9])(?:\+?86[- ]?)?"
    r"(?:(?P<mobile>1[3-9][0-9][- ]?[0-9]{4}[- ]?[0-9]{4})"
    r"|(?P<area>0[0-9]{2,3})(?P<apart>[- ])?(?P<line>[0-9]{7,8}))"
    r"(?:转(?P<extension>[0-9]{1,6}))?(?![0-9])"
)


class Phone(NamedTuple):
    start: int
    end: int
    number: str


def find_phones(text: str) -> list[Phone]:
    phones = []
    for found in _PHONE.finditer(digit_by_digit(text)):
        if found["mobile"]:
            number = re.sub("[- ]", "", found["mobile"])
        else:
            number = found["area"] + ("-" if found["apart"] else "") + found["line"]
        phones.append(Phone(*found.span(), "-".join(filter(None, [number, found["extension"]]))))
    return phones


def without_phones(text: str, phones: list[Phone]) -> str:
    """`text` with spaces in the phones' place, so that offsets stay as they were."""
    for start, end, _ in phones:
        text = text[:start] + " " * (end - start) + text[end:]
    return text
