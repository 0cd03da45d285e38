"""Hiding the middle of each telephone number, wherever it stands in a row or a result.

A number too many is the lesser fault. Every character keeps its place, so offsets still hold.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from menpai.io.tables.reading import header_key
from menpai.io.tables.rows import cell_text
from menpai.io.vocabulary import any_of
from menpai.numbers import CAPITALS, digit_by_digit
from menpai.phones import find_phones
from menpai.result import ParseResult, entity

_GAP = r"[-–—\s.．·,，、/_()（）]{0,3}"
_MOBILE = re.compile(rf"(?<!\d)(?:86)?1{_GAP}[3-9](?:{_GAP}\d){{9}}(?!\d)")
_DOTTED_LANDLINE = re.compile(r"(?<![\d.])0\d{2,3}\.\d{3,4}\.?\d{4}")
_ANNOUNCED = re.compile(rf"(?:电话|手机|座机|号码|(?i:tel)|[拨打])\D{{0,4}}\d(?:{_GAP}\d){{6,11}}")
_LONG = re.compile(r"\d{7,}")
_LONG_IN_GROUPS = re.compile(rf"\d(?:{_GAP}\d){{6,12}}")
_MORE_DIGITS = str.maketrans("〇洞两拐", "0027")
_SHOWN_FIRST, _HIDDEN, _SHOWN_LAST, _LONGEST_PHONE = 3, 4, 4, 13
# Keys of a result that hold words, even where those are all digits; and ours that hold none.
_WORDS = {"note", "heard", "text", "other_addresses"}
_CODES = {"door_key"}


def masked(value: Any, name: str = "") -> Any:
    """A cell, or any JSON value, as 138****5678. `name` is its column or its key."""
    if isinstance(value, Mapping):
        # What a field says of a phone is all under that phone's name.
        inherited = name if _names_a_phone(name) else None
        return {_text(key, ""): masked(own, inherited or key) for key, own in value.items()}
    if isinstance(value, list):
        return [masked(item, name) for item in value]
    if not isinstance(value, str | int | float) or name in _CODES:
        return value
    text = cell_text(value)
    is_a_fraction = isinstance(value, float) and not value.is_integer()
    return value if is_a_fraction or (hidden := _text(text, name)) == text else hidden


def masked_parse(result: ParseResult, text: str) -> ParseResult:
    """The parser may have cut a number in pieces, so its chunks are taken from `text` anew."""
    hidden = _text(text, "text")
    own: ParseResult = masked({**result, "chunks": []})
    own["chunks"] = [entity(hidden, c["start"], c["end"], c["label"]) for c in result["chunks"]]
    return own


def _names_a_phone(name: str) -> bool:
    return bool(any_of("headers", "any_phone").fullmatch(header_key(name)))


def _text(text: str, name: str) -> str:
    if len(text) < _SHOWN_FIRST + _SHOWN_LAST:
        return text
    plain = digit_by_digit(text.translate(CAPITALS)).translate(_MORE_DIGITS)
    characters = list(text)
    for start, end in _numbers(text, plain, name):
        # 三个八 is three digits.
        digits = [at for at in range(start, end) if plain[at].isdigit() or plain[at] in "个*xX×＊"]
        first = -_SHOWN_LAST - _HIDDEN if len(digits) <= _LONGEST_PHONE else _SHOWN_FIRST
        for at in digits[first:-_SHOWN_LAST]:
            characters[at] = "*"
    return "".join(characters)


def _numbers(text: str, plain: str, name: str) -> Iterator[tuple[int, int]]:
    """A bare code, such as an order's, is a phone only if it has the form of one."""
    yield from ((phone.start, phone.end) for phone in find_phones(text))
    patterns = [_MOBILE, _DOTTED_LANDLINE, _ANNOUNCED]
    if name in _WORDS or not text.isascii():
        patterns.append(_LONG)
    if _names_a_phone(name):
        patterns += [_LONG, _LONG_IN_GROUPS]
    for pattern in patterns:
        yield from (found.span() for found in pattern.finditer(plain))
