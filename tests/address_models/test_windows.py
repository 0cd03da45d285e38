"""The windows that the tagger reads a call in, and the batches that training makes of them."""

from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from address_models.labels import Utterance
from address_models.settings import TaggerSettings
from address_models.tagger.context import (
    DISTANCES,
    LONGEST_PIECE,
    WINDOW,
    Said,
    after,
    distances,
    pieces,
    tokens,
)
from address_models.tagger.schedule import in_windows, schedule
from tests.address_models.turns import call, marks, tagged

ONE_EPOCH = TaggerSettings(psl_epochs=1, crf_epochs=0)
LENGTHS = st.lists(st.integers(0, 30) | st.integers(0, 400), max_size=25)


def of_lengths(lengths):
    """Each turn has a character of its own."""
    return [tagged(chr(0x4E00 + index) * length) for index, length in enumerate(lengths)]


@given(st.text("路号，。 a", min_size=100, max_size=400))
def test_pieces_cover_a_turn_exactly(text):
    cut = [text[start:end] for start, end in pieces(text)]
    assert "".join(cut) == text
    assert all(0 < len(piece) <= LONGEST_PIECE for piece in cut)


def test_a_long_turn_is_cut_at_its_last_pause_that_fits():
    assert list(pieces("路" * 80 + "，" + "号" * 19 + "。" + "楼" * 60)) == [(0, 101), (101, 161)]


def test_a_window_grows_until_it_is_full_and_then_starts_again_from_its_last_turns():
    window, sizes = (), []
    for number in range(12):
        window = after(window, Said(f"{number:030}", "caller"))
        sizes.append(len(window))
    assert sizes == [*range(1, 11), 5, 6]
    assert [int(turn.text) for turn in window] == [*range(6, 12)]


@given(LENGTHS)
def test_training_reads_each_turn_once_and_after_the_turns_that_serving_does(lengths):
    dialogue = of_lengths(lengths)
    trained = [
        tuple(Said(turn.text, None) for turn in window[: index + 1])
        for window in in_windows(dialogue)
        for index, last in enumerate(window)
        if last.well_formed
    ]
    window, served = (), []
    for turn in dialogue:
        for start, end in pieces(turn.text):
            served.append(window := after(window, Said(turn.text[start:end], None)))
    assert trained == served
    assert all(tokens(window) <= WINDOW for window in served)


def test_a_turn_sees_how_far_back_each_token_is_and_which_are_ahead():
    ahead = DISTANCES
    by_turn = distances([Said("好", None)] * 5)[:, ::3].tolist()
    assert (by_turn[1], by_turn[4]) == ([1, 0, ahead, ahead, ahead], [3, 3, 2, 1, 0])


def test_the_pieces_of_a_long_turn_share_its_marks_and_any_may_lack_its_act():
    ((first, second),) = in_windows(call(f"C no: {'嗯' * (LONGEST_PIECE - 2)}{{road-:文三路}}"))
    assert marks(first) + marks(second) == [("文三", "road", "denied"), ("路", "road", "denied")]
    assert first.acts == second.acts == ("no", "inform")


def texts(batches):
    turns = (turn for batch in batches for window in batch.windows for turn in window)
    return sorted(turn.text for turn in turns if turn.well_formed)


def test_a_labelled_dialogue_is_in_every_epoch_and_a_generated_one_in_one():
    settings = replace(ONE_EPOCH, crf_epochs=1)
    first, second = schedule(lambda _: [[tagged("真")]], [[tagged("甲")], [tagged("乙")]], settings)
    assert (first.stage, texts([first])) == ("psl", sorted("真甲"))
    assert (second.stage, texts([second])) == ("crf", sorted("真乙"))


def test_a_turn_with_no_labels_is_context_and_a_call_with_none_is_left_out():
    asked = [Utterance("哪里"), tagged("杭州", (0, 2, "city"))]
    (batch,) = schedule(lambda _: [asked, [Utterance("喂")], []], [], ONE_EPOCH)
    assert batch.windows == [asked]


def test_a_file_with_no_empty_lines_does_not_become_one_batch():
    turns = [tagged(f"{number}号大院") for number in range(1000)]
    batches = list(schedule(lambda _: [turns], [], ONE_EPOCH))
    assert texts(batches) == sorted(turn.text for turn in turns)
    assert max(sum(map(tokens, b.windows)) for b in batches) < WINDOW + ONE_EPOCH.batch_characters


def test_short_calls_are_also_learnt_at_the_late_positions_of_a_window():
    batches = list(schedule(lambda _: [of_lengths([8, 8])] * 1000, [], ONE_EPOCH))
    ends = [offset + 20 for batch in batches for offset in batch.offsets]
    assert min(ends) == 20 and 0.9 * WINDOW < max(ends) <= WINDOW
