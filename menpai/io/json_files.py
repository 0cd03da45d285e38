"""JSON Lines, a JSON array, or documents one after another: all as a run of items."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

import msgspec

from menpai.io.files import File
from menpai.limits import InputError

LONGEST_DOCUMENT = 20_000_000
DEEPEST = 50

_OPENING = re.compile(r'\s*(\{\s*["}]|\[\s*[{"\[\]])')
_OBJECT_ON_A_LINE = re.compile(r'\{\s*".*\},?')
_GAP = re.compile(r"[\s,\ufeff]*")
_TOO_LONG = f"the limit for one JSON document is {LONGEST_DOCUMENT:,} characters"
_TOO_DEEP = f"the limit for nesting in JSON is {DEEPEST} levels"
_FIRST_WINDOW = 4096
# It only finds where a document ends, and so keeps no object.
_SKIPPING = json.JSONDecoder(object_pairs_hook=lambda _: None)
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


class Item(NamedTuple):
    place: str
    text: str
    fault: str | None = None

    def value(self) -> Any:
        if self.fault:
            raise InputError(self.fault)
        return json_value(self.text)


def is_json(file: File) -> bool:
    named = file.suffix in (".json", ".jsonl", ".ndjson") and not file.workbook
    return named or bool(_OPENING.match(file.text)) or _is_json_lines(file)


def json_items(file: File) -> Iterator[Item]:
    """A bad line is an item like any other. Where a document breaks, the last item says so."""
    return (Item(*line) for line in file.lines()) if _is_json_lines(file) else _documents(file)


def json_value(text: str) -> Any:
    if len(text) > LONGEST_DOCUMENT:
        raise InputError(_TOO_LONG)
    try:
        # Python programs write NaN for an empty cell.
        value = json.loads(text.rstrip(","), parse_constant=lambda _: None)
        if text.count("[") + text.count("{") > DEEPEST and _is_too_deep(value):
            raise RecursionError
        if _SURROGATE.search(text):
            msgspec.json.encode(value)
    except UnicodeEncodeError as error:
        raise InputError("it holds half a surrogate pair, which is not text") from error
    except json.JSONDecodeError as error:
        raise InputError(
            f"not one whole JSON object ({error.msg}, column {error.colno})"
        ) from error
    except RecursionError as error:
        raise InputError(_TOO_DEEP) from error
    except ValueError as error:
        raise InputError(f"not one whole JSON object ({error})") from error
    return value


def _is_too_deep(value: object) -> bool:
    level = [value]
    for _ in range(DEEPEST):
        nested = (
            v.values() if isinstance(v, dict) else v for v in level if isinstance(v, dict | list)
        )
        level = [inner for inner in chain.from_iterable(nested) if isinstance(inner, dict | list)]
    return bool(level)


def _is_json_lines(file: File) -> bool:
    """The second line counts too, since the first may be the bad one."""
    first = [line.text for line in islice(file.lines(), 2)]
    if not first or first[0] == "{" or first[0].startswith("["):
        return False
    return any(map(_OBJECT_ON_A_LINE.fullmatch, first))


def _documents(file: File) -> Iterator[Item]:
    text = (file := file.whole()).text
    at = count = 0
    in_array = False
    while (at := _past_gap(text, at)) < len(text):
        if text[at] == ("]" if in_array else "["):
            at, in_array = at + 1, not in_array
            continue
        try:
            document = _document_at(text, at)
        except (ValueError, RecursionError) as error:
            yield _broken(file, at, error)
            return
        count, at = count + 1, at + len(document)
        alone = count == 1 and not in_array and _past_gap(text, at) == len(text)
        yield Item(file.name if alone else f"{file.name}, item {count}", document)
    if in_array:
        yield Item(file.name, "", f"the JSON array is cut off after item {count}")


def _document_at(text: str, at: int) -> str:
    """The decoder sees a growing window, so that it can't build a document past the limit."""
    size = _FIRST_WINDOW
    while True:
        window = text[at : at + size]
        try:
            return window[: _SKIPPING.raw_decode(window)[1]]
        except json.JSONDecodeError as error:
            # The window's edge may cut a string anywhere, and another token near its end.
            cut = error.msg.startswith("Unterminated") or error.pos > len(window) - 20
            if not cut or at + size >= len(text):
                raise json.JSONDecodeError(error.msg, text, at + error.pos) from None
            if size == LONGEST_DOCUMENT:
                raise InputError(_TOO_LONG) from None
        size = min(8 * size, LONGEST_DOCUMENT)


def _broken(file: File, at: int, error: Exception) -> Item:
    cause = _TOO_DEEP if isinstance(error, RecursionError) else str(error)
    if isinstance(error, json.JSONDecodeError):
        at, cause = error.pos, f"broken or cut-off JSON ({error.msg}, column {error.colno})"
    line = file.text.count("\n", 0, at) + 1
    return Item(f"{file.name}, line {line}", "", f"{cause}; the rest is not read")


def _past_gap(text: str, at: int) -> int:
    return gap.end() if (gap := _GAP.match(text, at)) else at
