"""ONNX against the framework that it came from, at lengths other than the traced one."""

import numpy as np
import onnxruntime
import paddle
import pytest
import torch

from address_models import onnx_model
from address_models.parser import export as parser_export
from address_models.parser.features import Features
from address_models.parser.network import SpanScorer
from address_models.parser.tokens import tokenise
from address_models.tagger import export as tagger_export
from address_models.tagger.characters import Characters
from address_models.tagger.encoder import load_encoder
from address_models.tagger.network import ErnieCrf

NAMES = {"city name": ["杭州市"], "district stem": ["西湖"]}
TEXT = "杭州市西湖区文三路126号解放东路" * 4


def assert_both_match(folder, model, encode, network):
    exact = onnxruntime.InferenceSession(str(folder / "float.onnx"))
    int8, _ = onnx_model.load(folder / "int8.onnx", model)
    assert (folder / "int8.onnx").stat().st_size < (folder / "float.onnx").stat().st_size
    for length in (1, 12, 40):
        feed = {name: rows[None] for name, rows in encode(TEXT[:length])._asdict().items()}
        wanted = network(*feed.values())
        np.testing.assert_allclose(exact.run(None, feed)[0], wanted, atol=1e-4)
        assert np.abs(int8.run(None, feed)[0] - wanted).mean() < 0.05 * wanted.std()


@pytest.fixture
def ernie_crf(small_ernie):
    encoder, vocabulary = load_encoder(small_ernie, layers=2)
    network = ErnieCrf(encoder)
    # They start at zero, which would hide marks that were lost on the way.
    network.marks.weight.set_value(0.05 * paddle.randn(network.marks.weight.shape))
    network.eval()
    return network, Characters(vocabulary, NAMES)


def test_tagger(ernie_crf, tmp_path):
    network, characters = ernie_crf
    tagger_export.export_float(network, tmp_path / "float.onnx")
    tagger_export.export(network, characters, tmp_path / "int8.onnx")

    def run(*inputs):
        return network(*map(paddle.to_tensor, inputs)).numpy()

    assert_both_match(tmp_path, "tagger", characters.encode, run)


def test_turns_packed_for_training_score_as_they_do_alone(ernie_crf):
    network, characters = ernie_crf
    turns = [characters.encode(TEXT[:length]) for length in (1, 30, 9, 60, 4, 17)]
    for turn, packed in zip(turns, network.emissions(turns).numpy(), strict=True):
        alone = network(*(paddle.to_tensor(rows[None]) for rows in turn)).numpy()[0, 1:-1]
        np.testing.assert_allclose(packed[: len(alone)], alone, atol=1e-4)


def test_parser(tmp_path):
    torch.manual_seed(0)
    features = Features.learn([TEXT], NAMES)
    network = SpanScorer(features, 32, sp=7)
    parser_export.export_float(network, tmp_path / "float.onnx")
    parser_export.export(network, features, {}, tmp_path / "int8.onnx")

    def run(*inputs):
        return network.eval()(*map(torch.tensor, inputs)).detach().numpy()

    assert_both_match(tmp_path, "parser", lambda text: features.encode(text, tokenise(text)), run)
