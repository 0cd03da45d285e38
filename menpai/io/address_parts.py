"""An address that is spread over several columns: finding them, and joining their cells."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import msgspec

from menpai.io.tables.reading import header_key
from menpai.io.vocabulary import any_of, columns_of, is_nothing, words


class Kind(msgspec.Struct, frozen=True):
    names: tuple[str, ...] = ()
    is_division: bool = False
    is_address: bool = False
    suffix: str = ""
    only_after: str = ""


class Part(NamedTuple):
    column: int
    kind: Kind


@cache
def _kinds() -> list[Kind]:
    return msgspec.convert(words("headers")["parts"], list[Kind])


def kind_of(name: str) -> Kind | None:
    whose, key = any_of("headers", "whose").pattern, header_key(name)
    named = (k for k in _kinds() if any(re.fullmatch(f"{whose}(?:{n})", key) for n in k.names))
    return next(named, None)


def around(address: int, header: Sequence[str]) -> list[Part]:
    """The address's column with its parts, in the order that they are written."""
    kinds = {column: kind_of(header[column]) for column in _users_columns(header)}
    parts = []
    for kind in _kinds():
        found = [i for i in kinds if kinds[i] is kind and i != address]
        if kind.is_address:
            parts.append(Part(address, kind))
        elif found:
            # Of two alike, the nearer is the address's own, and the other somebody else's.
            parts.append(Part(min(found, key=lambda i: (abs(i - address), i)), kind))
    return parts


def as_chosen(columns: Sequence[int], header: Sequence[str]) -> list[Part]:
    return [Part(column, kind_of(header[column]) or Kind(is_address=True)) for column in columns]


def left_out(parts: Sequence[Part], header: Sequence[str]) -> list[int]:
    """The columns that look like a part, and are not used."""
    alike = set(columns_of("like_part", header)) - set(columns_of("not_address", header))
    return [column for column in spare(parts, header) if column in alike or kind_of(header[column])]


def spare(parts: Sequence[Part], header: Sequence[str]) -> list[int]:
    """The user's columns that are not used."""
    return sorted(set(_users_columns(header)) - {part.column for part in parts})


def _users_columns(header: Sequence[str]) -> range:
    ours = columns_of("ours", header)
    return range(ours[0] if ours and "判定" in header[ours[0] :] else len(header))


def joined(parts: Sequence[Part], cells: Sequence[str]) -> str:
    """The address's own column often repeats the divisions before it, and the door after it."""
    filled = [
        (part.kind, cell.strip())
        for part, cell in zip(parts, cells, strict=True)
        if len(parts) == 1 or not _is_empty(part.kind, cell.strip())
    ]
    main = max((i for i, (kind, _) in enumerate(filled) if kind.is_address), default=0)
    text = filled[main][1] if filled else ""
    for _, cell in reversed(filled[:main]):
        if cell[-1:].isdigit():
            text = f"{cell} {text}"
        elif cell not in text:
            text = cell + text
    for kind, cell in filled[main + 1 :]:
        text = _with_end(text, kind, cell)
    return text


def _is_empty(kind: Kind, cell: str) -> bool:
    # A division's column may hold its code, and `state` an order's.
    is_no_name = kind.is_division and cell.isascii()
    return is_no_name or is_nothing(cell) or bool(any_of("headers", "no_part").fullmatch(cell))


def _with_end(text: str, kind: Kind, cell: str) -> str:
    end = cell
    if cell.isascii() and cell.isalnum() and re.search(kind.only_after, text):
        end += kind.suffix
    # A bare number is there already only with its suffix, or as the very end.
    is_bare = end[-1].isdigit()
    is_door = kind.suffix in ("号", "室")
    is_last = is_door and re.search(rf"(?<!\d){re.escape(cell)}[号室]?$", text)
    if is_last or (not is_bare and re.search(rf"(?<!\d){re.escape(end)}", text)):
        return text
    return f"{text} {end}" if text[-1:].isdigit() and end[0].isdigit() else text + end
