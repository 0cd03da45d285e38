"""What the two networks read."""

import numpy as np

from address_models.lexicon import NAME_KINDS, NAME_MARKS, Lexicon
from address_models.parser.tokens import tokenise
from address_models.tagger.characters import SPECIAL_TOKENS, Characters
from address_models.tagger.context import Said

CHARACTERS = Characters([*SPECIAL_TOKENS, "b", "1", ","], {})


def test_the_parser_masks_digits_and_numerals():
    assert " ".join(token.form for token in tokenise("文一路 １２号B座")) == "文 0 路 00 号 A 座"


def test_the_lexicon_marks_where_each_kind_of_name_starts_runs_and_ends():
    marks = Lexicon({"city name": ["杭州市"], "city stem": ["杭州"]}).marks("在杭州市")
    found = {(at, NAME_KINDS[mark // 3], "BIE"[mark % 3]) for at, mark in np.argwhere(marks)}
    name = {(1, "city name", "B"), (2, "city name", "I"), (3, "city name", "E")}
    assert found == name | {(1, "city stem", "B"), (2, "city stem", "E")}


def test_the_tagger_has_one_id_for_each_character_whatever_its_width_or_case():
    assert CHARACTERS.encode(Said("Ｂ１ ，𠮷㎡", None)).ids.tolist() == [2, 4, 5, 6, 6, 1, 1, 3]


def test_every_token_is_told_the_speaker_or_that_there_is_none():
    for index, speaker in enumerate(["agent", "caller", None]):
        features = CHARACTERS.encode(Said("好", speaker)).features
        assert np.argwhere(features).tolist() == [[row, NAME_MARKS + index] for row in range(3)]


def test_an_echo_of_an_earlier_turn_is_marked_in_digits_or_in_numerals():
    earlier = [Said("是302", "agent"), Said("对", "caller")]
    features = CHARACTERS.encode(Said("嗯三零二对", "caller"), earlier).features[1:-1]
    numerals, echo_starts, echo_ends = features[:, -3:].T.tolist()
    assert numerals == [0, 1, 1, 1, 0]
    assert (echo_starts, echo_ends) == ([0, 1, 1, 0, 0], [0, 0, 1, 1, 0])
