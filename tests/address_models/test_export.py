"""The parser in ONNX against PyTorch, at lengths other than the traced one."""

import numpy as np
import onnxruntime
import torch

from address_models import onnx_model
from address_models.parser import export as parser_export
from address_models.parser.features import Features
from address_models.parser.network import SpanScorer
from address_models.parser.tokens import tokenise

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


def test_parser(tmp_path):
    torch.manual_seed(0)
    features = Features.learn([TEXT], NAMES)
    network = SpanScorer(features, 32, sp=7)
    parser_export.export_float(network, tmp_path / "float.onnx")
    parser_export.export(network, features, {}, tmp_path / "int8.onnx")

    def run(*inputs):
        return network.eval()(*map(torch.tensor, inputs)).detach().numpy()

    assert_both_match(tmp_path, "parser", lambda text: features.encode(text, tokenise(text)), run)
