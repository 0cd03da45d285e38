from dataclasses import replace

import paddle
import pytest
import torch

from address_models.corpora import read_addresses, read_dialogues
from address_models.labels import Span
from address_models.parser import train as parser_training
from address_models.parser.runner import Parser
from address_models.settings import ParserSettings, TaggerSettings
from address_models.tagger import train as tagger_training
from address_models.tagger.runner import Tagger
from address_models.training import RunError
from tests.running import menpai


def test_the_parser_learns_and_a_resumed_run_ends_as_an_unbroken_one(
    address_corpus, tmp_path, stop_after_a_checkpoint
):
    examples = read_addresses(address_corpus)
    settings = ParserSettings(epochs=60, hidden_size=64, batch_size=2, learning_rate=0.005)

    def train(folder, settings=settings):
        return parser_training.train(examples, examples, tmp_path / folder, settings)

    assert train("unbroken") == 100
    assert Parser(tmp_path / "unbroken/parser.onnx").parse(examples[0].text) == [*examples[0].spans]

    stop_after_a_checkpoint()
    with pytest.raises(KeyboardInterrupt):
        train("resumed")
    with pytest.raises(RunError, match="epochs"):
        train("resumed", replace(settings, epochs=3))
    train("resumed")
    saved = [
        torch.load(tmp_path / run / "checkpoint")["average"] for run in ("unbroken", "resumed")
    ]
    torch.testing.assert_close(*saved)


def test_the_tagger_learns_and_a_resumed_run_ends_as_an_unbroken_one(
    dialogue_corpus, small_ernie, tmp_path, stop_after_a_checkpoint, capsys
):
    dialogues = read_dialogues(dialogue_corpus)
    settings = TaggerSettings(small_ernie, 1, 6, 3, batch_characters=30, learning_rate=0.004)

    def train(folder):
        return tagger_training.train(
            dialogues, lambda _: [], dialogues, tmp_path / folder, settings
        )

    assert train("unbroken") == 100
    report = capsys.readouterr().err
    assert "epoch 6 (psl)" in report and "logic rules" in report and "epoch 7 (crf)" in report
    (found,) = Tagger(tmp_path / "unbroken/tagger.onnx").tag("在文三路")
    assert Span(*found[:3]) == Span(1, 4, "road")

    stop_after_a_checkpoint()
    with pytest.raises(KeyboardInterrupt):
        train("resumed")
    train("resumed")
    assert capsys.readouterr().err.count("epoch 1 ") == 0
    first, second = (paddle.load(f"{tmp_path}/{run}/checkpoint") for run in ("unbroken", "resumed"))
    for name, weights in first["network"].items():
        assert paddle.allclose(weights, second["network"][name], atol=1e-4), name


def test_the_command_trains_the_parser(address_corpus, tmp_path):
    corpus = ["--train", address_corpus, "--dev", address_corpus]
    done = menpai("train", "parser", *corpus, "--out", tmp_path, "--epochs", 1)
    assert done.returncode == 0, done.stderr
    assert "100%" in done.stderr and "dev F1" in done.stdout
    assert Parser(tmp_path / "parser.onnx").parse("杭州市")[-1].end == 3


def test_the_command_trains_the_tagger(address_corpus, dialogue_corpus, small_ernie, tmp_path):
    corpus = ["--train", dialogue_corpus, "--dev", dialogue_corpus, "--addresses", address_corpus]
    done = menpai("train", "tagger", *corpus, "--out", tmp_path, "--encoder", small_ernie)
    assert done.returncode == 0, done.stderr
    assert "100%" in done.stderr and "dev F1" in done.stdout
    assert all(0 <= found.start < 3 for found in Tagger(tmp_path / "tagger.onnx").tag("杭州市"))


def test_the_command_names_a_broken_line(dialogue_corpus, tmp_path):
    done = menpai("train", "parser", "--train", dialogue_corpus, "--dev", dialogue_corpus)
    assert done.returncode == 1
    assert "dialogues.tsv, line 1" in done.stderr and "Traceback" not in done.stderr
