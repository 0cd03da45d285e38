"""ONNX against the framework that it came from, at lengths other than the traced one."""

import numpy as np
import onnxruntime
import paddle
import pytest
import torch

from address_models import onnx_model
from address_models.parser import export as parser_export
from address_models.parser.network import SpanScorer
from address_models.tagger import export as tagger_export
from address_models.tagger.encoder import load_encoder
from address_models.tagger.network import ErnieCrf


def assert_both_match(folder, expected):
    """`expected` gives the framework's output for a row of ids."""
    exact = onnxruntime.InferenceSession(str(folder / "float.onnx"))
    int8, _ = onnx_model.load(folder / "int8.onnx")
    assert (folder / "int8.onnx").stat().st_size < (folder / "float.onnx").stat().st_size
    for length in (3, 12, 40):
        ids = np.random.default_rng(length).integers(1, 20, (1, length))
        wanted, feed = expected(ids), {exact.get_inputs()[0].name: ids}
        np.testing.assert_allclose(exact.run(None, feed)[0], wanted, atol=1e-4)
        assert np.abs(int8.run(None, feed)[0] - wanted).mean() < 0.05 * wanted.std()


@pytest.fixture
def ernie_crf(small_ernie):
    encoder, vocabulary = load_encoder(small_ernie, layers=2)
    network = ErnieCrf(encoder)
    network.eval()
    return network, vocabulary


def test_tagger(ernie_crf, tmp_path):
    network, vocabulary = ernie_crf
    tagger_export.export_float(network, tmp_path / "float.onnx")
    tagger_export.export(network, vocabulary, tmp_path / "int8.onnx")
    assert_both_match(tmp_path, lambda ids: network(paddle.to_tensor(ids)).numpy())


def test_turns_packed_for_training_score_as_they_do_alone(ernie_crf):
    network, _ = ernie_crf
    rng = np.random.default_rng(0)
    turns = [rng.integers(1, 20, length).tolist() for length in (3, 30, 9, 60, 4, 17)]
    for ids, packed in zip(turns, network.emissions(turns).numpy(), strict=True):
        alone = network(paddle.to_tensor([ids])).numpy()[0, 1:-1]
        np.testing.assert_allclose(packed[: len(alone)], alone, atol=1e-4)


def test_parser(tmp_path):
    torch.manual_seed(0)
    network = SpanScorer(20, 32)
    parser_export.export_float(network, tmp_path / "float.onnx")
    parser_export.export(network, list("abcdefghijklmnopqrst"), {}, tmp_path / "int8.onnx")
    assert_both_match(tmp_path, lambda ids: network.eval()(torch.tensor(ids)).detach().numpy())


def test_the_shipped_models_fit_in_60_mb_and_hold_no_path():
    files = [(onnx_model.SHIPPED / name).read_bytes() for name in ("tagger.onnx", "parser.onnx")]
    assert sum(map(len, files)) <= 60_000_000
    assert not any(b"site-packages" in file or b'.py"' in file for file in files)
