"""What the two networks read, and the order in which the tagger reads it."""

from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from address_models.labels import Example, Span
from address_models.lexicon import NAME_KINDS, Lexicon
from address_models.parser.tokens import tokenise
from address_models.settings import TaggerSettings
from address_models.tagger.characters import WINDOW, windows
from address_models.tagger.schedule import COPIES_OF_A_PLAIN_TURN, LONGEST_DIALOGUE, schedule

ONE_EPOCH = TaggerSettings(psl_epochs=1, crf_epochs=0)


def test_the_parser_masks_digits_and_numerals():
    assert " ".join(token.form for token in tokenise("文一路 １２号B座")) == "文 0 路 00 号 A 座"


def test_the_lexicon_marks_where_each_kind_of_name_starts_runs_and_ends():
    marks = Lexicon({"city name": ["杭州市"], "city stem": ["杭州"]}).marks("在杭州市")
    found = {(at, NAME_KINDS[mark // 3], "BIE"[mark % 3]) for at, mark in np.argwhere(marks)}
    name = {(1, "city name", "B"), (2, "city name", "I"), (3, "city name", "E")}
    assert found == name | {(1, "city stem", "B"), (2, "city stem", "E")}


@given(st.text("路号，。 a", max_size=400))
def test_windows_cover_a_turn_exactly(text):
    pieces = [text[start:end] for start, end in windows(text)]
    assert "".join(pieces) == text
    assert all(0 < len(piece) <= WINDOW for piece in pieces)


def told(text):
    return [Example(text, (Span(0, len(text), "poi"),))]


def texts(batches):
    return sorted(turn.text for batch in batches for each in batch.dialogues for turn in each)


def test_a_labelled_dialogue_is_in_every_epoch_and_a_generated_one_in_one():
    settings = replace(ONE_EPOCH, crf_epochs=1)
    first, second = schedule([told("真")], [told("甲"), told("乙")], settings)
    assert (first.stage, texts([first])) == ("psl", sorted("真甲"))
    assert (second.stage, texts([second])) == ("crf", sorted("真乙"))


def test_only_a_repeated_turn_with_no_entity_is_thinned_out():
    batches = schedule([[Example("哪", ()), *told("苑")]] * 9, [], ONE_EPOCH)
    assert texts(batches) == sorted("哪" * COPIES_OF_A_PLAIN_TURN + "苑" * 9)


def test_a_file_with_no_empty_lines_does_not_become_one_batch():
    turns = [turn for number in range(1000) for turn in told(f"{number}号大院")]
    batches = list(schedule([turns], [], ONE_EPOCH))
    assert texts(batches) == sorted(turn.text for turn in turns)
    longest = max(len("".join(texts([batch]))) for batch in batches)
    assert longest < LONGEST_DIALOGUE + ONE_EPOCH.batch_characters
