"""From each head's scores to a frame, and to the loss."""

import math

import numpy as np
import paddle
import pytest

from address_models.labels import ACTS, SIGNS, SPEAKERS, Mark, Span, Utterance
from address_models.tagger.encoder import load_encoder
from address_models.tagger.frames import to_frame
from address_models.tagger.losses import batch_loss
from address_models.tagger.network import ErnieCrf
from address_models.tagger.tags import COLUMNS, ENTITY_TAGS, MARK_TAGS, SCORES
from tests.address_models.turns import call, tagged

SURE = 30
# The agent's 是五栋, and the caller's 不是五栋.
BOTH = Utterance(
    "是五栋不是五栋",
    spans=(Span(1, 3, "houseno"), Span(5, 7, "poi")),
    well_formed=True,
    voices=(Span(0, 3, "agent"), Span(3, 7, "caller")),
    marks=(Mark(1, 3, "houseno"), Mark(5, 7, "houseno", "denied")),
    acts=("no",),
)


@pytest.fixture(scope="module")
def network(small_ernie):
    return ErnieCrf(load_encoder(small_ernie, layers=1)[0])


@pytest.fixture
def frame(network):
    chains = {head: crf.chain() for head, crf in network.crfs.items()}
    return lambda text, speaker, *pieces: to_frame(text, speaker, pieces, chains)


def sure_of(turn):
    """The scores of a network that has no doubt of the turn's labels."""
    scores = np.zeros((len(turn.text) + 2, SCORES))
    heads = {head: scores[1:-1, columns] for head, columns in COLUMNS.items()}
    rows = range(len(turn.text))
    heads["entities"][rows, ENTITY_TAGS.encode(turn.spans, len(rows))] = SURE
    heads["marks"][rows, MARK_TAGS.encode(turn.marks or (), len(rows))] = SURE
    for start, end, _, sign in turn.marks or ():
        heads["signs"][start:end, SIGNS.index(sign)] = SURE
    for start, end, speaker in turn.voices:
        heads["speakers"][start:end, SPEAKERS.index(speaker)] = SURE
    scores[:, COLUMNS["acts"]][:, ACTS.index((*turn.acts, "inform")[0])] = SURE
    return scores


def test_each_mark_has_its_own_sign_and_speaker(frame):
    found = frame(BOTH.text, None, sure_of(BOTH))
    assert [mark[:4] for mark in found.marks] == list(BOTH.marks)
    assert [mark.speaker for mark in found.marks] == ["agent", "caller"]
    assert (found.act, found.speaker, found.entities) == ("no", "caller", list(BOTH.spans))
    assert found.overlooked == pytest.approx(0, abs=1e-6)


def test_a_known_speaker_stands_and_an_agent_has_no_act(frame):
    found = frame(BOTH.text, "agent", sure_of(BOTH))
    assert {found.speaker, *(mark.speaker for mark in found.marks)} == {"agent"}
    assert found.acts == {"inform": 1}


def test_a_doubt_of_the_sign_lowers_the_marks_probability(frame):
    scores = sure_of(BOTH)
    scores[6:8, COLUMNS["signs"]][:, SIGNS.index("stated")] = SURE - math.log(3)
    chances = [mark.probability for mark in frame(BOTH.text, None, scores).marks]
    assert chances == pytest.approx([1, 0.75])


@pytest.mark.parametrize(("tag", "overlooked"), [("S-roomno", 0.25), ("S-phone", 0)])
def test_a_likely_part_of_the_address_that_was_left_out_is_reported(frame, tag, overlooked):
    scores = sure_of(Utterance("八"))
    scores[1, COLUMNS["marks"]][MARK_TAGS.names.index(tag)] = SURE - math.log(3)
    found = frame("八", "caller", scores)
    assert not found.marks and found.overlooked == pytest.approx(overlooked, abs=1e-6)


def test_in_a_long_turn_marks_keep_their_place_and_one_piece_gives_the_act(frame):
    pieces = call("C: 嗯嗯，", "C cancel: {road:文三路}的不要了", "C: 好")
    found = frame("".join(piece.text for piece in pieces), "caller", *map(sure_of, pieces))
    assert ([mark[:3] for mark in found.marks], found.act) == ([(3, 6, "road")], "cancel")


def loss(network, scores, turns, stage="psl"):
    tensor = paddle.to_tensor(np.concatenate(scores), "float32", stop_gradient=False)
    return tensor, batch_loss(network, tensor, [turns[:1], turns[1:]], stage, 0.15)[0]


@pytest.mark.parametrize("stage", ["psl", "crf"])
def test_the_scores_that_give_the_labels_have_no_loss(network, stage):
    turns = [tagged("在杭州", (1, 3, "city")), BOTH, *call("C yes: 对{road+:路}")]
    _, found = loss(network, list(map(sure_of, turns)), turns, stage)
    assert float(found) == pytest.approx(0, abs=1e-3)


@pytest.mark.parametrize("stage", ["psl", "crf"])
@pytest.mark.parametrize(
    ("turn", "heads"),
    [
        pytest.param(tagged("杭州"), {"entities"}, id="entities"),
        pytest.param(*call("A: 您好"), {"marks"}, id="an agent's marked line"),
        pytest.param(*call("C: {city:杭州}"), {"marks", "signs", "acts"}, id="a caller's"),
        pytest.param(Utterance("对", acts=("yes",)), {"acts"}, id="an act"),
        pytest.param(BOTH, set(COLUMNS), id="everything"),
    ],
)
def test_a_head_learns_only_from_turns_that_label_it(network, stage, turn, heads):
    turns = [Utterance("没有标注"), turn]
    scores, found = loss(
        network, [np.zeros((len(t.text) + 2, SCORES)) for t in turns], turns, stage
    )
    found.backward()
    gradient = scores.grad.numpy()
    assert {head for head, columns in COLUMNS.items() if gradient[:, columns].any()} == heads
    assert not gradient[:6].any()


def test_any_of_a_turns_possible_acts_will_do(network):
    turn = Utterance("对", acts=("inform", "yes"))
    inform, yes, no = (
        float(loss(network, [sure_of(turn._replace(acts=(act,)))], [turn])[1])
        for act in ("inform", "yes", "no")
    )
    assert max(inform, yes) < 1e-3 and no > 1
