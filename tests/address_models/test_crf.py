"""The CRF's loss, its best path and its span probabilities, against every tag sequence."""

from itertools import pairwise, product

import numpy as np
import paddle
import pytest

from address_models.labels import Span
from address_models.tagger.crf import ANY_TAG, Crf
from address_models.tagger.decode import Posterior, viterbi
from address_models.tagger.tags import TagSet

TAGS = TagSet(["road", "poi"])
MAY_START, MAY_FOLLOW, MAY_END = TAGS.may_start, TAGS.may_follow, TAGS.may_end
# O, and the B, I, E and S of one label.
COUNT = 5
MASKS = MAY_START[:COUNT], MAY_FOLLOW[:COUNT, :COUNT], MAY_END[:COUNT]


def random_crf(rng):
    crf = Crf(*MASKS)
    for scores in crf.scores:
        scores.set_value(rng.normal(size=scores.shape).astype("float32"))
    return crf


def probabilities(crf, emissions):
    start, transitions, end = (scores.numpy() for scores in crf.scores)
    weights = {
        tags: np.exp(
            start[tags[0]]
            + sum(emissions[index, tag] for index, tag in enumerate(tags))
            + sum(transitions[pair] for pair in pairwise(tags))
            + end[tags[-1]]
        )
        for tags in product(range(COUNT), repeat=len(emissions))
        if MAY_START[tags[0]] and MAY_END[tags[-1]] and all(MAY_FOLLOW[p] for p in pairwise(tags))
    }
    total = sum(weights.values())
    return {tags: weight / total for tags, weight in weights.items()}


@pytest.mark.parametrize("lengths", [[1], [5, 1, 3], [2, 4, 4]])
def test_loss_is_minus_the_log_probability_whatever_the_padding(lengths):
    rng = np.random.default_rng(sum(lengths))
    crf = random_crf(rng)
    emissions = 2 * rng.normal(size=(len(lengths), max(lengths), COUNT)).astype("float32")
    tags = rng.integers(COUNT, size=emissions.shape[:2])
    expected = []
    for row, length in enumerate(lengths):
        options = list(probabilities(crf, emissions[row, :length]).items())
        tags[row, :length], chance = options[rng.integers(len(options))]
        expected.append(-np.log(chance))
    mask = np.arange(max(lengths)) < np.array(lengths)[:, None]
    loss = crf(*map(paddle.to_tensor, (emissions, tags, mask)))
    assert loss.tolist() == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("seed", range(12))
def test_unknown_tags_are_summed_over_and_the_gradient_is_the_gap_in_marginals(seed):
    rng = np.random.default_rng(seed)
    crf, lengths = random_crf(rng), [5, 1 + seed % 4]
    emissions = 2 * rng.normal(size=(2, 5, COUNT)).astype("float32")
    tags, losses, gradient = np.zeros((2, 5), np.int64), [], np.zeros_like(emissions)
    for row, length in enumerate(lengths):
        chances = probabilities(crf, emissions[row, :length])
        paths, weights = np.array(list(chances)), np.array(list(chances.values()))
        known = rng.random(length) < seed / 12
        tags[row, :length] = np.where(known, rng.choice(paths), ANY_TAG)
        agreeing = weights * (paths == tags[row, :length])[:, known].all(1)
        losses.append(-np.log(agreeing.sum()))
        gaps = weights - agreeing / agreeing.sum()
        gradient[row, :length] = np.einsum("p,plt->lt", gaps, np.eye(COUNT)[paths])
    scores = paddle.to_tensor(emissions, stop_gradient=False)
    mask = np.arange(5) < np.array(lengths)[:, None]
    loss = crf(scores, paddle.to_tensor(tags), paddle.to_tensor(mask))
    loss.sum().backward()
    assert loss.tolist() == pytest.approx(losses, abs=1e-3)
    np.testing.assert_allclose(scores.grad.numpy(), gradient, atol=1e-3)


@pytest.mark.parametrize("seed", range(15))
def test_viterbi_marginals_and_span_probabilities(seed):
    rng = np.random.default_rng(seed)
    crf = random_crf(rng)
    emissions = 2 * rng.normal(size=(1 + seed % 5, COUNT))
    chances = probabilities(crf, emissions)
    best = viterbi(emissions, crf.chain())
    assert tuple(best) == max(chances, key=chances.get)

    posterior = Posterior(emissions, crf.chain())
    marginals = sum(p * np.eye(COUNT)[list(tags)] for tags, p in chances.items())
    np.testing.assert_allclose(posterior.marginals(), marginals, atol=1e-5)
    for start in range(len(best)):
        for end in range(start + 1, len(best) + 1):
            total = sum(
                p for tags, p in chances.items() if list(tags[start:end]) == best[start:end]
            )
            assert posterior.probability(start, best[start:end]) == pytest.approx(total, abs=1e-5)


def test_the_masks_allow_exactly_the_well_formed_sequences():
    for tags in product(range(9), repeat=3):
        allowed = (
            MAY_START[tags[0]] and MAY_END[tags[-1]] and all(MAY_FOLLOW[p] for p in pairwise(tags))
        )
        assert allowed == (TAGS.encode(TAGS.decode(tags), 3) == list(tags)), tags


def test_neighbouring_spans_of_one_label_stay_apart():
    spans = [Span(0, 1, "road"), Span(1, 4, "road"), Span(5, 7, "poi")]
    assert TAGS.decode(TAGS.encode(spans, 8)) == spans
