import json
import shutil
from dataclasses import replace

import numpy as np
import paddle
import pytest
from paddlenlp.transformers import ErnieModel, ErnieTokenizer
from safetensors.numpy import load_file, save_file

from address_models.corpora import read_dialogues, write_dialogues
from address_models.labels import Example, Span, Utterance
from address_models.parser.bert import Bert
from address_models.parser.features import Features
from address_models.parser.sentences import encode
from address_models.settings import TaggerSettings
from address_models.tagger import train as training
from address_models.tagger.characters import Characters
from address_models.tagger.context import Said
from address_models.tagger.encoder import load_encoder
from address_models.tagger.losses import batch_loss
from address_models.tagger.network import ErnieCrf
from address_models.tagger.runner import Tagger
from address_models.training import LEAST_F1, Run, RunError
from menpai import models
from menpai_cli import trial
from tests.address_models.turns import call, tagged

TEXT = "在杭州市文三路"
# Each sign and act has words of its own, so that a tiny network learns them under any seed.
MARKED = call("A: {road:文三路}", "C yes: 在", "C no: {city-:杭州市}")


@pytest.fixture(scope="module")
def corpora(dialogue_corpus):
    dialogues = read_dialogues(dialogue_corpus)
    # With entities too, so that they are learnt as they stand and not retold.
    both = [
        turn._replace(spans=tuple(Span(*mark[:3]) for mark in turn.marks), well_formed=True)
        for turn in MARKED
    ]
    return training.Corpora(dialogues + 6 * [both], [*dialogues, both], {"city name": ["杭州市"]})


@pytest.fixture(scope="module")
def settings(small_ernie):
    return TaggerSettings(
        small_ernie, 1, 9, 3, batch_characters=30, learning_rate=0.005, marked_share=0
    )


@pytest.fixture(scope="module")
def finished(corpora, settings, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tagger")
    assert training.train(corpora, folder, settings) == dict.fromkeys(
        ["entities", "marks", "signs", "acts"], 100
    )
    return folder


@pytest.fixture
def files(dialogue_corpus, tmp_path):
    return ["--train", dialogue_corpus, "--dev", dialogue_corpus, "--out", tmp_path / "run"]


@pytest.fixture(autouse=True)
def small_gazetteer(monkeypatch):
    """The command takes over a second to list the real one."""
    monkeypatch.setattr("menpai_cli.train.training_places", lambda: [{"city": ["杭州市", "杭州"]}])
    monkeypatch.setattr("menpai_cli.train.division_names", lambda: {"city name": ["杭州市"]})


def encoded(folder):
    encoder, vocabulary = load_encoder(folder, layers=2)
    encoder.eval()
    ids = Characters(vocabulary, {}).encode(Said(TEXT, None)).ids
    return encoder(paddle.to_tensor(ids[None]))[0].numpy()


def test_an_ernie_cut_down_to_characters_encodes_as_it_did_whole(small_ernie):
    whole = ErnieModel.from_pretrained(small_ernie)
    whole.eval()
    ids = ErnieTokenizer.from_pretrained(small_ernie)(TEXT)["input_ids"]
    wanted = whole(paddle.to_tensor([ids]))[0].numpy()
    np.testing.assert_allclose(encoded(small_ernie), wanted, atol=1e-5)


def test_a_new_network_reads_a_lone_turn_as_its_pretrained_encoder_does(small_ernie):
    encoder, vocabulary = load_encoder(small_ernie, layers=2)
    (network := ErnieCrf(encoder)).eval()
    found = network.read(Characters(vocabulary, {}), [[Said(TEXT, "caller")]])
    wanted = network.classifier(paddle.to_tensor(encoded(small_ernie)[0]))
    np.testing.assert_allclose(found.numpy(), wanted.numpy(), atol=1e-5)


@pytest.mark.parametrize("lost", ["word_embeddings.weight", "0.attention.self.key.bias"])
def test_a_bert_that_lacks_a_weight_is_refused_by_name(small_bert, tmp_path, lost):
    folder = shutil.copytree(small_bert, tmp_path / "bert")
    weights = load_file(file := folder / "model.safetensors")
    save_file({key: value for key, value in weights.items() if not key.endswith(lost)}, file)
    for load in load_encoder, Bert:
        with pytest.raises(RunError, match="lacks 1 of an encoder's weights"):
            load(str(folder), 2)


def test_a_bert_encodes_alike_in_paddle_and_in_pytorch(small_bert):
    batch = encode([Example(TEXT, ())], Features.learn([TEXT], {}))
    wanted = Bert(small_bert, 2).eval()(batch).detach().numpy()
    np.testing.assert_allclose(encoded(small_bert)[:, 1:-1], wanted, atol=2e-3)


def test_one_setting_puts_the_exported_tagger_in_place_of_ours(finished, own_models):
    own_models(finished)
    turn, window = Said("杭州市", "caller"), [Said("文三路", "agent"), Said("在", "caller")]
    frame = models.tagger().read(turn, window)
    assert frame == Tagger(finished / "tagger.onnx").read(turn, window)
    assert [mark[:4] for mark in frame.marks] == [(0, 3, "city", "denied")]
    assert (frame.entities, frame.act) == ([(0, 3, "city")], "no")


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
    assert "epoch 9 (psl)" in report and "logic rules" in report and "epoch 10 (crf)" in report
    first, second = (paddle.load(str(folder / "checkpoint")) for folder in (finished, tmp_path))
    for name, weights in first["network"].items():
        assert paddle.allclose(weights, second["network"][name], atol=1e-4), name


def test_the_logic_weight_changes_what_is_learnt(corpora, settings, tmp_path):
    # The middle turn is mostly no entity, so the rule is broken where it is one.
    city, district, road, _ = corpora.labelled[0]
    mixed = corpora._replace(
        labelled=[[city, district, road], *4 * [[city, tagged(district.text), road]]] * 3
    )

    def learnt(weight):
        own = replace(settings, psl_epochs=4, crf_epochs=0, logic_weight=weight)
        network, *_ = training.fit(mixed, Run(tmp_path / str(weight), {}), own)
        return network.classifier.weight.numpy()

    assert np.abs(learnt(0) - learnt(5)).max() > 1e-3


def test_a_run_that_learnt_nothing_exports_nothing(corpora, settings, tmp_path):
    still = replace(settings, psl_epochs=1, crf_epochs=0, learning_rate=0)
    with pytest.raises(RunError, match=r"has not learnt.*nothing was exported"):
        training.train(corpora, tmp_path, still)
    assert not list(tmp_path.glob("tagger*"))


def test_the_first_releases_command_trains_on_entities_alone_among_our_marked_calls(
    command, dialogue_corpus, small_ernie, tmp_path, monkeypatch
):
    def noting(network, scores, windows, *more):
        turns.extend(turn for window in windows for turn in window)
        return batch_loss(network, scores, windows, *more)

    turns, own, generated = [], tmp_path / "our-calls.jsonl", tmp_path / "generated.jsonl"
    monkeypatch.setattr(training, "batch_loss", noting)
    write_dialogues(own, 4 * read_dialogues(dialogue_corpus))
    write_dialogues(generated, [[tagged("杭州市", (0, 3, "city"))]])
    documented = ["--train", own, "--dev", own, "--generated", generated, "--out", tmp_path / "run"]
    small = ["--encoder", small_ernie, "--layers", 1, "--marked-share", 0.001]
    longer = ["--psl-epochs", 9, "--learning-rate", 0.01, "--logic-weight", 0.3]
    done = command("train", "tagger", *documented, *small, *longer)
    assert done.exit_code == 0 and "tagger.onnx: dev F1" in done.stdout
    assert json.loads((tmp_path / "run/settings.json").read_text())["logic_weight"] == 0.3
    assert any(turn.marks for turn in turns) and "杭州市" in {turn.text for turn in turns}
    scored = command("evaluate", "tagger", own, "--model", tmp_path / "run/tagger.onnx", "--json")
    assert json.loads(scored.stdout)["heads"]["entities"] > 2 * LEAST_F1


def test_the_command_goes_on_from_a_finished_run(command, files, finished, small_ernie):
    gently = ["--psl-epochs", 0, "--learning-rate", 1e-5, "--marked-share", 0]
    done = command("train", "tagger", *files, *gently, "--start-from", finished)
    assert "dev F1 100.00" in done.stdout and "whole addresses were not compared" in done.stdout


def test_the_command_holds_calls_out_and_compares_the_taggers_on_them(
    command, finished, tmp_path, monkeypatch
):
    monkeypatch.setattr(trial, "_OURS", 3)
    (exported := tmp_path / "exported").mkdir()
    shutil.copy(finished / "tagger.onnx", exported)
    calls = (
        f"C: 在{{city:杭州市}}{{road:文三路}}{{roadno:{n}号}}\n= 杭州市文三路{n}号\n"
        for n in range(50)
    )
    (marked := tmp_path / "marked.txt").write_text("".join(calls), "utf-8")
    gently = ["--crf-epochs", 1, "--learning-rate", 1e-7, "--marked-share", 0]
    files = ["--train", marked, "--out", tmp_path / "run"]
    done = command("train", "tagger", "--from", exported, *files, *gently)
    assert "whole address, of 10 calls" in done.stdout and "keep the old one" in done.stdout
    assert json.loads((tmp_path / "run/settings.json").read_text())["psl_epochs"] == 0


def test_the_command_fills_marked_calls_with_chat_and_with_names_that_are_not_held_out(
    command, files, address_corpus, tmp_path, monkeypatch
):
    given = []
    monkeypatch.setattr(training, "train", lambda corpora, *_: given.append(corpora) or {})
    (chat := tmp_path / "chat.txt").write_text("能开专票吗\n", "gbk")
    write_dialogues(dev := tmp_path / "dev.tsv", [[tagged("喂")]])
    write_dialogues(held := tmp_path / "held.tsv", [[tagged("在文三路")]])
    more = ["--addresses", address_corpus, "--chat", chat, "--hold-out", held]
    command("train", "tagger", *files, "--dev", dev, *more)
    _, addresses, sentences = given[0].material
    assert sentences == ["能开专票吗"] and {each.text[6:10] for each in addresses} == {"解放东路"}


def test_what_cannot_be_trained_on_is_refused(
    command, files, address_corpus, small_ernie, small_bert, tmp_path
):
    (other := tmp_path / "other").mkdir()
    (other / "config.json").write_text('{"model_type": "llama"}')
    paddle.save({"network": {}}, str(other / "tagger.weights"))
    write_dialogues(unlabelled := tmp_path / "unlabelled.jsonl", [[Utterance("在杭州市")]])
    small = ["--encoder", small_ernie, "--marked-share", 0.001]
    for options, message in [
        (["--train", address_corpus], "addresses.txt, line 1: expected characters"),
        (["--encoder", tmp_path / "absent"], "is neither a folder"),
        (["--encoder", tmp_path], "holds no model"),
        (["--encoder", other], "its model_type is llama"),
        (["--start-from", tmp_path], "holds no finished run of the tagger"),
        (["--encoder", small_bert], "fewer than the 320 tokens"),
        (["--start-from", other], "another release; train without --start-from"),
        (["--dev", unlabelled], "the dev set has no turn with well-formed labels"),
        (["--marked-share", 0], "no training turn has marks"),
        (["--psl-epochs", 0, "--crf-epochs", 0], "nothing to train"),
    ]:
        done = command("train", "tagger", *files, *small, *options)
        assert done.exit_code == 1 and message in done.stderr
