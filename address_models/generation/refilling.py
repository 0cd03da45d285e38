"""A marked call with other names and numbers, so that the words around them are what is learnt."""

import re
from collections.abc import Iterable, Mapping, Sequence
from random import Random

from address_models.generation.addresses import DIVISIONS, Place
from address_models.generation.numbers import NUMBERED
from address_models.generation.pieces import Line, Piece
from address_models.labels import UNKNOWN

NAMES = ("devzone", "community", "road", "subroad", "poi", "subpoi", "other", "note", "name")

_SUFFIX = re.compile("(?<=..)(?:街道|自治区|[省市区县镇乡])$")
_DIGITS, _NUMERALS = "23456789", "二三四五六七八九"
_CHANCE_OF_MOVING, _CHANCE_OF_ANOTHER_NAME, _CHANCE_OF_OTHER_NUMBERS = 0.6, 0.55, 0.6


def refilled(
    call: Sequence[Line], places: Sequence[Place], names: Mapping[str, Sequence[str]], rng: Random
) -> list[Line]:
    """Words that were equal stay equal, and a name that is spelled or cut in two stays as it is."""
    pieces = [piece for line in call for piece in line.pieces]
    swaps: dict[str, str] = {}
    if not any(piece.label == "char" for piece in pieces):
        is_partial = {p.label for p in pieces if p.sign in ("continued", "piece", None)}
        whole = [piece for piece in pieces if piece.label not in is_partial]
        if places and is_partial.isdisjoint(DIVISIONS) and rng.random() < _CHANCE_OF_MOVING:
            swaps |= _other_divisions(whole, places, rng)
        swaps |= _other_names(whole, names, rng)
    digits = _other_digits(pieces, rng) if rng.random() < _CHANCE_OF_OTHER_NUMBERS else {}

    def changed(piece: Piece) -> Piece:
        # What is unknown may be a wrong number, which must stay as like the right one as it was.
        if piece.label in (*NUMBERED, UNKNOWN) and not is_hamlet(piece):
            return piece._replace(text=piece.text.translate(digits))
        return piece._replace(text=swaps.get(piece.text, piece.text)) if piece.label else piece

    return [line._replace(pieces=list(map(changed, line.pieces))) for line in call]


def is_hamlet(piece: Piece) -> bool:
    return piece.label == "village_group" and not re.fullmatch(".{1,4}[组队社]|.", piece.text)


def _other_divisions(
    pieces: Iterable[Piece], places: Sequence[Place], rng: Random
) -> dict[str, str]:
    """The first name at each level goes to one place, and any rival to a place of its own."""
    home = rng.choice(places)
    homes: dict[str, dict[str, Place]] = {level: {} for level in DIVISIONS}
    swaps = {}
    for text, level in ((p.text, str(p.label)) for p in pieces if p.label in DIVISIONS):
        known, stem = homes[level], _SUFFIX.sub("", text)
        place = known.setdefault(stem, rng.choice(places) if known else home)
        if level in place:
            name = place[level][0]
            swaps[text] = name if stem != text else min(place[level], key=len)
    return swaps


def _other_names(
    pieces: Sequence[Piece], names: Mapping[str, Sequence[str]], rng: Random
) -> dict[str, str]:
    """A name that is also said in part, or nearly, stays: the likeness is there to be learnt."""
    named = {piece.text: piece.label for piece in pieces if piece.label in NAMES}
    unknown = "".join(piece.text for piece in pieces if piece.label == UNKNOWN)
    return {
        text: rng.choice(names[label])
        for text, label in named.items()
        if label in names
        and len(text) > 2
        and not any(other != text and len(set(other) & set(text)) > 1 for other in named)
        and set(text).isdisjoint(unknown)
        and rng.random() < _CHANCE_OF_ANOTHER_NAME
    }


def _other_digits(pieces: Sequence[Piece], rng: Random) -> dict[int, int]:
    """A shuffle of 2 to 9, unless a digit is named (三个八). 1 and 0 stay, since 15 is 十五."""
    numbers = "".join(piece.text for piece in pieces if piece.label in (*NUMBERED, UNKNOWN))
    if "个" in numbers or any(piece.sign in ("piece", None) for piece in pieces):
        return {}
    first = 1 if "两" in numbers else 0
    order = [*range(first), *rng.sample(range(first, len(_DIGITS)), len(_DIGITS) - first)]
    shuffled = "".join(names[i] for names in (_DIGITS, _NUMERALS) for i in order)
    return str.maketrans(_DIGITS + _NUMERALS, shuffled)
