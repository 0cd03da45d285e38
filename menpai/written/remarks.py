"""Remarks with no label, which the parser would take for the name of a shop: 放门口, 周末再送."""

from collections.abc import Iterator

from address_models.labels import Span
from menpai.evidence import NOTE
from menpai.language import cue
from menpai.spans import blanked

_DOOR = r"\d|<numeral>[号室栋幢]"
_CLAUSE = r"(?:\d(?:号楼?|单元|[室栋幢楼层])?|<pause>)([一-龥]{2,30})(?=<pause>|$)"


def find_remarks(text: str) -> list[Span]:
    phrases = [Span(*found.span(), NOTE) for found in cue("<remark>").finditer(text)]
    return sorted([*phrases, *_clauses(blanked(text, phrases))])


def _clauses(text: str) -> Iterator[Span]:
    """Only after a door's number: before it, 寄杭州余杭 is the address."""
    door = cue(_DOOR).search(text)
    for clause in cue(_CLAUSE).finditer(text, door.start()) if door else ():
        start, end = clause.span(1)
        word = cue("<of_a_remark>").search(text, start, end)
        if word and not cue("(?:<name_ending>|<sure_ending>|<title>)$").search(clause[1]):
            name = cue(".+(?:<estate_suffix>|<institution>|[苑厦])").match(
                text, start, word.start()
            )
            yield Span(name.end() if name else start, end, NOTE)
