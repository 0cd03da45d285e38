"""The parts of a call's final address, each with the ways that it may be said.

The address's words are certain, and how they are cut and labelled is not. So both models read it.
"""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from address_models.labels import ADDRESS_LABELS, Span
from address_models.tagger.context import Said
from menpai import models
from menpai.address import Part
from menpai.characters import fold
from menpai.gazetteer.names import familiar, shortened, stem, with_other_suffixes
from menpai.gazetteer.table import LEVELS
from menpai.language import cue
from menpai.numbers import DEFAULT_SUFFIXES, bare_number, standard_number, to_digits
from menpai.spans import overlap
from menpai.written.parsing import read

_ENDINGS = (
    "<estate_suffix>", "<name_ending>", "<road_section>", "<road_suffix>", "路|街|大[街道]",
    "村|社区|村?委会",
)  # fmt: skip
_LIKELY = 0.5


class Sought(NamedTuple):
    label: str
    value: str
    # Where it starts in the address.
    rank: int
    # The parser and the tagger cut or label these words differently, and this is one reading.
    is_disputed: bool
    # Empty for a number, which has too many forms to list.
    whole_forms: frozenset[str] = frozenset()
    short_forms: frozenset[str] = frozenset()

    @property
    def is_number(self) -> bool:
        return not self.whole_forms

    @property
    def is_expected(self) -> bool:
        """Callers leave divisions out, and agents or their systems fill them in."""
        return self.label not in LEVELS and not self.is_disputed


def sought_parts(address: str) -> list[Sought]:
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
    certain = [span for span, part in cut.items() if part.verified and span.label in LEVELS]
    rivals = [s for s in _tagged(line) if s not in cut and not _meets(s, certain)]
    return [
        _sought(span, {line[span.start : span.end]}, str(part.value), _meets(span, rivals))
        for span, part in cut.items()
    ] + [_sought(span, set(), line[span.start : span.end], True) for span in rivals]


def number_in(standard: str) -> str:
    """3 for 3栋, 第3层 and 3号院, and 东 for 东户."""
    around = "^第|(?<=[0-9])号大?院$|(?<=^<side>)(?:边?户|单元|梯)$"
    return cue(around).sub("", bare_number(standard))


def _as_typed(part: Part) -> str:
    is_its_own = part.evidence and part.source != "inferred"
    return part.evidence[0].heard if is_its_own else str(part.value)


def _tagged(line: str) -> list[Span]:
    marks = models.tagger().read(Said(line, "caller")).marks
    return [Span(*m[:3]) for m in marks if m.label in ADDRESS_LABELS and m.probability > _LIKELY]


def _meets(span: Span, others: Sequence[Span]) -> bool:
    return any(overlap(span, other) for other in others)


def _sought(span: Span, typed: Iterable[str], value: str, is_disputed: bool) -> Sought:
    part = Sought(label := span.label, value := fold(value), span.start, is_disputed)
    if label in DEFAULT_SUFFIXES:
        standard = standard_number(value, label)
        if cue("[0-9A-Z]|^(?:<ordinal>|<side>)$").search(number_in(standard)):
            return part._replace(value=standard)
    whole = {value, *typed}
    if label in LEVELS:
        short = {stem(value), *familiar(value)} - {value}
        whole = {*whole, *shortened(value), *with_other_suffixes(value, label)} - short
    else:
        short = {cue(f"(?<=..)(?:{end})$").sub("", form) for form in whole for end in _ENDINGS}
    if cue("<counted>").fullmatch(value):
        whole.add(to_digits(value))
    return part._replace(whole_forms=frozenset(whole), short_forms=frozenset(short - whole))
