"""JSON Lines, a JSON array, or documents one after another: all as a run of items."""

import json
import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, NamedTuple

import msgspec

from menpai import InputError
from menpai_cli.files import File

Hook = Callable[[dict[str, Any]], Any] | None

_OPENING = re.compile(r'\s*(\{\s*["}]|\[\s*[{"\]])')
_OBJECT_ON_A_LINE = re.compile(r'\{\s*".*\},?')
_GAP = re.compile(r"[\s,\ufeff]*")
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


class Item(NamedTuple):
    place: str
    text: str
    fault: str | None = None

    def value(self, each_object: Hook = None) -> Any:
        if self.fault:
            raise InputError(self.fault)
        return json_value(self.text, each_object)


def is_json(file: File) -> bool:
    named = file.suffix in (".json", ".jsonl", ".ndjson") and not file.workbook
    return named or bool(_OPENING.match(file.text)) or _is_json_lines(file)


def json_items(file: File) -> Iterator[Item]:
    """A bad line is an item like any other. Where a document breaks, the last item says so."""
    return (Item(*line) for line in file.lines()) if _is_json_lines(file) else _documents(file)


def json_value(text: str, each_object: Hook = None) -> Any:
    try:
        # Python programs write NaN for an empty cell.
        value = json.loads(text.rstrip(","), object_hook=each_object, parse_constant=lambda _: None)
        if _SURROGATE.search(text):
            msgspec.json.encode(value)
    except UnicodeEncodeError as error:
        raise InputError("it holds half a surrogate pair, which is not text") from error
    except json.JSONDecodeError as error:
        raise InputError(
            f"not one whole JSON object ({error.msg}, column {error.colno})"
        ) from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"not one whole JSON object ({error})") from error
    return value


def _is_json_lines(file: File) -> bool:
    """The second line counts too, since the first may be the bad one."""
    first = [line.text for line in islice(file.lines(), 2)]
    if not first or first[0] == "{" or first[0].startswith("["):
        return False
    return any(map(_OBJECT_ON_A_LINE.fullmatch, first))


def _documents(file: File) -> Iterator[Item]:
    text, decoder = file.text, json.JSONDecoder()
    at = count = 0
    in_array = False
    while (at := _past_gap(text, at)) < len(text):
        if text[at] == ("]" if in_array else "["):
            at, in_array = at + 1, not in_array
            continue
        try:
            end = decoder.raw_decode(text, at)[1]
        except json.JSONDecodeError as error:
            cause = f"broken or cut-off JSON ({error.msg}, column {error.colno})"
            yield Item(f"{file.name}, line {error.lineno}", "", f"{cause}; the rest is not read")
            return
        except (ValueError, RecursionError) as error:
            yield Item(file.name, "", f"broken JSON ({error}); the rest is not read")
            return
        count += 1
        alone = count == 1 and not in_array and _past_gap(text, end) == len(text)
        yield Item(file.name if alone else f"{file.name}, item {count}", text[at:end])
        at = end
    if in_array:
        yield Item(file.name, "", f"the JSON array is cut off after item {count}")


def _past_gap(text: str, at: int) -> int:
    return gap.end() if (gap := _GAP.match(text, at)) else at
