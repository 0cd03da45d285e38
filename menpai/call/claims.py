"""From a frame's marks to claims: standard values, with each division as a place to resolve."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec.structs import replace

from address_models.labels import ADDRESS_LABELS, Span
from address_models.tagger.frames import Frame, Marked
from menpai.call.gathered import Claim
from menpai.call.sequence import in_sequence
from menpai.characters import fold
from menpai.evidence import PLACE, Mention
from menpai.gazetteer.finding import find_places
from menpai.gazetteer.paths import may_agree
from menpai.gazetteer.table import LEVELS
from menpai.language import cue
from menpai.numbers import DEFAULT_SUFFIXES, is_number, standard_number, to_digits

_MAY_HOLD_PLACES = (*LEVELS, "devzone", "community", "road", "poi")


def claims(frame: Frame, turn: int) -> list[Claim]:
    """In the order that they were said."""
    marks = in_sequence(frame.text, frame.marks)
    found = [
        Claim(_mention(frame.text, mark, turn), mark.sign)
        for mark in marks
        if mark.label not in LEVELS or mark.sign in ("continued", "piece")
    ]
    found += _places(frame.text, marks, turn)
    return sorted((c for c in found if c.mention.value), key=lambda claim: claim.mention.start)


def standard(label: str, words: str) -> str:
    words = cue("<pause>").sub("", fold(words)) if label in ADDRESS_LABELS else words.strip()
    if not is_number(words, label):
        return words
    return standard_number(cue("<stutter>").sub("", words), label)


def standard_piece(words: str) -> str:
    """Of a number. 之三 keeps its numeral, as on the door plate."""
    return (
        words
        if cue("<sub_number>").fullmatch(words) and not words.endswith(DEFAULT_SUFFIXES["roadno"])
        else to_digits(words)
    )


def _mention(text: str, mark: Marked, turn: int) -> Mention:
    words, level = text[mark.start : mark.end], mark.label if mark.label in LEVELS else None
    return Mention(
        PLACE if level else mark.label,
        words,
        standard(mark.label, words),
        mark.start,
        mark.end,
        weight=1,
        turn=turn,
        speaker=mark.speaker,
        level=level,
        chance=round(mark.probability, 3),
    )


def _places(text: str, marks: Sequence[Marked], turn: int) -> Iterator[Claim]:
    """The gazetteer looks inside names, as it does in writing, and nowhere else."""
    whole = [m for m in marks if m.label in _MAY_HOLD_PLACES and m.sign in ("stated", "denied")]
    if not whole:
        return
    shown = [" "] * len(text)
    for mark in whole:
        shown[mark.start : mark.end] = fold(text[mark.start : mark.end])
    places = find_places(text, "".join(shown), [Span(*mark[:3]) for mark in whole])
    for mark in whole:
        inside = [place for place in places if mark.start <= place.start < mark.end]
        pieces = [place for place in inside if place.is_claim and not place.level]
        # 临海农场 is one unlisted name, and not 临海 and a town called 农场.
        if mark.label in LEVELS and not all(may_agree(*pair) for pair in pairwise(pieces)):
            inside = [_mention(text, mark, turn)]
        for place in inside if mark.sign == "stated" or mark.label in LEVELS else ():
            chance = round(mark.probability, 3)
            yield Claim(replace(place, turn=turn, speaker=mark.speaker, chance=chance), mark.sign)
