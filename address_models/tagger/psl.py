"""Log-FGAER's logic rule (Equation 1) and its loss (Equation 4).

    LOW(previous turn, a) and HIGH(next turn, b)  =>  BETWEEN(this turn, a, b)

BETWEEN includes its bounds, as the paper's own example does. An atom's truth is the mean, over
the characters of its entities, of the probability that the character has a label in its range.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import paddle
from paddle import Tensor

from address_models.labels import TAGGER_HIERARCHY, Span, Utterance
from address_models.tagger.tags import ENTITY_TAGS

_LEVELS = {label: level for level, label in enumerate(TAGGER_HIERARCHY)}
_TAG_LEVELS = np.array([_LEVELS.get(tag[2:], -1) for tag in ENTITY_TAGS.names])


class Atom(NamedTuple):
    """That the characters of `spans`, in turn `turn`, have a level from `top` to `bottom`."""

    turn: int
    spans: Sequence[Span]
    top: int
    bottom: int


class Rule(NamedTuple):
    low: Atom
    high: Atom
    between: Atom


def conjunction(left: Tensor, right: Tensor) -> Tensor:
    return paddle.clip(left + right - 1, min=0)


def implication(premise: Tensor, conclusion: Tensor) -> Tensor:
    return paddle.clip(1 - premise + conclusion, max=1)


def ground(dialogue: Sequence[Utterance], first_turn: int = 0) -> list[Rule]:
    """The rule for each turn, between the nearest turns on either side that hold an entity."""
    turns = [
        (index, spans)
        for index, turn in enumerate(dialogue, first_turn)
        if (spans := [span for span in turn.spans if span.label in _LEVELS])
    ]
    rules = []
    for before, (index, spans), after in zip(turns, turns[1:], turns[2:], strict=False):
        a = max(_LEVELS[span.label] for span in before[1])
        b = min(_LEVELS[span.label] for span in after[1])
        # Where the dialogue goes back up the hierarchy, no level lies between a and b.
        if a <= b:
            rules.append(Rule(_at(*before, a), _at(*after, b), Atom(index, spans, a, b)))
    return rules


def _at(turn: int, spans: Sequence[Span], level: int) -> Atom:
    return Atom(turn, [span for span in spans if _LEVELS[span.label] == level], level, level)


def logic_losses(probabilities: Tensor, rules: Sequence[Rule]) -> Tensor:
    """1 - I(rule) for each rule, from tag probabilities [turns, length, tags]."""
    low, high, between = (_truth(probabilities, atoms) for atoms in zip(*rules, strict=True))
    return 1 - implication(conjunction(low, high), between)


def _truth(probabilities: Tensor, atoms: Sequence[Atom]) -> Tensor:
    weights = np.zeros((len(atoms), *probabilities.shape[1:]), np.float32)
    for row, atom in zip(weights, atoms, strict=True):
        characters = [i for span in atom.spans for i in range(span.start, span.end)]
        in_range = np.isin(_TAG_LEVELS, range(atom.top, atom.bottom + 1))
        row[characters] = in_range / len(characters)
    turns = paddle.index_select(probabilities, paddle.to_tensor([atom.turn for atom in atoms]))
    return (turns * paddle.to_tensor(weights)).sum([1, 2])
