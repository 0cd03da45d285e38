"""Drills on a read-back. The reply's marks must lead from what was read to the true address."""

from random import Random

import pytest

from address_models.generation.drills import Drills
from address_models.generation.homophones import Homophones
from address_models.generation.pieces import Line, Piece, as_line, marked_turn
from tests.address_models.turns import call, marks

NAMES = {"community": ["饕餮村"], "road": ["氤氲街"], "poi": ["桂语山居"]}
TRUE = {"road": "缥缈路", "poi": "魑魅苑"}
(READ,) = call("A: {road:缥缈路}{poi:魑魅苑}，{name:王先生}")
TALK = Line("caller", [Piece("能开专票吗")], ("inform",))


@pytest.fixture(scope="module")
def drills():
    """Each as the parts that the bot read, by label, and the replies."""
    maker, rng = Drills(NAMES, Homophones(["缥缈瓢藐魑魅螭寐"])), Random(0)
    made = (maker.drill(as_line(READ).pieces, TALK, rng) for _ in range(5000))
    turns = ([marked_turn(line, told=True) for line in lines] for lines in made)
    return [({label: text for text, label, _ in marks(read)}, rest) for read, *rest in turns]


def test_a_right_read_back_is_agreed_with_or_talked_past(drills):
    replies = [reply for read, replies in drills if read == TRUE for reply in replies]
    assert {(reply.acts, reply.marks) for reply in replies} == {(("yes",), ()), (("inform",), ())}


def test_a_part_that_was_left_out_is_given(drills):
    added = [(read, reply) for read, replies in drills if len(read) == 1 for reply in replies]
    assert added
    for read, reply in added:
        assert read | {label: text for text, label, _ in marks(reply)} == TRUE, reply.text


def test_a_wrong_part_is_denied_replaced_or_spelled_with_its_true_character(drills):
    shown = set()
    for read, (reply, *_) in (each for each in drills if len(each[0]) == 2 and each[0] != TRUE):
        ((label, wrong),) = read.items() - TRUE.items()
        allowed = {
            (TRUE[label], label, "stated"),
            (wrong, label, "denied"),
            (wrong, label, "stated"),
        }
        allowed |= {(character, "char", "stated") for character in set(TRUE[label]) - set(wrong)}
        allowed |= {(character, "char", "denied") for character in set(wrong) - set(TRUE[label])}
        assert reply.acts == ("no",) and reply.marks and set(marks(reply)) <= allowed, reply.text
        shown |= {mark[1:] for mark in marks(reply)}
    assert {("poi", "stated"), ("poi", "denied"), ("char", "stated"), ("char", "denied")} <= shown
