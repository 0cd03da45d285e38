"""An evaluation as one HTML page that loads nothing."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from address_models.evaluation.scores import Evaluation, Outcome
from address_models.labels import Span

_Pieces = Iterator[tuple[str, str | None, bool]]


class _Miss(NamedTuple):
    line: int
    # Of the chunks that the two sides differ in.
    labels: list[str]
    sides: tuple[_Pieces, _Pieces]


def render(evaluation: Evaluation, outcomes: Sequence[Outcome], **heading: str) -> str:
    """`heading` gives `kind` (tagger or parser), and the names of the `file` and the `model`."""
    pages = Environment(
        loader=PackageLoader("address_models.evaluation", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    misses = [
        _Miss(
            line,
            sorted({span.label for span in gold ^ predicted}),
            (_pieces(text, gold, predicted), _pieces(text, predicted, gold)),
        )
        for text, gold, predicted, line in outcomes
        if gold != predicted
    ]
    missed = dict(Counter(label for miss in misses for label in miss.labels).most_common())
    page = pages.get_template("report.html")
    return page.render(heading, scores=evaluation, misses=misses, missed=missed)


def _pieces(text: str, spans: frozenset[Span], others: frozenset[Span]) -> _Pieces:
    """The whole text as (words, label, whether the other side disagrees)."""
    reached = 0
    for span in sorted(spans):
        yield text[reached : span.start], None, False
        yield text[span.start : span.end], span.label, span not in others
        reached = span.end
    yield text[reached:], None, False
