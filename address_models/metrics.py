"""Span metrics, as in CoNLL-2000."""

from collections import Counter
from collections.abc import Iterable

from address_models.labels import Span

# The gold spans of one text, and the predicted ones.
Pair = tuple[Iterable[Span], Iterable[Span]]


def micro_f1(pairs: Iterable[Pair]) -> float:
    """F1 in percent; start, end and label must all agree."""
    hits = total = 0
    for gold, predicted in pairs:
        wanted, found = set(gold), set(predicted)
        hits += len(wanted & found)
        total += len(wanted) + len(found)
    return 200 * hits / total if total else 0.0


def precision_by_label(pairs: Iterable[Pair]) -> dict[str, float]:
    found: Counter[str] = Counter()
    right: Counter[str] = Counter()
    for gold, predicted in pairs:
        spans = set(predicted)
        found.update(span.label for span in spans)
        right.update(span.label for span in spans.intersection(gold))
    return {label: round(right[label] / found[label], 3) for label in sorted(found)}
