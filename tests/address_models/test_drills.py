"""Drills on a read-back. The reply's marks must lead from what was read to the true address."""

from random import Random

import pytest

from address_models.generation.drills import Drills
from address_models.generation.homophones import Homophones
from address_models.generation.mistakes import Mistakes
from address_models.generation.pieces import Line, Piece, as_line, marked_turn
from menpai.call.repairs import with_digits
from menpai.numbers import to_digits
from tests.address_models.turns import call, marks

NAMES = {"community": ["饕餮村"], "road": ["氤氲街"], "poi": ["桂语山居"]}
TRUE = {"road": "缥缈路", "poi": "魑魅苑"}
(READ,) = call("A: {road:缥缈路}{poi:魑魅苑}，{name:王先生}")
TALK = Line("caller", [Piece("能开专票吗")], ("inform",))


@pytest.fixture(scope="module")
def calls():
    """Each without the turn that is just talk."""
    maker, rng = Drills(NAMES, Homophones(["缥缈瓢藐魑魅螭寐李里"])), Random(0)
    made = (maker.drill(as_line(READ).pieces, TALK, rng) for _ in range(5000))
    return [[marked_turn(line, told=True) for line in lines if line != TALK] for lines in made]


@pytest.fixture(scope="module")
def drills(calls):
    """Each read-back as its parts by label, and the reply to it."""
    read = (turns for turns in calls if len(turns) == 2 and turns[0].marks)
    return [({label: text for text, label, _ in marks(t[0])}, t[1]) for t in read]


def test_a_right_read_back_gets_an_act_and_no_marks(drills):
    replies = [reply for read, reply in drills if read == TRUE and not reply.marks]
    acts = {"yes", "inform", "cancel", "disown", "hand_over", "repeat"}
    assert {act for reply in replies for act in reply.acts} == acts


def test_the_bots_line_about_a_change_states_what_the_caller_gave(calls):
    changes = [turns for turns in calls if len(turns) > 3]
    assert changes
    for _, repair, change, *_ in changes:
        (new,) = (mark for mark in marks(change) if mark[2] == "stated")
        assert new in marks(repair) and change.text.endswith("其他不变，对吗？")


def test_a_hedge_and_a_slip_differ_by_their_act(calls):
    replies = [
        turns[1] for turns in calls if turns[1:] and "哪里" in turns[0].text and turns[1].marks
    ]
    assert {reply.acts for reply in replies} == {("none",), ("inform",)}
    assert all(len({m.label for m in reply.marks}) < len(reply.marks) for reply in replies)


def test_a_part_that_was_left_out_is_given(drills):
    added = [(read, reply) for read, reply in drills if len(read) == 1]
    assert added
    for read, reply in added:
        assert read | {label: text for text, label, _ in marks(reply)} == TRUE, reply.text


def test_a_correction_states_the_true_value_and_denies_only_what_was_read(drills):
    shown = set()
    for read, reply in (each for each in drills if len(each[0]) == 2 and each[0] != TRUE):
        assert reply.acts == ("no",) and reply.marks, reply.text
        for text, label, sign in marks(reply):
            shown.add((label, sign))
            if sign == "denied":
                assert text in "".join(read.values()), reply.text
            elif sign == "stated" and label != "char":
                assert text in (TRUE[label], read[label]), reply.text
    assert {(label, sign) for label in ("poi", "char") for sign in ("stated", "denied")} <= shown
    assert ("road", "piece") in shown


def test_placed_digits_put_the_number_right():
    mistakes, right = Mistakes(NAMES, Homophones([])), Piece("1502室", "roomno")
    for seed in range(100):
        read, slots = mistakes.digits(right, Random(seed))
        new, where = to_digits(slots["piece"].text), slots["where"].text
        old = to_digits(slots["old"].text)
        assert read != right and with_digits(read.text, new, old, where) in (right.text, None)
