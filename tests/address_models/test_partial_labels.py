"""What a marked call says is not known: read, written, retold, and never learnt or scored."""

from random import Random
from types import SimpleNamespace

import numpy as np
import paddle
import pytest

from address_models.corpora import CorpusError, read_dialogues, read_settled, write_dialogues
from address_models.generation.retelling import Material, Reteller, our_calls
from address_models.labels import Mark, Span, Utterance
from address_models.marked import MarkedCall, read_calls, writable, written
from address_models.tagger.crf import Crf
from address_models.tagger.losses import batch_loss
from address_models.tagger.schedule import in_windows
from address_models.tagger.tags import COLUMNS, ENTITY_TAGS, MARK_TAGS, SCORES
from tests.address_models.turns import call

FILE = """\
# 17
A: {?:三栋}是吧
C ?: 是{houseno?:五栋}
?: {road:文三路}
? yes: 对
= 文三路5栋

"""
TURNS = [
    Utterance("三栋是吧", speaker="agent", marks=(), unknown=(Span(0, 2, "?"),)),
    Utterance("是五栋", speaker="caller", marks=(Mark(1, 3, "houseno", None),)),
    Utterance("文三路", marks=(Mark(0, 3, "road"),)),
    Utterance("对", marks=(), acts=("yes",)),
]


def read(folder, text):
    (folder / "calls.txt").write_text(text, "utf-8")
    return read_settled(folder / "calls.txt")


@pytest.mark.parametrize(
    "typed",
    [
        FILE,
        FILE.translate(str.maketrans("?#:", "？＃：")),
        FILE.replace("C ?", "c?"),
        FILE.replace("{?:三栋}", "{?:三}{ ? :栋}"),
    ],
)
def test_a_stretch_a_sign_an_act_and_a_speaker_may_be_unknown(tmp_path, typed):
    assert read(tmp_path, typed) == [MarkedCall(TURNS, "文三路5栋")]


def test_an_unknown_stretch_has_no_sign(tmp_path):
    with pytest.raises(CorpusError, match=r"line 1: .*takes no sign"):
        read(tmp_path, "C: {?-:三栋}")


def test_calls_are_written_as_they_are_read(tmp_path):
    assert written(MarkedCall(TURNS, "文三路5栋"), "17") == FILE
    calls = [MarkedCall(turns, "") for turns in our_calls()[::20]]
    assert read(tmp_path, "".join(written(each, "a\nC: b") for each in calls)) == calls


def test_a_callers_words_never_become_marks_or_lines():
    turn = Utterance(writable("{road:甲}\r\n= 乙\u2028｛\x02"), speaker="agent", marks=())
    lines = written(MarkedCall([turn], None), "1").strip().splitlines()
    assert list(read_calls([("", line) for line in lines], 2000)) == [MarkedCall([turn], None)]


def test_json_keeps_what_is_unknown(tmp_path):
    write_dialogues(tmp_path / "calls.jsonl", [TURNS])
    assert read_dialogues(tmp_path / "calls.jsonl") == [TURNS]


def test_a_long_turns_unknown_stretch_is_in_both_its_pieces():
    (window,) = in_windows(call("C ?: " + "喂" * 124 + "{?:三零二室}好"))
    assert [turn.unknown for turn in window] == [(Span(124, 126, "?"),), (Span(0, 2, "?"),)]


def gradient(turn, stage):
    tag_sets = {"entities": ENTITY_TAGS, "marks": MARK_TAGS}
    crfs = {head: Crf(t.may_start, t.may_follow, t.may_end) for head, t in tag_sets.items()}
    values = np.random.default_rng(1).normal(size=(len(turn.text) + 2, SCORES))
    scores = paddle.to_tensor(values, "float32", stop_gradient=False)
    batch_loss(SimpleNamespace(crfs=crfs), scores, [[turn]], stage, 0.15)[0].backward()
    return {head: np.abs(scores.grad.numpy()[1:-1, at]).sum(1) for head, at in COLUMNS.items()}


def test_cross_entropy_skips_exactly_what_is_unknown():
    found = gradient(*call("?: 在{?:三栋}{cellno?:二门}{roomno:五}"), "psl")
    assert (found["marks"] > 0).tolist() == [True, False, False, True, True, True]
    assert (found["signs"] > 0).tolist() == [False] * 5 + [True]
    assert not found["acts"].any() and not found["speakers"].any()


@pytest.mark.parametrize("stage", ["psl", "crf"])
def test_a_turn_that_is_all_unknown_teaches_nothing(stage):
    assert all(each.max() < 1e-6 for each in gradient(*call("C ?: {?:三栋}"), stage).values())


def test_retelling_keeps_unknown_what_was_unknown():
    told = call("A: 是{?:三零七}吗", "C ?: {poi:红林花园}{?:林}{roomno?:三零二}{?:王芳}")
    reteller, texts = Reteller(Material()), set()
    for seed in range(60):
        (retold,) = reteller.epoch([told], 0, Random(seed))
        texts.add("".join(turn.text for turn in retold))
        unknown = [turn.text[a:b] for turn in retold for a, b, _ in turn.unknown]
        assert unknown in (["三零七", "林", "王芳"], ["307", "林", "王芳"])
        assert [mark.sign for turn in retold for mark in turn.marks] == ["stated", None]
        assert len(retold[-1].acts) in (0, 9)
    assert len(texts) > 1
    assert reteller.epoch([TURNS], 0, Random(1)) == [TURNS]
