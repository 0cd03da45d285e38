import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from address_models.corpora import CorpusError, read_addresses, read_dialogues
from address_models.labels import Example, Span
from address_models.parser.tokens import tokenise
from address_models.tagger.characters import WINDOW, windows
from address_models.tagger.spoken_turns import SpokenTurns


def test_addresses_with_a_run_of_digits_mixed_case_and_windows_line_ends(tmp_path):
    path = tmp_path / "corpus.txt"
    path.write_bytes(
        "\ufeff浙 B-prov\r\n江 I-prov\r\n12 B-subRoadno\r\n号 I-subroadno\r\n".encode()
    )
    spans = Span(0, 2, "province"), Span(2, 5, "subroadno")
    assert read_addresses(path) == [Example("浙江12号", spans)]


def test_a_stutter_in_a_dialogue_gives_its_clean_part(tmp_path):
    path = tmp_path / "corpus.tsv"
    path.write_text("杭\x02杭\x02州\x02州\tB-city\x02B-city\x02E-city\x02E-city\n", "utf-8")
    assert read_dialogues(path) == [[Example("杭杭州州", (Span(1, 3, "city"),))]]


@pytest.mark.parametrize(
    ("read", "content", "cause"),
    [
        (read_addresses, "杭 B-city\n州\n", "line 2: expected a token"),
        (read_addresses, "杭 B-planet\n", "line 1: unknown tag"),
        (read_dialogues, "\n杭\x02州\tO\n", "line 2: expected characters"),
        (read_dialogues, "\n\n", "empty"),
    ],
)
def test_a_broken_corpus_names_the_place(tmp_path, read, content, cause):
    (tmp_path / "corpus").write_text(content, "utf-8")
    with pytest.raises(CorpusError, match=cause):
        read(tmp_path / "corpus")


def test_spoken_turns_keep_their_labels_aligned_and_leave_asides_outside():
    labels = ("city", "redundant", "poi", "roomno", "otherinfo")
    spans = tuple(Span(3 * i, 3 * i + 3, label) for i, label in enumerate(labels))
    tell = SpokenTurns(
        [Example("杭州市请速送翠竹苑502放门口", spans)] * 100,
        [{"province": ["湖南"], "city": ["长沙"]}],
        [],
    )
    turns = tell(random.Random(0))
    assert turns == tell(random.Random(0))
    found = {
        (span.label, turn.text[span.start : span.end]) for turn in turns for span in turn.spans
    }
    assert {text for label, text in found if label == "city"} == {"杭州市", "长沙"}
    assert {text for label, text in found if label == "poi"} == {"翠竹苑"}
    assert {("roomno", "502"), ("roomno", "五零二")} <= found
    assert not any("请" in text or "放" in text for _, text in found)


def test_the_parser_masks_digits_and_numerals():
    assert " ".join(token.form for token in tokenise("文一路 １２号B座")) == "文 0 路 00 号 A 座"


@given(st.text("路号，。 a", max_size=400))
def test_windows_cover_a_turn_exactly(text):
    pieces = [text[start:end] for start, end in windows(text)]
    assert "".join(pieces) == text
    assert all(0 < len(piece) <= WINDOW for piece in pieces)
