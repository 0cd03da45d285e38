"""`menpai parse` and `menpai replay` on clean, re-saved and broken files."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from menpai_cli import files
from menpai_cli.main import app
from tests.running import ADDRESS, rows

EXAMPLES = Path(__file__).parents[2] / "examples"
CALLS = (EXAMPLES / "calls.jsonl").read_text("utf-8")

pytestmark = pytest.mark.usefixtures("db_url")


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def objects(done):
    return [json.loads(line) for line in done.stdout.split("\n") if line]


def test_parse_prints_one_result_and_stores_nothing(tmp_path):
    assert run("parse", ADDRESS).stdout == f"accept\t{ADDRESS}\n"
    (result,) = objects(run("parse", ADDRESS, "--json"))
    assert result["formatted"] == ADDRESS and result["chunks"][0]["text"] == "湖南省"
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("arguments", [[], ["杭州", "--file", "x"]])
def test_parse_wants_one_input(arguments):
    done = run("parse", *arguments)
    assert done.exit_code == 2 and "either an address or --file" in done.stderr


def test_parse_keeps_a_bad_lines_place(tmp_path):
    path = tmp_path / "in.jsonl"
    path.write_text('{"text": "杭州"}\n\n{"address": "宁波"}\n{"text": "温\u2028州"}\n', "utf-8")
    done = run("parse", "--file", path, "--json")
    first, bad, last = objects(done)
    assert done.exit_code == 1
    assert first["formatted"] == "浙江省杭州市" and last["chunks"]
    assert bad == {"error": f"{path}, line 3: Object missing required field `text`"}
    assert bad["error"] in done.stderr


def test_replay_prints_in_order_and_stores_once(db_url):
    for _ in range(2):
        done = run("replay", EXAMPLES / "calls.jsonl", "--json")
        assert (done.exit_code, done.stderr) == (0, "")
        assert [r["formatted"] for r in objects(done)] == [
            ADDRESS,
            "广东省东莞市长安镇振安路",
            None,
        ]
    verdicts = rows(db_url, "SELECT verdict FROM calls ORDER BY id")
    assert verdicts == [("accept",), ("incomplete",), ("none",)]
    assert rows(db_url, "SELECT count(*) FROM turns") == [(10,)]


@pytest.mark.parametrize(
    ("encoding", "line_end"),
    [("utf-8-sig", "\r\n"), ("gbk", "\r\n\r\n"), ("utf-16", "\r\n"), ("utf-8", " \r")],
)
def test_a_file_saved_another_way_gives_the_same_results(tmp_path, encoding, line_end):
    (tmp_path / "saved").write_bytes(CALLS.replace("\n", line_end).encode(encoding))
    saved = run("replay", tmp_path / "saved", "--json", "--db", f"sqlite:///{tmp_path}/other.db")
    assert saved.stdout == run("replay", EXAMPLES / "calls.jsonl", "--json").stdout != ""


def test_a_speaker_may_be_typed_loosely(tmp_path):
    (tmp_path / "typed").write_text(CALLS.replace('"caller"', '" Ｃaller "'), "utf-8")
    typed = run("replay", tmp_path / "typed", "--json", "--db", f"sqlite:///{tmp_path}/other.db")
    assert typed.stdout == run("replay", EXAMPLES / "calls.jsonl", "--json").stdout != ""


def test_a_file_that_is_cut_off_in_a_character_loses_only_that_line(tmp_path):
    (tmp_path / "cut").write_bytes((CALLS + '{"call_id": "长').encode()[:-1])
    done = run("replay", tmp_path / "cut", "--json")
    assert "line 4: the line is cut off" in done.stderr
    assert objects(done)[0]["formatted"] == ADDRESS and len(objects(done)) == 3


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"call_id": "x", "turns": [', "one whole JSON object"),
        ('{"extra": ' + "[" * 100_000, "one whole JSON object"),
        ('{"turns": []}', "`call_id`"),
        ('{"call_id": " ", "turns": []}', "id is empty"),
        ('{"call_id": "x", "turns": [{"text": null}]}', "$.turns[0].text"),
        ('{"call_id": "x", "turns": [{"speaker": "boss", "text": ""}]}', "turn 1: the speaker"),
        (json.dumps({"call_id": "x", "turns": [{"text": ""}] * 2001}), "limit is 2000"),
        ('{"call_id": "example-1", "turns": [{"text": "杭州"}]}', "different call"),
    ],
    ids=range(8),
)
def test_a_bad_line_is_named_and_the_other_calls_are_done(tmp_path, db_url, line, cause):
    first, rest = CALLS.split("\n", 1)
    (tmp_path / "in.jsonl").write_text(f"{first}\n{line}\n{rest}", "utf-8")
    done = run("replay", tmp_path / "in.jsonl", "--json")
    assert done.exit_code == 1
    assert "in.jsonl, line 2: " in done.stderr and cause in done.stderr
    assert len(objects(done)) == len(rows(db_url, "SELECT id FROM calls")) == 3


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        (b"\n", "empty"),
        (b"\x89PNG\r\n\xff\xff\x00", "not text"),
        (b" " * 1_000_001, "limit for a file"),
    ],
    ids=range(4),
)
def test_a_bad_file_is_named_and_the_other_files_are_done(tmp_path, monkeypatch, content, cause):
    monkeypatch.setattr(files, "LARGEST_FILE_MB", 1)
    if content:
        (tmp_path / "bad").write_bytes(content)
    done = run("replay", tmp_path / "bad", EXAMPLES / "calls.jsonl", "--json")
    assert done.exit_code == 1
    assert f"{tmp_path / 'bad'}: " in done.stderr and cause in done.stderr
    assert len(objects(done)) == 3


def test_text_cannot_steer_the_terminal(tmp_path):
    (tmp_path / "in").write_text(json.dumps({"call_id": "a\x1b]0;x\x07\nb", "turns": []}))
    assert run("replay", tmp_path / "in").stdout == "a ]0;x  b\tnone\t-\n"
