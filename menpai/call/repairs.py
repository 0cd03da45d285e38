"""Putting a piece of a value right: a digit, a few characters, or one character's spelling.

Each gives the whole value, which is unchanged if the piece only stressed it, or None if the piece
fits nowhere.
"""

import re
from collections.abc import Callable, Iterator

from menpai.characters import read_alike, sound_alike
from menpai.language import cue
from menpai.numbers import to_digits


def with_digits(value: str, new: str, old: str = "", where: str = "") -> str | None:
    """`old` is the digits that were denied, and `where` the words that place them."""
    if not (runs := list(re.finditer("[0-9]+", value))):
        return None
    run = next((run for run in runs if old and old in run[0]), max(runs, key=lambda r: len(r[0])))
    number = run[0]
    if where:
        start = _position(where, number, len(new), old)
    elif old in number and old:
        start = number.index(old) if number.count(old) == 1 else -1
    elif len(new) >= len(number):
        start, old = 0, number
    else:
        return value if new in number else None
    end = start + len(old if old and number.startswith(old, start) else new)
    if start < 0 or end > len(number):
        return None
    return value[: run.start() + start] + new + value[run.start() + end :]


def _position(where: str, number: str, length: int, old: str) -> int:
    if nth := cue("<nth_from_the_end>").search(where):
        return len(number) - int(to_digits(nth["n"]))
    if nth := cue("<nth_digit>").search(where):
        return int(to_digits(nth["n"])) - 1
    if cue("<middle_digit>").search(where):
        spare = len(number) - length
        return number.find(old, 1, -1) if old else -1 if spare % 2 else spare // 2
    if cue("<tens_digit>|<hundreds_digit>").search(where):
        return len(number) - (2 if cue("<tens_digit>").search(where) else 3)
    is_first = cue("<first_digits>").search(where) and not cue("<last_digits>").search(where)
    return 0 if is_first else len(number) - length


def with_piece(value: str, new: str, old: str = "") -> str | None:
    """The value with the piece put in: 人民北路 from 人民南路 and 北路."""
    if old and old in value and old != value:
        head, _, tail = value.rpartition(old)
        return head + new + tail
    if new in value:
        return value
    if re.fullmatch("[A-Z]", new):
        # With no letter there, it was heard as a digit or a character: 1 for E, 西 for C.
        return re.sub("[A-Z]" if re.search("[A-Z]", value) else "^.", new, value, count=1)

    def fit(start: int) -> tuple[int, int]:
        pairs = zip(value[start:], new, strict=False)
        return sum((a == b) + sound_alike(a, b) for a, b in pairs), start

    likeness, start = max(map(fit, range(max(len(value) - len(new), 0) + 1)))
    if likeness:
        return value[:start] + new + value[start + len(new) :]
    directions = cue("<direction>").findall(value)
    return (
        with_piece(value, new, directions[-1])
        if directions and cue("<direction>").fullmatch(new)
        else None
    )


def ways_to_fit(character: str, wrong: str) -> Iterator[Callable[[str], bool]]:
    """Tests for the character that a spelled one is meant for, the surest first."""
    yield lambda c: c in wrong and sound_alike(c, character)
    yield lambda c: read_alike(c, character)
    yield lambda c: sound_alike(c, character)
    yield lambda c: c in wrong


def fits_only_the_ending(name: str, character: str) -> bool:
    stem = cue("(?<=..)<name_ending>$").sub("", name)
    return not any(sound_alike(each, character) for each in stem)


def respelled(name: str, character: str, fits: Callable[[str], bool], done: str = "") -> str | None:
    """`done` holds the characters that the same turn has spelled already."""
    spots = [index for index, c in enumerate(name) if not c.isdigit() and fits(c)]
    spots = [index for index in spots if name[index] not in done] or spots
    if not spots:
        return None
    # The 家 of 家园 is seldom misheard, so it does not stand for the 佳 that was spelled.
    ending = cue("(?<=..)<name_ending>$").search(name)
    spots = [index for index in spots if not ending or index < ending.start()] or spots
    if any(name[index] == character for index in spots):
        return name
    return name[: spots[0]] + character + name[spots[0] + 1 :]
