"""The loss of a batch. Each head's is taken over what its corpus labels, and nothing else."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import paddle
from paddle import Tensor
from paddle.nn import functional

from address_models.labels import ACTS, SIGNS, SPEAKERS, Dialogue, Mark, Span, Utterance
from address_models.tagger import psl
from address_models.tagger.crf import ANY_TAG, FORBIDDEN, Crf
from address_models.tagger.network import ErnieCrf
from address_models.tagger.tags import ENTITY_TAGS, HEADS, MARK_TAGS, TagSet

# Beside a character's tag in the call's head. An act is one decision for a whole turn.
_ENTITY_WEIGHT, _SIGN_WEIGHT, _ACT_WEIGHT, _SPEAKER_WEIGHT = 0.7, 1, 4, 0.15


class _Placed(NamedTuple):
    """A turn, and the row of its first character among a batch's scores."""

    turn: Utterance
    row: int


class _Tagged(NamedTuple):
    """What a turn tells one tag head."""

    placed: _Placed
    spans: Sequence[Span | Mark]
    unknown: Sequence[Span] = ()


def batch_loss(
    network: ErnieCrf, scores: Tensor, windows: Sequence[Dialogue], stage: str, logic_weight: float
) -> tuple[Tensor, list[float]]:
    """The loss for each token of `scores`, and each logic rule's part in it."""
    turns = [turn for window in windows for turn in window]
    rows = accumulate((len(turn.text) + 2 for turn in turns), initial=1)
    placed = list(map(_Placed, turns, rows))
    heads = dict(zip(HEADS, scores.split(list(map(len, HEADS.values())), 1), strict=True))
    crfs = network.crfs if stage == "crf" else dict.fromkeys(network.crfs)
    entities = [_Tagged(p, p.turn.spans) for p in placed if p.turn.well_formed or p.turn.spans]
    marks = [_Tagged(p, p.turn.marks, p.turn.unknown) for p in placed if p.turn.marks is not None]
    signs = [(p.row, m, SIGNS.index(m.sign)) for p in placed for m in p.turn.marks or () if m.sign]
    voices = [(p.row, v, SPEAKERS.index(v.label)) for p in placed for v in p.turn.voices]
    loss = (
        _tag_loss(heads["marks"], marks, MARK_TAGS, crfs["marks"])
        + _ENTITY_WEIGHT * _tag_loss(heads["entities"], entities, ENTITY_TAGS, crfs["entities"])
        + _SIGN_WEIGHT * _class_loss(heads["signs"], signs)
        + _SPEAKER_WEIGHT * _class_loss(heads["speakers"], voices)
        + _ACT_WEIGHT * _act_loss(heads["acts"], [p for p in placed if p.turn.acts])
    ) / len(scores)
    firsts = accumulate(map(len, windows), initial=0)
    rules = [rule for each in zip(windows, firsts, strict=False) for rule in psl.ground(*each)]
    if stage == "crf" or not rules or not logic_weight:
        return loss, []
    logic = psl.logic_losses(_by_turn(functional.softmax(heads["entities"]), placed), rules)
    # The paper sets λ against a loss over its own corpus alone.
    share = _ENTITY_WEIGHT * sum(len(p.turn.text) for p, *_ in entities) / len(scores)
    return loss + logic_weight * share * logic.mean(), logic.tolist()


def _by_turn(scores: Tensor, placed: Sequence[_Placed]) -> Tensor:
    """[turns, longest, columns]. Past a turn's end, its last character's scores stand again."""
    offsets = np.arange(max(len(turn.text) for turn, _ in placed))
    rows = np.array([row + np.minimum(offsets, len(turn.text) - 1) for turn, row in placed])
    return paddle.index_select(scores, paddle.to_tensor(rows.ravel())).reshape([*rows.shape, -1])


def _tag_loss(
    scores: Tensor, labelled: Sequence[_Tagged], tag_set: TagSet, crf: Crf | None
) -> Tensor:
    if not labelled:
        return paddle.zeros([])
    emissions = _by_turn(scores, [each.placed for each in labelled])
    longest = emissions.shape[1]
    tags = np.array([tag_set.encode(each.spans, longest) for each in labelled], np.int64)
    for row, each in zip(tags, labelled, strict=True):
        for start, end, _ in each.unknown:
            row[start:end] = ANY_TAG
    real = np.arange(longest) < np.array([[len(each.placed.turn.text)] for each in labelled])
    if crf:
        return crf(emissions, paddle.to_tensor(tags), paddle.to_tensor(real)).sum()
    wanted = (tags[..., None] == np.arange(len(tag_set.names))) & real[..., None]
    return -(functional.log_softmax(emissions) * paddle.to_tensor(wanted, "float32")).sum()


def _class_loss(scores: Tensor, labelled: Sequence[tuple[int, Span | Mark, int]]) -> Tensor:
    """Each character of each (row, span, class) is to have that class."""
    wanted = np.zeros(scores.shape, np.float32)
    for row, span, index in labelled:
        wanted[row + span.start : row + span.end, index] = 1
    return -(functional.log_softmax(scores) * paddle.to_tensor(wanted)).sum()


def _act_loss(scores: Tensor, placed: Sequence[_Placed]) -> Tensor:
    """A turn's scores are the mean of its tokens'. Any of its acts will do."""
    if not placed:
        return paddle.zeros([])
    pooling = np.zeros((len(placed), len(scores)), np.float32)
    for weights, (turn, row) in zip(pooling, placed, strict=True):
        weights[row - 1 : row + len(turn.text) + 1] = 1 / (len(turn.text) + 2)
    barred = [[FORBIDDEN * (act not in turn.acts) for act in ACTS] for turn, _ in placed]
    chances = functional.log_softmax(paddle.to_tensor(pooling) @ scores)
    return -paddle.logsumexp(chances + paddle.to_tensor(barred, "float32"), 1).sum()
