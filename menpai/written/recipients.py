"""Which words of an order are the recipient's name."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from menpai.gazetteer.table import Form, gazetteer
from menpai.language import cue
from menpai.spans import Stretch
from menpai.written.talk import talk_odds

_WORDS = r"[A-Za-z]+(?: [A-Za-z]+)+(?![一-龥\d])|(?:(?!<pause>)[^()（）【】\[\]/|])+"
_NAME = (
    "[一-龥]{2,4}|[一-龥][*＊]{1,2}[一-龥]?|[一-龥]{1,4}<title>|[一-龥]+(?:[·•.][一-龥]+)+"
    "|(?<![0-9一-龥])(?![楼门房单元路])<surname>|[A-Za-z]{3,}(?: [A-Za-z]+)*"
)
_LONGEST = 16
_ENOUGH = 5
# Names of people are more like talk than names of places are.
_TALK = 9.0


class Recipient(NamedTuple):
    start: int
    end: int
    cue_end: int  # after a 收 that follows


def find_recipient(text: str, phones: Sequence[Stretch], labelled: int | None) -> Recipient | None:
    """`text` has spaces for its phones and labels. `labelled` is where a label ended."""
    places = [(a, b) for a, b in gazetteer().find(text) if _is_above_towns(text[a:b])]
    if labelled is not None and (words := cue(_WORDS).match(text, labelled)):
        end = next((a for a, _ in places if labelled + 1 < a < words.end() - 3), words.end())
        receives = cue("(?<=..)<receives>$").search(text[labelled:end])
        return Recipient(labelled, labelled + receives.start() if receives else end, end)
    scored = [(_score(c, text, phones, places), c) for c in _candidates(text, places)]
    score, best = max(scored, key=lambda pair: pair[0], default=(0, None))
    return best if score >= _ENOUGH else None


def _is_above_towns(name: str) -> bool:
    return any(division.level != "town" for division in gazetteer().named(name))


def _candidates(text: str, places: Sequence[tuple[int, int]]) -> Iterator[Recipient]:
    """A whole clause, its end after a part of the address, or its start before a division."""
    for words in cue(_WORDS).finditer(text):
        first, last = words.span()
        receives = cue(r"(?:\s*[(（]?<receives>[)）]?)(?=<pause>|$)").search(text, first, last + 5)
        end = min(receives.start(), last) if receives else last
        starts = range(max(first + 1, end - _LONGEST), end - 1)
        edges = [(a, end) for a in (first, *(a for a in starts if _ends_a_part(text, a)))]
        edges += [(first, a) for a, _ in places if first + 1 < a <= first + _LONGEST]
        for a, b in edges:
            if cue(_NAME).fullmatch(text, a, b):
                yield Recipient(a, b, receives.end() if receives and b == end else b)


def _ends_a_part(text: str, offset: int) -> bool:
    # The 楼 of 16楼陶然 is no surname.
    if cue("(?<=[0-9A-Z])(?:[号室栋幢座层房楼户门]|单元)|(?<=[0-9]单)元|(?<=[0-9]号)楼").match(
        text, offset
    ):
        return False
    return bool(cue(r"<numbered_ending>|<sure_ending>|<likely_ending>").match(text, offset - 1))


def _score(
    found: Recipient, text: str, phones: Sequence[Stretch], places: Sequence[tuple[int, int]]
) -> int:
    start, end, cue_end = found
    name = text[start:end]
    others = [text[a:b] for a, b in places if b <= start or a >= end]
    is_talk = talk_odds(name) > _TALK and not cue("<title>$").search(name)
    if is_talk or cue("<no_name>").search(name) or _is_of_the_address(name, others):
        return 0
    before, after = text[:start], text[cue_end:]
    heads = not cue(r"\w").search(before) and bool(others)
    gaps = [text[p.end : start] if p.end <= start else text[cue_end : p.start] for p in phones]
    beside = [p for p, gap in zip(phones, gaps, strict=True) if not cue(r"\w").search(gap)]
    apart = cue(r"(?:^|\W|<numbered_ending>)$").search(before) and not cue(r"\w").match(after)
    is_last = not cue(r"\w").search(after)
    signs = (
        (4, cue_end > end or cue("<title>$|[·•]").search(name)),
        (2, cue("<surname>|[A-Z][a-z]+(?: [A-Z][a-z]+)?$").match(name)),
        (1, cue("[*＊]").search(name) or (phones and name.isascii())),
        (2, beside),
        (1, len(name) <= 3 or cue("<long_surname>").match(name)),
        (1, apart),
        # Before the divisions, or beyond the phone, it can't be the last part of the address.
        (1, heads or (any(p.end <= start for p in beside) and is_last)),
        (1, not phones and apart and cue(r"<numbered_ending>\W+$").search(before)),
        # A clause of its own between the door and the phone needs no well-known surname.
        (1, beside and apart and cue(r"[0-9号室房户]\W+$").search(before)),
        (-2, len(name) == 1 and not beside),
        # An order with a phone has a recipient, who is likeliest at one end.
        (1, phones and not beside and is_last and cue(r"\W$").search(before)),
        (-2, not phones and before.endswith(("(", "（"))),
        (-5, cue("<sure_ending>$").search(name)),
        (-1 if len(name) == 2 else -3, cue("<likely_ending>$").search(name)),
    )
    return sum(points for points, shown in signs if shown)


def _is_of_the_address(name: str, others: Sequence[str]) -> bool:
    """Whether a name fits the address's divisions: 金华 beside 义乌市, but not beside 合肥市."""
    named = gazetteer().named
    inner = [name[a:b] for a, b in gazetteer().find(name) if a == 0 and b >= len(name) - 2]
    divisions = {d: form for piece in inner for d, form in named(piece).items()}
    if any(form in (Form.FULL, Form.FORMER) for form in named(name).values()):
        return True
    stated = {division for text in others for division in named(text)}
    above = [d for d in divisions if d.level != "town" or (d in named(name) and d.parent in stated)]
    if not others:
        return any(d.level != "town" for d in above)
    return any(d.is_in_line_with(other) for d in above for other in stated)
