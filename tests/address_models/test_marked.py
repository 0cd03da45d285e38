"""Marked calls, as we ship them and as people save and type them."""

import pytest

from address_models import marked
from address_models.corpora import CorpusError, read_dialogues
from address_models.generation.retelling import our_calls
from address_models.labels import ACTS, CALL_LABELS, SIGNS, Mark, Utterance

FILE = """\
A: {houseno:五号楼}是吧
C no: 不是{houseno-:五号楼}，是{houseno~:六}
= 6号楼

C: {road:青禾}
C: {road+:路}
=
"""
CALLS = [
    [
        Utterance("五号楼是吧", speaker="agent", marks=(Mark(0, 3, "houseno"),)),
        Utterance(
            "不是五号楼，是六",
            speaker="caller",
            marks=(Mark(2, 5, "houseno", "denied"), Mark(7, 8, "houseno", "piece")),
            acts=("no",),
        ),
    ],
    [
        Utterance("青禾", speaker="caller", marks=(Mark(0, 2, "road"),), acts=("inform",)),
        Utterance(
            "路", speaker="caller", marks=(Mark(0, 1, "road", "continued"),), acts=("inform",)
        ),
    ],
]


def read(folder, content, encoding="utf-8"):
    (folder / "calls.txt").write_bytes(content.encode(encoding))
    return read_dialogues(folder / "calls.txt")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_speakers_acts_and_signs_are_read_however_the_file_was_saved(tmp_path, encoding, line_end):
    assert read(tmp_path, FILE.replace("\n", line_end), encoding) == CALLS


@pytest.mark.parametrize(
    "typed",
    [
        pytest.param(
            FILE.translate({ord(c): ord(c) + 0xFEE0 for c in "AC:{}-+~="}), id="full width"
        ),
        pytest.param(FILE.replace(" ", "\u3000"), id="full-width spaces"),
        pytest.param(FILE.replace(" ", "\t"), id="tabs"),
        pytest.param(FILE.replace(": ", ":"), id="no space"),
        pytest.param(FILE.replace(":", " : ").replace("}", " }"), id="spaces inside marks"),
        pytest.param(FILE.replace("\n", "  \n    "), id="indented"),
        pytest.param(FILE.lower(), id="lower case"),
        pytest.param(FILE.upper(), id="upper case"),
        pytest.param(FILE.replace("\n\n", "\n"), id="no empty line"),
        pytest.param(FILE.replace("= 6号楼", "").replace("\n=\n", ""), id="no address line"),
    ],
)
def test_a_file_as_people_type_it_reads_as_a_clean_one(tmp_path, typed):
    assert read(tmp_path, typed) == CALLS


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("客服: 您好", "a marked turn starts with A: or C:"),
        ("C maybe: 嗯", "'maybe' is no act of the caller's"),
        ("A yes: 对", "'yes' is no act of the agent's"),
        ("C: {street:文三路}", "unknown label 'street'"),
        ("C: {道路:文三路}", "unknown label '道路'"),
        ("C: {road: }", "holds no words"),
        ("C: {road:文三路", "a brace"),
        ("C: ｛文三路｝", "a brace"),
        ("C: {road!:文三路}", "a brace"),
        ("C: {poi:{road:文三路}小学}", "a brace"),
        pytest.param("C: " + "喂" * 2001, "over 2000 characters", id="too long"),
    ],
)
def test_a_slip_names_its_line(tmp_path, line, cause):
    with pytest.raises(CorpusError, match=rf"calls\.txt, line 2: .*{cause}"):
        read(tmp_path, f"A: 您好\n{line}\n")


def test_a_title_is_not_taken_for_the_papers_format(tmp_path):
    with pytest.raises(CorpusError, match="line 1: a marked turn starts with"):
        read(tmp_path, f"十二月的通话\n\n{FILE}")


def test_a_double_spaced_file_is_not_read_as_calls_of_one_turn(tmp_path):
    with pytest.raises(CorpusError, match=r"line 5: .*an empty line ends a call"):
        read(tmp_path, FILE.replace("\n", "\n\n"))


def test_every_shipped_call_reads_and_together_they_show_every_label_sign_and_act():
    lines = [
        line for path in marked.SHIPPED.iterdir() for line in path.read_text("utf-8").splitlines()
    ]
    assert len(our_calls()) == sum(line.startswith("=") for line in lines) > 5000
    turns = [turn for call in our_calls() for turn in call]
    assert all(turn.text for turn in turns)
    assert {mark.label for turn in turns for mark in turn.marks} == set(CALL_LABELS)
    assert {mark.sign for turn in turns for mark in turn.marks} == set(SIGNS)
    assert {act for turn in turns for act in turn.acts} == set(ACTS)
