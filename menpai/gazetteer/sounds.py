"""Divisions that sound or look like what was heard."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import product

from menpai.characters import look_alike, read_alike, sound_alike, sounds
from menpai.gazetteer.names import shortened, stem
from menpai.gazetteer.table import Division, gazetteer

_BY_ACCENT, _BY_LOOK, _NO_CHARACTER_SHARED = 0.8, 0.75, 0.85
_CLIPPED = 1.0


def _openings(name: str) -> Iterable[tuple[str, ...]]:
    return product(*map(sounds, name[:2]))


@cache
def _above_towns() -> dict[tuple[str, ...], list[Division]]:
    index = defaultdict(list)
    for division in gazetteer().divisions:
        if division.level != "town":
            for opening in {
                o for name in (division.name, *division.former) for o in _openings(name)
            }:
                index[opening].append(division)
    return dict(index)


def resembling(text: str, near: Iterable[Division] = ()) -> dict[Division, float]:
    """Each with its likeness, up to 1.

    Too many towns sound alike, and too many characters look alike, so those are offered only in or
    directly under one of `near`.
    """
    nearby = dict.fromkeys(division for place in near for division in (place, *place.children))
    anywhere = (d for opening in sorted(_openings(text)) for d in _above_towns().get(opening, ()))
    found = {}
    for division in (*anywhere, *(d for d in nearby if _may_open(text, d))):
        pairs = _comparable(text, division)
        if best := max((_likeness(*pair, division in nearby) for pair in pairs), default=0):
            found[division] = best
        elif division in nearby and _is_clipped(text, division.name):
            found[division] = _CLIPPED
    return found


def _may_open(text: str, division: Division) -> bool:
    """A quick test that every likeness passes: one of the first two characters sounds right."""
    names = (division.name, *division.former)
    pairs = (pair for name in names for pair in zip(text[:2], name, strict=False))
    return any(not sounds(a).isdisjoint(sounds(b)) for a, b in pairs)


def _is_clipped(text: str, name: str) -> bool:
    """Whether the name has lost a character: 雨花区 for 雨花台区."""
    short, whole = stem(text), stem(name)
    return short != text and text[len(short) :] == name[len(whole) :] and whole[:-1] == short


def _comparable(text: str, division: Division) -> Iterator[tuple[str, str]]:
    short = stem(text)
    for name in (division.name, *shortened(division.name), *division.former):
        its_stem = stem(name)
        for pair in {(text, name), (text, its_stem), (short, its_stem)}:
            if len(pair[0]) == len(pair[1]):
                yield pair


def _likeness(heard: str, name: str, by_look: bool) -> float:
    if sound_alike(heard, name):
        shares = any(a == b for a, b in zip(heard[:2], name[:2], strict=True))
        return (1 if read_alike(heard, name) else _BY_ACCENT) * (shares or _NO_CHARACTER_SHARED)
    if not by_look or (heard[0] != name[0] and heard[1] != name[1]):
        return 0
    differing = [(a, b) for a, b in zip(heard, name, strict=True) if a != b]
    return _BY_LOOK if len(differing) == 1 and look_alike(*differing[0]) else 0
