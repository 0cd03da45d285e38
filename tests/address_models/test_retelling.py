"""Marked calls, told again with other words. Whatever changes, the labels must stay true."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from address_models.generation.homophones import Homophones
from address_models.generation.pieces import Line, Piece, as_line, marked_turn
from address_models.generation.recognisers import Recogniser
from address_models.generation.refilling import refilled
from address_models.generation.retelling import Material, Reteller, our_calls
from address_models.labels import ACTS, Example, Span
from tests.address_models.turns import call, marks, tagged

PLACES = [
    {"city": ["邯郸市", "邯郸"], "district": ["丛台区", "丛台"]},
    {"city": ["衢州市", "衢州"], "district": ["柯城区", "柯城"]},
]
NAMES = {"road": ["缥缈路", "氤氲街"], "poi": ["魑魅苑", "饕餮阁"]}
CALL = call(
    "C: {city:洛阳}{district:涧西区}{road:景华路}{poi:红林花园}{roomno:三零二}",
    "A: {city:洛阳市}{road:景华路}{roomno:305}是吧，上门费80",
    "C no: 不是{roomno-:三零五}是{roomno:三零二}",
)
CHAT = "能开专票吗"
SEEDS = st.integers(0, 2**32)


def refill(turns, seed):
    lines = refilled(list(map(as_line, turns)), PLACES, NAMES, Random(seed))
    return [marked_turn(line, told=True) for line in lines]


def words(turns):
    return [text for turn in turns for text, _, _ in marks(turn)]


def skeleton(turn):
    """All but the words inside the marks."""
    return turn.speaker, turn.acts, [p[1:] if p.label else p for p in as_line(turn).pieces]


def test_refilling_our_calls_changes_only_marked_words_and_keeps_equal_ones_equal():
    changed = 0
    for seed, before in enumerate(our_calls()[::5]):
        after = refill(before, seed)
        assert list(map(skeleton, after)) == list(map(skeleton, before))
        old = [mark[:2] for turn in before for mark in marks(turn)]
        assert len(set(zip(old, words(after), strict=True))) == len(set(old)), words(before)
        changed += after != before
    assert changed > len(our_calls()) / 10


@given(SEEDS)
def test_divisions_move_together_and_keep_their_suffix_or_their_lack_of_one(seed):
    city, district, *_, full_city = words(refill(CALL, seed))[:6]
    assert (city, district) in [("洛阳", "涧西区"), ("邯郸", "丛台区"), ("衢州", "柯城区")]
    assert full_city == f"{city}市"


@given(SEEDS)
def test_a_denied_number_is_still_the_one_read_back_and_not_the_right_one(seed):
    *_, read_back, denied, right = words(refill(CALL, seed))
    assert denied.translate(str.maketrans("零二三四五六七八九", "023456789")) == read_back
    assert denied != right and denied[:2] == right[:2]


def test_a_name_gives_way_to_one_of_its_own_kind_and_numbers_vary():
    _, _, roads, estates, rooms = map(
        set, zip(*(words(refill(CALL, seed))[:5] for seed in range(200)), strict=True)
    )
    assert (roads, estates) == ({"景华路", *NAMES["road"]}, {"红林花园", *NAMES["poi"]})
    assert len(rooms) > 20


@pytest.mark.parametrize(
    "lines",
    [
        pytest.param(["C: {city:洛阳}{poi:红林花园}{char:宏}伟的宏"], id="spelled"),
        pytest.param(["C: {road:青禾东}", "C: {road+:路}"], id="cut in two"),
        pytest.param(["C: {road:景华南路}", "C no: 是{road~:北路}"], id="put right in part"),
        pytest.param(["C: {poi:红林花园}", "A: {poi:红星花园}"], id="nearly alike"),
        pytest.param(["C: {roomno:三零二}{where:最后一位}是{roomno~:七}"], id="one digit"),
        pytest.param(["C: {roomno:三个八}"], id="a counted digit"),
        pytest.param(["C: {village_group:三家店}"], id="a hamlet"),
    ],
)
def test_words_whose_form_is_the_lesson_are_not_refilled(lines):
    assert all(refill(call(*lines), seed) == call(*lines) for seed in range(50))


def written(turns, seed):
    lines = list(map(as_line, turns))
    recogniser = Recogniser(lines, Homophones(["景井华滑红洪林临"]), Random(seed))
    return [marked_turn(recogniser.written(line), told=True) for line in lines]


def test_another_recogniser_writes_numbers_names_and_pauses_its_own_way_under_the_same_labels():
    tellings = [written(CALL, seed) for seed in range(1000)]
    for turns in tellings:
        assert [[m[2:] for m in t.marks] for t in turns] == [[m[2:] for m in t.marks] for t in CALL]
    assert {"302", "三零五", "井华路"} <= {word for turns in tellings for word in words(turns[:2])}
    assert {"是吧，上", "是吧 上", "是吧上"} <= {
        turns[1].text[turns[1].marks[-1].end :].partition("门")[0] for turns in tellings
    }


def test_a_spelled_name_is_not_misheard_and_a_cut_number_keeps_its_form():
    turns = call("C: {poi:红林花园}{char:红}色的红{roadno:三百}", "C: {roadno+:二十号}")
    assert all(words(written(turns, seed)) == words(turns) for seed in range(200))


def test_two_speakers_in_one_turn_have_their_voices_and_the_weightier_act():
    turn = marked_turn(
        *map(as_line, call("C yes: 对", "A: {houseno:五栋}", "C no: 错")), told=False
    )
    assert (turn.text, turn.speaker, turn.acts) == ("对五栋错", None, ("no",))
    assert turn.voices == ((0, 1, "caller"), (1, 3, "agent"), (3, 4, "caller"))
    assert marks(turn) == [("五栋", "houseno", "stated")]


def test_a_line_of_unknown_act_may_outweigh_a_known_one():
    unknown, known = Line("caller", [Piece("嗯")]), Line("caller", [Piece("不")], ("no",))
    assert marked_turn(unknown, known, told=False).acts == ACTS[ACTS.index("no") :]


@pytest.fixture(scope="module")
def reteller():
    addresses = [Example("缥缈路", (Span(0, 3, "road"),))]
    return Reteller(Material(PLACES, addresses, [CHAT]))


def test_an_epoch_has_its_share_of_our_calls_with_replies_and_drills_and_one_seed_gives_one(
    reteller,
):
    epoch = reteller.epoch([], 0.05, Random(1))
    count = round(0.05 * len(our_calls()))
    assert count < len(epoch) < 2.2 * count
    assert epoch == reteller.epoch([], 0.05, Random(1)) != reteller.epoch([], 0.05, Random(2))
    for turn in (turn for each in epoch for turn in each):
        edges = [edge for mark in turn.marks or () for edge in mark[:2]]
        assert edges == sorted(edges) and max(edges, default=0) <= len(turn.text)
        assert bool(turn.speaker) != bool(turn.voices) and not turn.well_formed
    for question, *replies in epoch[count:]:
        assert question.speaker == "agent"
        assert replies[0].speaker == "caller"


def test_a_users_marked_call_is_retold_and_a_call_with_entities_is_left_as_it_is(reteller):
    entities = [tagged("在洛阳", (1, 3, "city"))]
    kept, *retold = reteller.epoch([entities, *[CALL] * 300], 0, Random(0))
    assert kept == entities and len(retold) == 300
    assert len({tuple(words(turns)) for turns in retold}) > 200
    assert {turn.speaker for turns in retold for turn in turns} == {"agent", "caller", None}
    assert any(len(turn.voices) > 1 for turns in retold for turn in turns)


def test_chat_has_no_marks_and_never_parts_a_question_from_its_answer(reteller):
    retold = [turns for turns in reteller.epoch([CALL] * 300, 0, Random(0)) if turns[0].speaker]
    places = {
        (index, turn.marks)
        for turns in retold
        for index, turn in enumerate(turns)
        if turn.text == CHAT
    }
    assert places == {(1, ()), (3, ())}
