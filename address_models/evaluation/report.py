"""An evaluation as one HTML page that loads nothing."""

from collections.abc import Iterator, Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined

from address_models.evaluation.scores import Evaluation, Outcome
from address_models.labels import Span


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
        (_pieces(text, gold, predicted), _pieces(text, predicted, gold))
        for text, gold, predicted in outcomes
        if gold != predicted
    ]
    return pages.get_template("report.html").render(heading, scores=evaluation, misses=misses)


def _pieces(
    text: str, spans: frozenset[Span], others: frozenset[Span]
) -> Iterator[tuple[str, str | None, bool]]:
    """The whole text as (words, label, whether the other side disagrees)."""
    reached = 0
    for span in sorted(spans):
        yield text[reached : span.start], None, False
        yield text[span.start : span.end], span.label, span not in others
        reached = span.end
    yield text[reached:], None, False
