"""The calls that a request to erase is about: those under an id, or with a telephone number."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from typing import Any

from sqlalchemy import select
from sqlalchemy.engine import Engine

from menpai.io.transcripts.reading import MARK_DIGITS, twin_prefix
from menpai.limits import InputError
from menpai.phones import find_phones
from menpai_db.database import transaction
from menpai_db.tables import actions, calls, turns

_MARK = re.compile(rf"[0-9a-f]{{{MARK_DIGITS}}}")
# With what may stand before it: +86, 0086, or 0 for long distance.
_NUMBER = re.compile(r"(?:0*86(?=\d{10}))?0*(\d{7,12})")
_ROWS_AT_ONCE = 1000


def twins(engine: Engine, call_ids: Collection[str]) -> dict[str, list[str]]:
    """For each id, the calls that replay stored beside it because it was taken."""
    found: dict[str, list[str]] = {twin_prefix(call_id): [] for call_id in call_ids}
    marked = select(calls.c.id).where(calls.c.id.like("%~" + "_" * MARK_DIGITS))
    for (call_id,) in _rows(engine, marked):
        if call_id[:-MARK_DIGITS] in found and _MARK.fullmatch(call_id[-MARK_DIGITS:]):
            found[call_id[:-MARK_DIGITS]].append(call_id)
    return {call_id: found[twin_prefix(call_id)] for call_id in call_ids}


def with_phones(engine: Engine, numbers: Collection[str]) -> dict[str, list[str]]:
    """For each number, the calls that hold it: in what was said or typed, in `meta`, or the id."""
    wanted = {number: _bare(number) for number in numbers}
    if unclear := [number for number, digits in wanted.items() if not digits]:
        raise InputError(f"{unclear[0]!r} is not a whole telephone number")
    found: dict[str, dict[str, None]] = {digits: {} for digits in wanted.values()}
    for call_id, text in _texts(engine):
        for digits in found.keys() & _numbers_in(text):
            found[digits][call_id] = None
    return {number: list(found[digits]) for number, digits in wanted.items()}


def _texts(engine: Engine) -> Iterator[tuple[str, str]]:
    for call_id, result in _rows(engine, select(calls.c.id, calls.c.result)):
        for text in call_id, result["phone"] or "", *result["meta"].values():
            yield call_id, text
    yield from _rows(engine, select(turns.c.call_id, turns.c.text))
    yield from _rows(
        engine, select(actions.c.call_id, actions.c.value).where(actions.c.value != "")
    )


def _numbers_in(text: str) -> set[str]:
    said = [phone.number for phone in find_phones(text)]
    # An extension follows the last dash.
    return set(map(_bare, [text, *said, *(number.rpartition("-")[0] for number in said)]))


def _bare(text: str) -> str:
    found = _NUMBER.fullmatch(re.sub(r"[-+()\s]", "", unicodedata.normalize("NFKC", text[:40])))
    return found[1] if found else ""


def _rows(engine: Engine, query: Any) -> Iterator[Any]:
    with transaction(engine) as connection:
        rows = connection.execution_options(stream_results=True).execute(query)
        yield from rows.yield_per(_ROWS_AT_ONCE)
