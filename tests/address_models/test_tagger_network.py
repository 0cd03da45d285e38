"""The tagger's two ways to read a call: a window in one pass, and exported, turn by turn."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnx
import paddle
import pytest

from address_models.evaluation.frames import read_through
from address_models.labels import Utterance
from address_models.onnx_model import METADATA_KEY, SHIPPED, ModelError
from address_models.tagger import export, runner
from address_models.tagger.characters import Characters
from address_models.tagger.context import LONGEST_PIECE, Said, tokens
from address_models.tagger.encoder import load_encoder
from address_models.tagger.network import ErnieCrf
from address_models.tagger.restore import restore
from address_models.tagger.runner import Tagger
from address_models.tagger.schedule import in_windows
from address_models.tagger.train import predict

TEXT = "在杭州市西湖区文三路126号解放东路8号" * 20
# It outgrows two windows, and one turn is read in pieces.
CALL = [
    Utterance(TEXT[index:][:length], well_formed=True, speaker=("agent", "caller", None)[index % 3])
    for index, length in enumerate([1, 12, 2, 40, 7, LONGEST_PIECE, 90, 30, 5, 300, 9])
]
SHORT = [Said(turn.text, turn.speaker) for turn in CALL[:5]]


@pytest.fixture(scope="module")
def untrained(small_ernie):
    encoder, vocabulary = load_encoder(small_ernie, layers=2)
    network, rng = ErnieCrf(encoder), np.random.default_rng(0)
    # Weights start at or near zero, which would hide an input that was lost on the way.
    for weights in network.parameters():
        if weights.ndim > 1:
            weights.set_value(rng.normal(0, 0.15, weights.shape).astype("float32"))
    network.eval()
    return network, Characters(vocabulary, {"city name": ["杭州市"], "district stem": ["西湖"]})


@pytest.fixture(scope="module")
def exported(untrained, tmp_path_factory):
    """A folder with int8.onnx, and with the same tagger as it was before it was quantised."""
    folder, quantise = tmp_path_factory.mktemp("exported"), export.quantise

    def keeping_the_float(graph, target, metadata):
        with_metadata(graph, metadata, folder / "float.onnx")
        quantise(graph, target, metadata)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(export, "quantise", keeping_the_float)
        export.export(*untrained, folder / "int8.onnx")
    return folder


def with_metadata(source, metadata, target):
    model = onnx.load(source)
    onnx.helper.set_model_props(model, {METADATA_KEY: json.dumps(metadata)})
    onnx.save(model, target)
    return target


def in_one_pass(untrained, *windows):
    network, characters = untrained
    with paddle.no_grad():
        return network.read(characters, windows).numpy()


@pytest.fixture(scope="module")
def as_trained(untrained):
    """The scores of each piece of CALL, from the window in which training labels it."""
    scores = []
    for window in in_windows(CALL):
        context = [turn for turn in window if not turn.well_formed]
        scores.append(in_one_pass(untrained, window)[tokens(context) :])
    assert len(scores) > 2
    return np.split(np.concatenate(scores), np.cumsum([len(turn.text) + 2 for turn in CALL[:9]]))


def as_served(path, monkeypatch):
    monkeypatch.setattr(runner, "to_frame", lambda _, __, pieces, ___: np.concatenate(pieces))
    *early, long, last = (scores for _, scores in read_through(Tagger(path), CALL))
    return [*early, np.concatenate([long, last])]


def test_serving_turn_by_turn_equals_trainings_one_pass(exported, as_trained, monkeypatch):
    served = as_served(exported / "float.onnx", monkeypatch)
    for found, wanted in zip(served, as_trained, strict=True):
        np.testing.assert_allclose(found, wanted, atol=1e-4)


def test_int8_is_smaller_and_close_at_every_length(exported, as_trained, monkeypatch):
    assert (exported / "int8.onnx").stat().st_size < (exported / "float.onnx").stat().st_size
    served = as_served(exported / "int8.onnx", monkeypatch)
    for found, wanted in zip(served, as_trained, strict=True):
        assert np.abs(found - wanted).mean() < 0.05 * wanted.std()


def test_a_turn_never_depends_on_a_later_one(untrained):
    whole = in_one_pass(untrained, SHORT)
    for count in range(1, len(SHORT)):
        alone = in_one_pass(untrained, SHORT[:count])
        np.testing.assert_allclose(whole[: len(alone)], alone, atol=1e-4)


@pytest.mark.parametrize(
    "other", [Said("江", "agent"), Said("在", "caller")], ids=["words", "speaker"]
)
def test_a_turn_depends_on_an_earlier_one(untrained, other):
    first, second = (in_one_pass(untrained, [each, SHORT[1]])[3:] for each in (SHORT[0], other))
    assert np.abs(first - second).max() > 1e-3


def test_windows_in_one_batch_score_as_they_do_alone(untrained):
    windows = [SHORT[:1], SHORT, SHORT[2:]]
    alone = np.concatenate([in_one_pass(untrained, window) for window in windows])
    np.testing.assert_allclose(in_one_pass(untrained, *windows), alone, atol=1e-4)


def frames(tagger, turns=CALL):
    return [frame for _, frame in read_through(tagger, turns)]


def test_a_frame_is_the_same_whether_the_cache_is_cold_warm_or_too_small(exported, monkeypatch):
    warm = Tagger(exported / "int8.onnx")
    # The same words from other speakers must not be taken for these.
    frames(warm, [turn._replace(speaker="caller") for turn in CALL])
    wanted = frames(warm)
    assert frames(warm) == wanted
    assert Tagger(exported / "int8.onnx").read(SHORT[-1], SHORT[:-1]) == wanted[4]
    # Room for the keys and values of the longest piece, and no more.
    monkeypatch.setattr(runner, "_CACHED_BYTES", 2 * 2 * (LONGEST_PIECE + 2) * 32 * 4)
    assert frames(Tagger(exported / "int8.onnx")) == wanted


def test_calls_on_several_threads_read_as_they_do_alone(exported):
    calls = [CALL[first:7] for first in (0, 0, 1, 2)]
    shared = Tagger(exported / "int8.onnx")
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda turns: frames(shared, turns), calls))
    assert found == [frames(Tagger(exported / "int8.onnx"), turns) for turns in calls]


def test_an_empty_turn_has_an_empty_frame_and_is_no_context(exported):
    tagger = Tagger(exported / "int8.onnx")
    first, empty, last = frames(tagger, [CALL[0], Utterance(""), CALL[1]])
    assert (empty.marks, empty.entities, empty.act) == ((), (), "inform")
    assert [first, last] == frames(tagger, CALL[:2])


@pytest.mark.parametrize(
    "metadata",
    [{"tags": ["O"]}, {"format": runner.FORMAT, "heads": {"entities": ["O"]}}],
    ids=["the first release", "other labels"],
)
def test_another_releases_tagger_is_refused_with_how_to_retrain(
    exported, metadata, command, dialogue_corpus, tmp_path
):
    old = with_metadata(
        exported / "int8.onnx", {"model": "tagger", **metadata}, tmp_path / "a.onnx"
    )
    with pytest.raises(
        ModelError, match=r"a\.onnx: .*Run your `menpai train tagger` command again"
    ):
        Tagger(old)
    done = command("evaluate", "tagger", dialogue_corpus, "--model", old)
    assert done.exit_code == 1 and "trained by another release" in done.stderr


def test_an_exported_tagger_is_restored_as_near_as_int8_has_kept_it(untrained, exported, tmp_path):
    shutil.copy(exported / "int8.onnx", tmp_path / "tagger.onnx")
    network, characters = restore(tmp_path)
    network.eval()
    wanted = in_one_pass(untrained, SHORT)
    assert np.abs(in_one_pass((network, characters), SHORT) - wanted).mean() < 0.05 * wanted.std()
    for head, crf in network.crfs.items():
        for found, own in zip(crf.chain(), untrained[0].crfs[head].chain(), strict=True):
            np.testing.assert_allclose(found, own, atol=2e-3)


def test_the_shipped_tagger_is_restored_and_reads_as_it_is_served():
    turns = [Utterance("余杭区文一西路九百六十九号不对是九百六十八号", speaker="caller")]
    [(_, restored)], [served] = predict(*restore(SHIPPED), [turns]), frames(Tagger(), turns)
    assert len(served.marks) > 2
    assert [mark[:4] for mark in restored.marks] == [mark[:4] for mark in served.marks]
