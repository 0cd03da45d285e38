from itertools import product

import numpy as np
import paddle
import pytest

from address_models.labels import TAGGER_HIERARCHY
from address_models.tagger.psl import conjunction, ground, implication, logic_losses
from address_models.tagger.tags import ENTITY_TAGS
from tests.address_models.turns import tagged

TAGS = ENTITY_TAGS.names


def turn(*labels):
    """Two characters for each entity."""
    return tagged("字" * 4, *((2 * i, 2 * i + 2, label) for i, label in enumerate(labels)))


def certain(*labels):
    probabilities = np.zeros((len(labels), 4, len(TAGS)), "float32")
    for index, label in enumerate(labels):
        probabilities[index, :, TAGS.index(f"I-{label}" if label else "O")] = 1
    return paddle.to_tensor(probabilities)


@pytest.mark.parametrize(
    ("a", "b", "both", "implies"),
    [
        (0, 0, 0, 1),
        (0, 1, 0, 1),
        (1, 0, 0, 0),
        (1, 1, 1, 1),
        (0.9, 0.4, 0.3, 0.5),
        (0.2, 0.5, 0, 1),
    ],
)
def test_lukasiewicz_truth_values(a, b, both, implies):
    left, right = paddle.to_tensor([a], "float32"), paddle.to_tensor([b], "float32")
    assert conjunction(left, right).item() == pytest.approx(both, abs=1e-6)
    assert implication(left, right).item() == pytest.approx(implies, abs=1e-6)


def test_on_certain_labels_the_loss_is_the_boolean_rule():
    rules = ground([turn("city"), turn("district"), turn("town")])
    for before, here, after in product([None, *TAGGER_HIERARCHY[:5]], repeat=3):
        broken = (before, after) == ("city", "town") and here not in ("city", "district", "town")
        assert logic_losses(certain(before, here, after), rules).tolist() == [float(broken)]


@pytest.mark.parametrize("seed", range(5))
def test_soft_truth_is_the_mean_over_every_labelling_of_the_entity(seed):
    rng = np.random.default_rng(seed)
    probabilities = 0.15 * rng.dirichlet(np.ones(len(TAGS)), (3, 4))
    probabilities += 0.85 * certain("city", "poi", "town").numpy()

    def truth(index, start, labels):
        first, second = probabilities[index, start : start + 2]
        inside = [tag[2:] in labels for tag in TAGS]
        pairs = product(range(len(TAGS)), repeat=2)
        return sum(first[a] * second[b] * (inside[a] + inside[b]) / 2 for a, b in pairs)

    premise = max(0, truth(0, 2, ["city"]) + truth(2, 0, ["town"]) - 1)
    expected = max(0, premise - truth(1, 0, ["city", "district", "town"]))
    rules = ground([turn("province", "city"), turn("district"), turn("town", "road")])
    assert expected > 0.5
    loss = logic_losses(paddle.to_tensor(probabilities, "float32"), rules)
    assert loss.tolist() == pytest.approx([expected], abs=1e-5)


def test_neighbours_are_the_nearest_turns_with_an_entity():
    dialogue = [turn("city"), turn(), turn("district"), turn("assist"), turn("road")]
    (rule,) = ground(dialogue, first_turn=10)
    assert [atom.turn for atom in rule] == [10, 14, 12]


def test_a_dialogue_that_goes_back_up_has_no_rule():
    assert ground([turn("road"), turn("poi"), turn("city")]) == []
