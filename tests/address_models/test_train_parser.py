import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
import torch

from address_models.corpora import read_addresses, write_addresses
from address_models.labels import Example, Span
from address_models.parser import train as training
from address_models.parser.runner import Parser
from address_models.parser.teachers import teach
from address_models.settings import ParserSettings, TeacherSettings
from address_models.tagger.context import Said
from address_models.training import LEAST_F1, RunError
from menpai import models
from tests.running import menpai

SETTINGS = ParserSettings(epochs=30, hidden_size=64, batch_size=2, learning_rate=0.01)
ENOUGH = ["--epochs", 50]
RAW = ["杭州市南山区文三路9号", "杭州市西湖区解放东路77号"]


@pytest.fixture(scope="module")
def corpora(address_corpus):
    examples = read_addresses(address_corpus)
    return training.Corpora(examples, examples, {"city name": ["杭州市"]})


@pytest.fixture(scope="module")
def finished(corpora, tmp_path_factory):
    folder = tmp_path_factory.mktemp("parser")
    assert training.train(corpora, folder, SETTINGS) == 100
    return folder


@pytest.fixture
def files(address_corpus, tmp_path):
    """The options that name a corpus and a dev set that is not in it."""
    spans = Span(0, 3, "city"), Span(3, 6, "district"), Span(6, 9, "road"), Span(9, 11, "roadno")
    dev = [Example("杭州市江北区文三路5号", spans), poi("宁波天一广场")]
    write_addresses(tmp_path / "dev.txt", dev)
    return ["--train", address_corpus, "--dev", tmp_path / "dev.txt", "--out", tmp_path / "run"]


def poi(text):
    return Example(text, (Span(0, len(text), "poi"),))


def test_the_exported_parser_has_learnt(corpora, finished):
    parser = Parser(finished / "parser.onnx")
    assert all(parser.parse(each.text) == [*each.spans] for each in corpora.labelled)
    assert parser.precision("road") == 1


@pytest.mark.parametrize("seed", range(1, 7))
def test_a_short_run_of_a_narrow_network_does_not_stall(corpora, tmp_path, seed):
    settings = replace(SETTINGS, hidden_size=32, seed=seed)
    assert training.train(corpora, tmp_path, settings) > LEAST_F1


def test_a_parser_that_has_not_learnt_is_not_exported(command, files, tmp_path):
    write_addresses(tmp_path / "dev.txt", [poi("宁波天一广场")])
    done = command("train", "parser", *files, "--epochs", 1, "--learning-rate", 0)
    assert done.exit_code == 1 and "the parser has not learnt: its dev F1 is 0.00" in done.stderr
    assert not list((tmp_path / "run").glob("parser.*"))


def test_one_setting_puts_it_in_place_of_ours_and_leaves_the_tagger(finished, own_models):
    own_models(finished)
    chunks = json.loads(menpai("parse", "翠竹苑3栋2单元1201室", "--json").stdout)["chunks"]
    assert {chunk["label"] for chunk in chunks}.isdisjoint({"poi", "houseno", "cellno"})
    frame = models.tagger().read(Said("我在长沙市", "caller"))
    assert "city" in [found.label for found in frame.entities]


def test_a_resumed_run_ends_as_an_unbroken_one(
    corpora, finished, tmp_path, stop_after_a_checkpoint, capsys
):
    stop_after_a_checkpoint()
    with pytest.raises(KeyboardInterrupt):
        training.train(corpora, tmp_path, SETTINGS)
    with pytest.raises(RunError, match=r"other settings \(epochs\)"):
        training.train(corpora, tmp_path, replace(SETTINGS, epochs=3))
    with pytest.raises(RunError, match=r"other settings \(data\)"):
        training.train(corpora._replace(unlabelled=RAW), tmp_path, SETTINGS)
    training.train(corpora, tmp_path, SETTINGS)
    assert capsys.readouterr().err.count("epoch 1:") == 1
    saved = [torch.load(folder / "checkpoint")["average"] for folder in (finished, tmp_path)]
    torch.testing.assert_close(*saved)


@pytest.mark.parametrize("victim", ["checkpoint", "parser.weights", "parser.onnx"])
def test_a_run_stopped_while_it_writes_leaves_the_good_file(
    corpora, finished, tmp_path, monkeypatch, stop_after_a_checkpoint, victim
):
    def train():
        training.train(corpora, tmp_path, replace(SETTINGS, epochs=2, learning_rate=1e-5), finished)

    def cut_short(write, path_at):
        def written(*arguments):
            if (path := arguments[path_at]).name.startswith(victim):
                path.write_text("half")
                raise KeyboardInterrupt
            return write(*arguments)

        return written

    for name in ("parser.weights", "parser.onnx"):
        shutil.copy(finished / name, tmp_path)
    stop_after_a_checkpoint()
    with pytest.raises(KeyboardInterrupt):
        train()
    before, names = (tmp_path / victim).read_bytes(), sorted(tmp_path.iterdir())
    monkeypatch.setattr(torch, "save", cut_short(torch.save, 1))
    monkeypatch.setattr(Path, "write_bytes", cut_short(Path.write_bytes, 0))
    with pytest.raises(KeyboardInterrupt):
        train()
    assert (tmp_path / victim).read_bytes() == before and sorted(tmp_path.iterdir()) == names


def test_the_command_goes_on_from_a_finished_run(command, files, finished, corpora, tmp_path):
    gently = ["--epochs", 1, "--learning-rate", 1e-5, "--sp", -1]
    done = command("train", "parser", *files, *gently, "--start-from", finished)
    assert done.exit_code == 0 and "parser.onnx: dev F1" in done.stdout
    example = corpora.labelled[0]
    assert Parser(tmp_path / "run/parser.onnx").parse(example.text) == [*example.spans]
    assert json.loads((tmp_path / "run/settings.json").read_text())["sp"] == -1


def test_the_command_says_how_to_resume(command, files, stop_after_a_checkpoint, tmp_path):
    stop_after_a_checkpoint()
    done = command("train", "parser", *files, *ENOUGH)
    assert done.exit_code == 1 and "the same command goes on" in done.stderr
    assert not (tmp_path / "run/parser.onnx").exists()
    done = command("train", "parser", *files, *ENOUGH)
    assert done.exit_code == 0 and "epoch 2:" in done.stderr and "epoch 1:" not in done.stderr


def test_nothing_held_out_reaches_training(command, files, corpora, tmp_path, monkeypatch):
    given = []
    monkeypatch.setattr(training, "train", lambda corpora, *_: given.append(corpora) or 0)
    write_addresses(tmp_path / "test.txt", corpora.labelled[:1])
    write_addresses(tmp_path / "taught.txt", [poi("宁波市天一广场3号"), poi("长沙桂语山居")])
    (tmp_path / "raw.txt").write_text("杭州西湖文三路00号\n拉萨八廓街\n", "utf-8")
    more = [f"--{kind}={tmp_path / kind}.txt" for kind in ("taught", "raw")]
    done = command("train", "parser", *files, *more, "--hold-out", tmp_path / "test.txt")
    assert "left out 3 addresses" in done.stderr
    assert given[0].labelled == corpora.labelled[1:]
    assert (given[0].taught, given[0].unlabelled) == ([poi("长沙桂语山居")], ["拉萨八廓街"])


def test_the_teachers_label_raw_addresses(corpora, small_bert, tmp_path):
    settings = TeacherSettings(small_bert, bert_epochs=30, lstms=1, lstm_epochs=30)
    assert teach(corpora.labelled, RAW, corpora.dev, corpora.names, tmp_path, settings) == 100
    taught = read_addresses(tmp_path / "taught.txt")
    assert sorted(each.text for each in taught) == sorted(RAW)
    labels = ["city", "district", "road", "roadno"]
    assert all([span.label for span in each.spans] == labels for each in taught)


def test_the_commands_go_from_raw_addresses_to_a_parser(command, files, small_bert, tmp_path):
    (raw := tmp_path / "raw.txt").write_text(
        "\n".join([*RAW, "拉萨八廓街", "宁波天一广场"]), "utf-8"
    )
    small = ["--bert", small_bert, "--lstms", 1, "--bert-epochs", 1, "--lstm-epochs", 1]
    done = command("train", "teachers", *files, *small, "--raw", raw)
    assert done.exit_code == 0 and "taught.txt: 3 addresses" in done.stdout
    done = command("train", "parser", *files, *ENOUGH, "--taught", tmp_path / "run/taught.txt")
    assert done.exit_code == 0
    assert "廓" in torch.load(tmp_path / "run/parser.weights")["features"]["forms"]


def test_what_cannot_be_trained_on_is_refused(command, files, dialogue_corpus, tmp_path):
    (held := tmp_path / "held.txt").write_text("宁波天一广场", "utf-8")
    (raw := tmp_path / "raw.txt").write_text("\n".join(RAW), "utf-8")
    for verb, options, message in [
        ("parser", ["--train", dialogue_corpus], "dialogues.tsv, line 1: unknown tag"),
        ("parser", ["--train", tmp_path / "absent"], "absent: No such file"),
        ("parser", ["--hold-out", files[1]], "every training address is"),
        ("parser", ["--raw", files[1]], "addresses.txt, line 1: this is a labelled corpus"),
        ("parser", ["--start-from", tmp_path], "holds no finished run of the parser"),
        ("teachers", ["--raw", held], "every raw address is"),
        ("teachers", ["--raw", raw, "--bert", tmp_path], "could not load the BERT"),
    ]:
        done = command("train", verb, *files, *options)
        assert done.exit_code == 1 and message in done.stderr
