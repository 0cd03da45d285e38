"""APLT's chart searches, and its cost and loss, against a list of every tree."""

from itertools import pairwise

import numpy as np
import pytest
import torch

from address_models.labels import PARSER_LABELS, Example, Span
from address_models.parser.chart import (
    Node,
    Tree,
    best_trees,
    cost,
    oracle_tree,
    rival_trees,
    split_point,
)
from address_models.parser.features import Features
from address_models.parser.fitting import device
from address_models.parser.network import SpanScorer
from address_models.parser.sentences import encode, tensors

LABELS = 4


def shapes(start, end):
    """Every binary tree over a span, as (leaves, internal spans), with leaves of any width."""
    yield [(start, end)], []
    for split in range(start + 1, end):
        for left, left_internal in shapes(start, split):
            for right, right_internal in shapes(split, end):
                if not (left_internal and right_internal):
                    yield left + right, [(start, end), *left_internal, *right_internal]


def score(scores, nodes):
    return sum(scores[node] for node in nodes)


def best_score(scores, pinned=()):
    labels = {node[:2]: node.label for node in pinned}
    return max(
        sum(scores[span][labels[span]] if span in labels else scores[span].max() for span in leaves)
        + sum(scores[span].max() for span in internal)
        for leaves, internal in shapes(0, len(scores) - 1)
        if labels.keys() <= set(leaves)
    )


def best_score_with_cost(scores, oracle):
    """Every node of the oracle costs one, unless the tree has it in the same role."""

    def best_labels(spans, wanted):
        labels = range(scores.shape[-1])
        return sum(
            max(scores[span][label] - ((*span, label) in wanted) for label in labels)
            for span in spans
        )

    return len(oracle.leaves + oracle.internal) + max(
        best_labels(leaves, oracle.leaves) + best_labels(internal, oracle.internal)
        for leaves, internal in shapes(0, len(scores) - 1)
    )


def consistent_trees(chunks, sp, auxiliary):
    """H(x, y, sp): no node starts inside the chain unless it runs to the end."""
    length = chunks[-1].end
    chain_end = ([0] + [chunk.start for chunk in chunks if chunk.label >= sp])[-1]
    for leaves, internal in shapes(0, length):
        in_a_chain = all(end == length for start, end in internal if start < chain_end)
        if leaves == [chunk[:2] for chunk in chunks] and in_a_chain:
            yield chunks + [
                Node(a, b, auxiliary + max(c.label for c in chunks if a <= c.start < b))
                for a, b in internal
            ]


def random_chunks(rng, length):
    edges = [0, *(i for i in range(1, length) if rng.random() < 0.7), length]
    return [Node(a, b, int(rng.integers(LABELS))) for a, b in pairwise(edges)]


def random_scores(rng, length, batch=1):
    return rng.normal(-1.2, 1, (batch, length + 1, length + 1, 2 * LABELS)).astype("float32")


@pytest.mark.parametrize("length", range(1, 8))
def test_cky_finds_the_best_tree_in_which_every_node_has_a_leaf_child(length):
    batch = random_scores(np.random.default_rng(length), length, batch=8)
    for scores, (leaves, internal) in zip(batch, best_trees(batch), strict=True):
        shape = [leaf[:2] for leaf in leaves], [node[:2] for node in internal]
        assert shape in list(shapes(0, length))
        assert score(scores, leaves + internal) == pytest.approx(best_score(scores), abs=1e-4)


@pytest.mark.parametrize("seed", range(20))
def test_cky_finds_the_best_tree_that_keeps_the_pinned_chunks(seed):
    rng = np.random.default_rng(seed)
    scores = random_scores(rng, 6)
    pinned = random_chunks(rng, 6)[seed % 2 :: 3]
    ((leaves, internal),) = best_trees(scores, pinned)
    assert set(pinned) <= set(leaves)
    assert score(scores[0], leaves + internal) == pytest.approx(
        best_score(scores[0], pinned), abs=1e-4
    )


@pytest.mark.parametrize("sp", [-1, 2, 3, LABELS])
@pytest.mark.parametrize("seed", range(10))
def test_the_oracle_is_the_best_consistent_tree(seed, sp):
    rng = np.random.default_rng(seed)
    length = 7 - seed % 7
    (scores,), chunks = random_scores(rng, length), random_chunks(rng, length)
    best = max(consistent_trees(chunks, sp, LABELS), key=lambda tree: score(scores, tree))
    leaves, internal = oracle_tree(scores, chunks, sp)
    assert sorted(leaves + internal) == sorted(best)


def test_with_no_chunk_at_or_above_sp_the_whole_tree_is_latent():
    assert split_point([Node(0, 1, 2), Node(1, 2, 1)], sp=7) == 0


@pytest.mark.parametrize("length", range(1, 7))
def test_the_rival_is_the_best_tree_once_its_cost_is_added(length):
    rng = np.random.default_rng(length)
    batch = random_scores(rng, length, batch=8)
    oracles = [oracle_tree(scores, random_chunks(rng, length), 2) for scores in batch]
    for scores, oracle in zip(batch, oracles, strict=True):
        # As in a half-trained network: the oracle's nodes win only until the cost is added.
        for node in oracle.leaves + oracle.internal:
            scores[node] = scores[node[:2]].max() + rng.uniform(0, 2)
    for scores, oracle, rival in zip(batch, oracles, rival_trees(batch, oracles), strict=True):
        found = score(scores, rival.leaves + rival.internal) + cost(rival, oracle)
        assert found == pytest.approx(best_score_with_cost(scores, oracle), abs=1e-4)


def test_only_the_oracle_is_free_and_no_tree_costs_more_than_one_chunk():
    oracle = Tree([Node(0, 2, 3), Node(2, 4, 2), Node(4, 6, 1)], [Node(0, 6, 7), Node(2, 6, 6)])
    labels = {node[:2]: node.label for node in oracle.leaves + oracle.internal}
    trees = [
        Tree(*([Node(*span, labels.get(span, 0)) for span in spans] for spans in shape))
        for shape in shapes(0, 6)
    ]
    assert [tree for tree in trees if cost(tree, oracle) == 0] == [oracle]
    one_chunk = Tree([Node(0, 6, 7)], [])
    assert cost(one_chunk, oracle) == max(cost(tree, oracle) for tree in trees) == 5


@pytest.mark.parametrize("seed", range(3))
def test_the_hinge_loss_is_the_worst_violation_of_the_margin(seed):
    torch.manual_seed(seed)
    spans = Span(0, 2, "city"), Span(2, 3, "poi"), Span(3, 4, "cellno"), Span(4, 5, "roomno")
    features = Features.learn(["杭州苑东甲"], {})
    batch = encode([Example("杭州苑东甲", spans)], features)
    network = SpanScorer(features, 8, sp=7).eval()
    (scores,) = network(*tensors(batch, "cpu", forgetting=False)).detach().numpy()
    trees = consistent_trees(batch[0].chunks, 7, len(PARSER_LABELS))
    oracle = max(trees, key=lambda tree: score(scores, tree))
    rival = best_score_with_cost(scores, Tree(oracle[: len(spans)], oracle[len(spans) :]))
    expected = rival - score(scores, oracle)
    assert network.to(device()).loss(batch).item() == pytest.approx(expected, abs=1e-4)
