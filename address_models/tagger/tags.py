"""The BIOES tag sets of the two tag heads, and where each head's scores lie."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise

import numpy as np

from address_models.labels import ACTS, CALL_LABELS, SIGNS, SPEAKERS, TAGGER_LABELS, Mark, Span


class TagSet:
    def __init__(self, labels: Sequence[str]) -> None:
        tags = ("O", *(f"{position}-{label}" for label in labels for position in "BIES"))
        self.names = tags
        self._ids = {tag: index for index, tag in enumerate(tags)}
        self.may_start = np.array([tag[0] in "OBS" for tag in tags])
        self.may_end = np.array([tag[0] in "OES" for tag in tags])
        self.may_follow = np.array([[_may_follow(a, b) for b in tags] for a in tags])

    def of_span(self, span: Span | Mark) -> list[int]:
        width = span.end - span.start
        positions = "S" if width == 1 else "B" + "I" * (width - 2) + "E"
        return [self._ids[f"{position}-{span.label}"] for position in positions]

    def encode(self, spans: Iterable[Span | Mark], length: int) -> list[int]:
        tags = [0] * length
        for span in spans:
            tags[span.start : span.end] = self.of_span(span)
        return tags

    def decode(self, tags: Sequence[int]) -> list[Span]:
        """The spans of a well-formed tag sequence."""
        spans, start = [], 0
        for index, tag in enumerate(self.names[i] for i in tags):
            if tag[0] in "BS":
                start = index
            if tag[0] in "ES":
                spans.append(Span(start, index + 1, tag[2:]))
        return spans


def _may_follow(first: str, second: str) -> bool:
    if first[0] in "BI":
        return second[0] in "IE" and first[1:] == second[1:]
    return second[0] in "OBS"


# The paper's head marks every address-like span, and the call's only what bears on the call.
ENTITY_TAGS, MARK_TAGS = TagSet(TAGGER_LABELS), TagSet(CALL_LABELS)

# A token's scores are those of each head in turn.
HEADS: dict[str, Sequence[str]] = {
    "entities": ENTITY_TAGS.names,
    "marks": MARK_TAGS.names,
    "signs": SIGNS,
    "acts": ACTS,
    "speakers": SPEAKERS,
}
_EDGES = [0, *accumulate(map(len, HEADS.values()))]
COLUMNS = {head: slice(*edges) for head, edges in zip(HEADS, pairwise(_EDGES), strict=True)}
SCORES = _EDGES[-1]
