"""The BIOES tag set, and which tag may follow which."""

from collections.abc import Sequence

import numpy as np

from address_models.labels import TAGGER_LABELS, Span

TAGS = ("O", *(f"{position}-{label}" for label in TAGGER_LABELS for position in "BIES"))
_IDS = {tag: index for index, tag in enumerate(TAGS)}

MAY_START = np.array([tag[0] in "OBS" for tag in TAGS])
MAY_END = np.array([tag[0] in "OES" for tag in TAGS])
MAY_FOLLOW = np.array(
    [
        [b[0] in "IE" and a[1:] == b[1:] if a[0] in "BI" else b[0] in "OBS" for b in TAGS]
        for a in TAGS
    ]
)


def span_tags(span: Span) -> list[int]:
    width = span.end - span.start
    positions = "S" if width == 1 else "B" + "I" * (width - 2) + "E"
    return [_IDS[f"{position}-{span.label}"] for position in positions]


def to_tags(spans: Sequence[Span], length: int) -> list[int]:
    tags = [0] * length
    for span in spans:
        tags[span.start : span.end] = span_tags(span)
    return tags


def to_spans(tags: Sequence[int]) -> list[Span]:
    """The spans of a well-formed tag sequence."""
    spans, start = [], 0
    for index, tag in enumerate(TAGS[i] for i in tags):
        if tag[0] in "BS":
            start = index
        if tag[0] in "ES":
            spans.append(Span(start, index + 1, tag[2:]))
    return spans
