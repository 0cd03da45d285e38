import json
import shutil
from dataclasses import replace

import numpy as np
import paddle
import pytest
from paddlenlp.transformers import ErnieModel, ErnieTokenizer

from address_models.corpora import read_dialogues
from address_models.labels import Example
from address_models.parser.bert import Bert
from address_models.parser.features import Features
from address_models.parser.sentences import encode
from address_models.settings import TaggerSettings
from address_models.tagger import train as training
from address_models.tagger.characters import Characters
from address_models.tagger.encoder import load_encoder
from address_models.tagger.runner import Tagger
from address_models.training import Run, RunError
from menpai import models

TEXT = "在杭州市文三路"


@pytest.fixture(scope="module")
def corpora(dialogue_corpus):
    dialogues = read_dialogues(dialogue_corpus)
    return training.Corpora(dialogues, dialogues, {"city name": ["杭州市"]})


@pytest.fixture(scope="module")
def settings(small_ernie):
    return TaggerSettings(small_ernie, 1, 6, 3, batch_characters=30, learning_rate=0.004)


@pytest.fixture(scope="module")
def finished(corpora, settings, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tagger")
    assert training.train(corpora, folder, settings) == 100
    return folder


@pytest.fixture
def files(dialogue_corpus, tmp_path):
    return ["--train", dialogue_corpus, "--dev", dialogue_corpus, "--out", tmp_path / "run"]


def encoded(folder):
    encoder, vocabulary = load_encoder(folder, layers=2)
    encoder.eval()
    return encoder(paddle.to_tensor(Characters(vocabulary, {}).encode(TEXT).ids[None]))[0].numpy()


def test_an_ernie_cut_down_to_characters_encodes_as_it_did_whole(small_ernie):
    whole = ErnieModel.from_pretrained(small_ernie)
    whole.eval()
    ids = ErnieTokenizer.from_pretrained(small_ernie)(TEXT)["input_ids"]
    wanted = whole(paddle.to_tensor([ids]))[0].numpy()
    np.testing.assert_allclose(encoded(small_ernie), wanted, atol=1e-5)


def test_a_bert_encodes_alike_in_paddle_and_in_pytorch(small_bert):
    batch = encode([Example(TEXT, ())], Features.learn([TEXT], {}))
    wanted = Bert(small_bert, 2).eval()(batch).detach().numpy()
    np.testing.assert_allclose(encoded(small_bert)[:, 1:-1], wanted, atol=2e-3)


def test_one_setting_puts_the_exported_tagger_in_place_of_ours(finished, own_models):
    own_models(finished)
    assert [found[:3] for found in models.tagger().tag("在文三路")] == [(1, 4, "road")]
    assert models.tagger().tag("3栋2单元") == Tagger(finished / "tagger.onnx").tag("3栋2单元")


def test_a_resumed_run_ends_as_an_unbroken_one(
    corpora, settings, finished, tmp_path, stop_after_a_checkpoint, monkeypatch, capsys
):
    shutil.copy(finished / "tagger.onnx", tmp_path)
    stop_after_a_checkpoint()
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        # So that it stops in the middle of an epoch.
        patch.setattr(Run, "checkpoint_due", lambda _: True)
        training.train(corpora, tmp_path, settings)
    assert paddle.load(str(tmp_path / "checkpoint"))["steps"] == 1
    assert (tmp_path / "tagger.onnx").read_bytes() == (finished / "tagger.onnx").read_bytes()
    with pytest.raises(RunError, match="logic_weight"):
        training.train(corpora, tmp_path, replace(settings, logic_weight=0))
    training.train(corpora, tmp_path, settings)
    report = capsys.readouterr().err
    assert "epoch 6 (psl)" in report and "logic rules" in report and "epoch 7 (crf)" in report
    first, second = (paddle.load(str(folder / "checkpoint")) for folder in (finished, tmp_path))
    for name, weights in first["network"].items():
        assert paddle.allclose(weights, second["network"][name], atol=1e-4), name


def test_the_logic_weight_changes_what_is_learnt(corpora, settings, tmp_path):
    def learnt(weight):
        own = replace(settings, psl_epochs=4, crf_epochs=0, logic_weight=weight)
        network, _ = training.fit(corpora, Run(tmp_path / str(weight), {}), own)
        return network.classifier.weight.numpy()

    assert np.abs(learnt(0) - learnt(5)).max() > 1e-3


def test_the_command_trains_from_an_ernie_in_a_folder(command, files, small_ernie, tmp_path):
    options = ["--encoder", small_ernie, "--logic-weight", 0.3, "--generated", files[1]]
    done = command("train", "tagger", *files, *options)
    assert done.exit_code == 0 and "tagger.onnx: dev F1" in done.stdout
    assert json.loads((tmp_path / "run/settings.json").read_text())["logic_weight"] == 0.3
    assert all(found.end <= 3 for found in Tagger(tmp_path / "run/tagger.onnx").tag("杭州市"))


def test_the_command_goes_on_from_a_finished_run(command, files, finished, small_ernie):
    gently = ["--psl-epochs", 0, "--learning-rate", 1e-5, "--encoder", small_ernie]
    done = command("train", "tagger", *files, *gently, "--start-from", finished)
    assert "dev F1 100.00" in done.stdout


def test_what_cannot_be_trained_on_is_refused(
    command, files, address_corpus, small_ernie, tmp_path
):
    (other := tmp_path / "other").mkdir()
    (other / "config.json").write_text('{"model_type": "llama"}')
    for options, message in [
        (["--train", address_corpus], "addresses.txt, line 1: expected characters"),
        (["--encoder", tmp_path / "absent"], "is neither a folder"),
        (["--encoder", tmp_path], "holds no model"),
        (["--encoder", other], "its model_type is llama"),
        (["--start-from", tmp_path], "holds no finished run of the tagger"),
        (["--psl-epochs", 0, "--crf-epochs", 0], "nothing to train"),
    ]:
        done = command("train", "tagger", *files, "--encoder", small_ernie, *options)
        assert done.exit_code == 1 and message in done.stderr
