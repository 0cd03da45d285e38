"""Precision, recall and F1, broken down as in APLT's Sections 5.1, 5.3 and 5.4."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

import msgspec

from address_models.labels import Span

_LENGTHS = ("1", "2", "3", "4", "5", "6", "7", "8+")


class Outcome(NamedTuple):
    text: str
    gold: frozenset[Span]
    predicted: frozenset[Span]
    # Where it stands in its file.
    line: int = 0


class Score(msgspec.Struct):
    """Three percentages, and the counts of chunks behind them."""

    precision: float
    recall: float
    f1: float
    gold: int
    predicted: int
    right: int


class Confusion(msgspec.Struct):
    """None is no chunk at all. `boundary` is an overlap with other edges, whatever the labels."""

    gold: str | None
    predicted: str | None
    boundary: bool
    count: int


class Evaluation(msgspec.Struct):
    examples: int
    skipped: int
    ignored: list[str]
    overall: Score
    by_label: dict[str, Score]
    by_length: dict[str, Score]
    by_training: dict[str, Score]
    confusions: list[Confusion]
    # A tagger's score for each head that the file labels.
    heads: dict[str, float] = {}

    def labels_never_gold(self) -> list[str]:
        return [label for label, score in self.by_label.items() if not score.gold]


def evaluate(
    outcomes: Sequence[Outcome], seen: Collection[str] | None, skipped: int, ignored: list[str]
) -> Evaluation:
    """`seen` holds the text of each training chunk, where those are known."""
    by_label = _scores(outcomes, lambda _, label: label)
    by_length = _scores(outcomes, lambda chunk, _: _LENGTHS[min(len(chunk), len(_LENGTHS)) - 1])
    by_training = {}
    if seen is not None:
        by_training = _scores(outcomes, lambda chunk, _: "seen" if chunk in seen else "unseen")
    confusions = Counter(each for outcome in outcomes for each in _confusions(outcome))
    return Evaluation(
        examples=len(outcomes),
        skipped=skipped,
        ignored=ignored,
        overall=_scores(outcomes, lambda *_: "all").get("all", _score(0, 0, 0)),
        by_label=dict(sorted(by_label.items(), key=lambda item: -item[1].gold)),
        by_length=by_length,
        by_training=by_training,
        confusions=[Confusion(*kind, count) for kind, count in confusions.most_common()],
    )


def _scores(outcomes: Sequence[Outcome], group: Callable[[str, str], str]) -> dict[str, Score]:
    """Each chunk, gold or predicted, counts in the group of its own text and label."""
    counts: defaultdict[str, list[int]] = defaultdict(lambda: [0, 0, 0])
    for text, gold, predicted, _ in outcomes:
        for column, spans in enumerate((gold, predicted, gold & predicted)):
            for start, end, label in spans:
                counts[group(text[start:end], label)][column] += 1
    return {name: _score(*counts[name]) for name in sorted(counts)}


def _score(gold: int, predicted: int, right: int) -> Score:
    wholes = (predicted, gold, (gold + predicted) / 2)
    precision, recall, f1 = (round(100 * right / whole, 2) if whole else 0.0 for whole in wholes)
    return Score(precision, recall, f1, gold, predicted, right)


def _confusions(outcome: Outcome) -> Iterator[tuple[str | None, str | None, bool]]:
    """What each missed chunk was mostly taken for, then the chunks found where there is none."""
    missed = sorted(outcome.gold - outcome.predicted)
    extra = sorted(outcome.predicted - outcome.gold)
    for span in missed:
        if rivals := [other for other in extra if _shared(span, other)]:
            rival = max(rivals, key=lambda other: _shared(span, other))
            yield span.label, rival.label, span[:2] != rival[:2]
        else:
            yield span.label, None, False
    for span in extra:
        if not any(_shared(span, other) for other in missed):
            yield None, span.label, False


def _shared(one: Span, other: Span) -> int:
    return max(0, min(one.end, other.end) - max(one.start, other.start))
