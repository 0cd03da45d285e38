"""`menpai generate`."""

import json
import subprocess

import pytest
from typer.testing import CliRunner

from address_models.corpora import read_dialogues, write_dialogues
from address_models.generation.dialogues import Generator
from address_models.lexicon import NAME_KINDS
from menpai import models
from menpai_cli.main import app
from menpai_cli.training_files import read_raw_addresses
from menpai_cli.training_places import division_names, training_places
from tests.address_models.turns import tagged
from tests.running import MENPAI

RAW = "湖南省长沙市岳麓区枫林三路208号"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [
        {"text": f"杭州市{name}", "chunks": [[0, 3, "city"], [3, 6, "poi"]]}
        for name in ("魑魅苑", "饕餮阁")
    ]
    (tmp_path / "own.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return tmp_path


def run(*options):
    return CliRunner().invoke(app, ["generate", *map(str, options)], catch_exceptions=False)


def turns(folder, *options, count=200):
    done = run("--out", "out.tsv", "--count", count, "--noise", 0, *options)
    assert done.exit_code == 0, done.stderr
    dialogues = read_dialogues(folder / "out.tsv")
    assert f"{count} dialogues of {sum(map(len, dialogues))} turns" in done.stdout
    return [turn for dialogue in dialogues for turn in dialogue]


def said(made, label):
    return {each.text[a:b] for each in made for a, b, own in each.spans if own == label}


def test_one_seed_gives_one_output_whatever_the_hash_seed(folder, monkeypatch):
    options = ["--addresses", "own.jsonl", "--count", "100", "--out"]
    outputs = []
    for hash_seed in "12":
        monkeypatch.setenv("PYTHONHASHSEED", hash_seed)
        subprocess.run([MENPAI, "generate", *options, "a.tsv"], check=True, capture_output=True)
        outputs.append((folder / "a.tsv").read_bytes())
    run(*options, "a.jsonl")
    run(*options, "b.tsv", "--seed", 2)
    assert outputs[0] == outputs[1] != (folder / "b.tsv").read_bytes()
    entities = [[tagged(t.text, *t.spans) for t in d] for d in read_dialogues(folder / "a.jsonl")]
    assert entities == read_dialogues(folder / "a.tsv")


def test_json_lines_also_hold_marks_signs_acts_and_speakers(folder):
    run("--addresses", "own.jsonl", "--out", "out.jsonl")
    made = [turn for dialogue in read_dialogues(folder / "out.jsonl") for turn in dialogue]
    signs = {mark.sign for turn in made for mark in turn.marks or ()}
    assert signs == {"stated", "denied", "continued"} and ("no",) in {turn.acts for turn in made}
    assert {turn.speaker for turn in made} == {"agent", "caller", None}
    assert all(turn.speaker or turn.voices for turn in made)


def test_a_users_own_files_are_all_used_and_addresses_move_all_over_china(folder):
    (folder / "own.yaml").write_text('- ["燃气表在哪", "表在{next}"]\n' * 30, "gbk")
    (folder / "names.txt").write_text("桂语山居\n", "utf-16")
    (folder / "chat.txt").write_text("能开专票吗\n", "utf-8")
    files = ["--templates", "own.yaml", "--names", "names.txt", "--chat", "chat.txt"]
    made = turns(folder, "--addresses", "own.jsonl", *files)
    assert {"魑魅苑", "饕餮阁", "桂语山居"} <= said(made, "poi") and len(said(made, "city")) > 40
    assert {tagged("燃气表在哪"), tagged("能开专票吗")} <= set(made)
    assert any(turn.text[:2] == "表在" and turn.spans[0].start == 2 for turn in made)


def test_templates_are_extracted_from_labelled_dialogues(folder):
    answer = tagged("俺们属于宁波管", (4, 6, "city"))
    write_dialogues(folder / "calls.tsv", [[tagged(f"归哪{'啊' * n}"), answer] for n in range(9)])
    made = turns(folder, "--addresses", "own.jsonl", "--templates-from", "calls.tsv")
    assert tagged("俺们属于杭州市管", (4, 7, "city")) in made


def test_raw_addresses_are_labelled_by_the_parser(folder):
    (folder / "raw.txt").write_text(RAW, "utf-8")
    made = turns(folder, "--raw", "raw.txt", count=50)
    chunks = models.parser().parse(RAW)
    assert len(chunks) == 5 and all(RAW[a:b] in said(made, label) for a, b, label in chunks)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", f"\n {RAW[:6]} {RAW[6:]}\r\n"),
        ("a.csv", f"姓名,地址\n张三,{RAW}\n"),
        ("a.jsonl", json.dumps({"text": RAW})),
    ],
    ids=["text", "table", "json"],
)
def test_raw_addresses_come_in_any_list_that_parse_reads(folder, name, content):
    (folder / name).write_text(content, "gbk")
    assert read_raw_addresses(folder / name) == [RAW]


def test_an_address_that_a_held_out_dialogue_tells_is_not_used(folder):
    write_dialogues(folder / "dev.tsv", [[tagged("在魑魅苑")]])
    made = turns(folder, "--addresses", "own.jsonl", "--hold-out", "dev.tsv", count=50)
    assert "饕餮阁" in said(made, "poi") and not any("魑魅" in turn.text for turn in made)


def test_a_stopped_run_leaves_the_old_file(folder, monkeypatch):
    def stop(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Generator, "dialogue", stop)
    (folder / "out.tsv").write_text("old")
    done = run("--addresses", "own.jsonl", "--out", "out.tsv")
    assert done.exit_code == 1 and "out.tsv is as it was" in done.stderr
    assert [path.read_text() for path in folder.glob("out*")] == ["old"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "give --addresses, --raw or both"),
        (["--addresses", "long.txt"], "long.txt, line 1: expected a token"),
        (["--raw", "long.txt"], "long.txt, line 2: the address has 201 characters"),
        (["--raw", "absent.txt"], "absent.txt: No such file"),
        (["--raw", "own.jsonl", "--templates", "long.txt"], "long.txt, line 1: each template"),
        (["--raw", "own.jsonl", "--out", "own.jsonl"], "would replace one of the files"),
        (["--raw", "own.jsonl", "--out", "absent/out.tsv"], "a folder that exists"),
        (["--raw", "own.jsonl", "--llm-model", "small"], "go together"),
        (["--raw", "own.jsonl", "--llm-model", "small", "--llm-url", "v1"], "http://"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(folder, options, message):
    (folder / "long.txt").write_text(f"{RAW}\n{'路' * 201}\n", "utf-8")
    done = run("--out", "out.tsv", *options)
    assert done.exit_code and message in done.stderr and not list(folder.glob("out*"))


def test_training_draws_on_the_whole_gazetteer():
    places = training_places()
    assert len(places) > 35_000
    assert any("郫县" in place.get("district", ()) for place in places)
    assert any("东莞市" in place.get("city", ()) for place in places if "district" not in place)
    names = division_names()
    assert set(names) == set(NAME_KINDS) and "拉萨" in names["city stem"]
