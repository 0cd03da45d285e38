"""The parts of a call's final address, each with the ways that it may be said.

The address's words are certain, and how they are cut and labelled is not. So both models read it.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from math import inf
from typing import NamedTuple

from address_models.labels import ADDRESS_LABELS, Span
from address_models.tagger.context import Said
from menpai import models
from menpai.address import Part
from menpai.characters import fold
from menpai.gazetteer.names import familiar, shortened, stem, with_other_suffixes
from menpai.gazetteer.table import LEVELS
from menpai.language import cue
from menpai.numbers import DEFAULT_SUFFIXES, bare_number, standard_number, to_digits, to_numerals
from menpai.spans import overlap
from menpai.written.parsing import read

_ENDINGS = (
    "<estate_suffix>", "<name_ending>", "<road_section>", "<road_suffix>", "路|街|大[街道]",
    "村|社区|村?委会",
)  # fmt: skip
# The gazetteer's word is certain. The parser gives no probability, and was not taught the marks.
CERTAIN, _PARSED = inf, 0.6
_TWO_DIGITS = "(?<![0-9])[1-9][0-9](?![0-9])"
_TENS = "[二三四五六七八九]?十[一二三四五六七八九]?(?=[期区巷街连队排条团号路中])"
_ESTATES, _LANE = {"poi", "subpoi"}, "<side>?<numeral>+[街巷]"
_ASKED = (Said("请说一下您的地址", "agent"),)


class Sought(NamedTuple):
    label: str
    value: str
    # Where it stands in the address.
    start: int
    end: int
    # How far this cut and this label are to be believed, and whether the tagger alone gave them.
    belief: float
    is_the_taggers: bool = False
    # The parser and the tagger read these words differently, and the call does not settle it.
    is_disputed: bool = False
    # Empty for a number, which has too many forms to list.
    whole_forms: frozenset[str] = frozenset()
    short_forms: frozenset[str] = frozenset()

    @property
    def is_number(self) -> bool:
        return not self.whole_forms

    @property
    def is_certain(self) -> bool:
        return self.belief == CERTAIN

    @property
    def is_expected(self) -> bool:
        """Callers leave divisions out, and agents or their systems fill them in."""
        return self.label not in LEVELS and not self.is_disputed


def sought_parts(address: str) -> list[Sought]:
    """The parser's parts, and those of the tagger's that differ from them."""
    parts = [part for part in read(address).parts if part.value]
    # A municipality is marked as a city.
    if len(parts) > 1 and parts[0].label == "province" and parts[0].value == parts[1].value:
        del parts[0]
    words = [fold(_as_typed(part)) for part in parts]
    line, starts = "".join(words), accumulate(map(len, words), initial=0)
    cut = {
        Span(start, start + len(own), part.label): part
        for start, own, part in zip(starts, words, parts, strict=False)
        if part.label in ADDRESS_LABELS
    }
    # People take a county with no city above it for a city, so its label is not certain.
    levels = LEVELS if any(part.label == "city" for part in parts) else ("province", "town")
    certain = [span for span, part in cut.items() if part.verified and span.label in levels]
    parsed = [
        Sought(span.label, str(part.value), *span[:2], CERTAIN if span in certain else _PARSED)
        for span, part in cut.items()
    ]
    parsed = list(_relabelled_by_order(parsed))
    return [_with_forms(part, line) for part in (*parsed, *_tagged_otherwise(line, parsed))]


def _relabelled_by_order(parts: Sequence[Sought]) -> Iterator[Sought]:
    """A call's parts are written in their labels' order, so the address's order settles some."""
    lane = None
    for index, part in enumerate(parts):
        before, after = ({each.label for each in side} for side in (parts[:index], parts[index:]))
        if part.label in _ESTATES and "road" in after and cue("<zone>$").search(part.value):
            part = part._replace(label="devzone", belief=CERTAIN)
        elif part.label == "road" and before & _ESTATES and cue(_LANE).fullmatch(part.value):
            lane = part = part._replace(label="subroad", belief=CERTAIN)
        elif part.label == "roadno" and lane and lane.end == part.start:
            part = part._replace(label="subroadno", belief=CERTAIN)
        yield part


def _tagged_otherwise(line: str, parsed: Sequence[Sought]) -> Iterator[Sought]:
    same = {(part.start, part.end, part.label) for part in parsed}
    for mark in models.tagger().read(Said(line, "caller"), _ASKED).marks:
        is_open = not any(part.is_certain and overlap(mark, part) for part in parsed)
        if is_open and mark[:3] not in same and mark.label in ADDRESS_LABELS:
            start, end, label = mark[:3]
            yield Sought(label, line[start:end], start, end, mark.probability, is_the_taggers=True)


def number_in(standard: str) -> str:
    """A part without its suffix: 3 for 3栋, 第3层 and 3号院, and 东 for 东户."""
    around = "^第|(?<=[0-9])号大?院$|(?<=^<side>)(?:边?户|单元|梯)$"
    return cue(around).sub("", bare_number(standard))


def _as_typed(part: Part) -> str:
    is_its_own = part.evidence and part.source != "inferred"
    return part.evidence[0].heard if is_its_own else str(part.value)


def _with_forms(part: Sought, line: str) -> Sought:
    label, value = part.label, fold(part.value)
    part = part._replace(value=value)
    if label in DEFAULT_SUFFIXES:
        standard = standard_number(value, label)
        if cue("[0-9A-Z]|^(?:<ordinal>|<side>)$").search(number_in(standard)):
            return part._replace(value=standard)
    whole = {value, line[part.start : part.end]}
    if label in LEVELS:
        short = {stem(value), *familiar(value)} - {value}
        whole = {*whole, *shortened(value), *with_other_suffixes(value, label)} - short
    else:
        short = {cue(f"(?<=..)(?:{end})$").sub("", form) for form in whole for end in _ENDINGS}
    whole, short = _in_any_script(whole), _in_any_script(short)
    return part._replace(whole_forms=frozenset(whole), short_forms=frozenset(short - whole))


def _in_any_script(forms: set[str]) -> set[str]:
    """The name with its number in digits and in numerals: 11巷 and 十一巷."""
    spelled = {re.sub(_TWO_DIGITS, lambda found: to_numerals(found[0]), form) for form in forms}
    digits = {re.sub(_TENS, lambda found: to_digits(found[0]), form) for form in spelled}
    return forms | spelled | digits | {form.replace("二十", "廿") for form in spelled}
