"""`menpai replay`, from files to the database."""

import json
import os

import pytest

from menpai.io import files
from menpai_db.archive import Job
from tests.menpai_cli.commands import EXAMPLES, TRANSCRIPTS, json_lines, objects, run, save
from tests.running import ADDRESS, replay, rows

CALLS = (EXAMPLES / "calls.jsonl").read_text("utf-8")
GREETING = "坐席：您好，请问送到哪里？\n"

pytestmark = pytest.mark.usefixtures("db_url")


def call(call_id, *texts):
    return {"call_id": call_id, "turns": [{"speaker": "caller", "text": text} for text in texts]}


def stored(db_url):
    return rows(db_url, "SELECT id, version FROM calls ORDER BY id")


def test_replay_prints_in_order_and_stores_once(db_url):
    for _ in range(2):
        done = run("replay", EXAMPLES / "calls.jsonl", "--json")
        assert done.exit_code == 0
        assert done.stderr == "Calls: 3 (1 accept, 0 confirm, 1 incomplete, 1 none)\n"
        assert [r["formatted"] for r in objects(done)] == [
            ADDRESS,
            "广东省东莞市长安镇振安路",
            None,
        ]
    assert stored(db_url) == [("example-1", 1), ("example-2", 1), ("example-3", 1)]
    assert rows(db_url, "SELECT count(*) FROM turns") == [(10,)]


def test_replay_gives_what_the_call_service_gives(service):
    result = objects(run("replay", EXAMPLES / "calls.jsonl", "--json"))[0]
    turns = [(turn["speaker"], turn["text"]) for turn in result["turns"]]
    assert result == service.result("example-1")
    assert result == replay(service, "other", turns) | {"call_id": "example-1"}


def test_our_own_format_keeps_every_turn_as_given():
    texts = [" 长沙 ", "", "岳麓区\n"]
    (result,) = objects(run("replay", "-", "--json", stdin=json_lines(call("c", *texts))))
    assert [turn["text"] for turn in result["turns"]] == texts


def test_every_format_gives_the_address():
    results = objects(run("replay", EXAMPLES / "transcripts", "--json"))
    assert [result["formatted"] for result in results].count(ADDRESS) == len(TRANSCRIPTS)


def test_a_folder_is_read_in_order_without_what_lies_beside_transcripts(tmp_path):
    for name in ("b/2.txt", "a/1.txt", "a/1.wav", ".DS_Store", "~$a.xlsx", "__MACOSX/3.txt"):
        save(tmp_path / "in" / name, f"客户：{name}")
    os.mkfifo(tmp_path / "in" / "pipe")
    (tmp_path / "empty").mkdir()
    done = run("replay", tmp_path / "in", tmp_path / "empty", "--json")
    assert [result["call_id"] for result in objects(done)] == ["1", "2"]
    assert done.exit_code == 1 and "empty: the folder holds no transcripts" in done.stderr


def test_calls_that_share_a_file_name_stay_apart_in_any_order(tmp_path, db_url):
    texts = [GREETING, f"{GREETING}客户：长沙", f"{GREETING}客户：长沙\n客户：岳麓区"]
    paths = [save(tmp_path / str(day) / "001.txt", text) for day, text in enumerate(texts)]
    first = run("replay", *paths, "--json")
    assert [len(result["turns"]) for result in objects(first)] == [1, 2, 3]
    assert first.exit_code == 0 and "a different call is stored as 001, so" in first.stderr
    assert objects(run("replay", *paths[::-1], "--json")) == objects(first)[::-1]
    assert [version for _, version in stored(db_url)] == [1, 1, 1]


def test_calls_that_share_an_id_stay_apart(service, db_url):
    lines = json_lines(call("c", "杭州市"), call("c", "宁波市"))
    first, second = objects(run("replay", "-", "--json", stdin=lines))
    assert first["call_id"] == "c" and second["call_id"].startswith("c~")
    assert service.result("c")["formatted"] == "浙江省杭州市"
    service.erase("c")
    run("replay", "-", stdin=json_lines(call("c", "宁波市")))
    assert stored(db_url) == [(second["call_id"], 1)]


def test_a_longer_transcript_of_a_call_adds_its_turns(db_url):
    short, long = call("c", "长沙市"), call("c", "长沙市", "岳麓区")
    results = objects(run("replay", "-", "--json", stdin=json_lines(short, long, short)))
    assert [len(result["turns"]) for result in results] == [1, 2, 1]
    assert results[1]["formatted"] == "湖南省长沙市岳麓区" and results[2] == results[0]
    assert stored(db_url) == [("c", 2)]


def test_agent_corrects_a_stored_call_and_the_correction_stays(tmp_path, db_url):
    path = save(tmp_path / "c.txt", "A：喂\nB：长沙")

    def speakers(*options):
        done = run("replay", path, "--json", *options)
        return [turn["speaker"] for turn in objects(done)[0]["turns"]], done.stderr

    unknown, remark = speakers()
    assert unknown == [None, None] and "can't tell which of a, b is the agent" in remark
    assert speakers("--agent", "A")[0] == speakers()[0] == ["agent", "caller"]
    assert stored(db_url) == [("c", 2)]


def test_a_call_that_an_agent_has_edited_is_never_redone(tmp_path, service, db_url):
    path = save(tmp_path / "c.txt", "A：喂\nB：长沙")
    run("replay", path)
    service.edit("c", "e1", "road", "枫林三路")
    (result,) = objects(run("replay", path, "--agent", "A", "--json"))
    assert result == service.result("c") and result["address"]["road"] == "枫林三路"
    assert stored(db_url) == [("c", 2)]


def test_an_interrupted_run_resumes(monkeypatch, db_url):
    ran, real = [], Job.run

    def stop_at_the_second(job):
        ran.append(job.record.call_id)
        if len(ran) == 2:
            raise KeyboardInterrupt
        return real(job)

    monkeypatch.setattr(Job, "run", stop_at_the_second)
    stopped = run("replay", EXAMPLES / "calls.jsonl")
    assert stopped.exit_code == 130 and "goes on from here" in stopped.stderr
    assert stored(db_url) == [("example-1", 1)]
    assert len(objects(run("replay", EXAMPLES / "calls.jsonl", "--json"))) == 3
    assert ran == ["example-1", "example-2", "example-2", "example-3"]


def test_a_call_that_trips_the_engine_leaves_the_others(monkeypatch):
    real = Job.run
    monkeypatch.setattr(Job, "run", lambda j: 1 / 0 if j.record.call_id[-1] == "1" else real(j))
    done = run("replay", EXAMPLES / "calls.jsonl", "--json")
    assert done.exit_code == 1 and "line 1: menpai failed on this call" in done.stderr
    assert len(objects(done)) == 2


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"call_id": "x", "turns": [', "one whole JSON object"),
        ('{"extra": ' + "[" * 100_000, "limit for nesting"),
        ('{"call_id": "x"}', "no `turns`"),
        ('{"call_id": " ", "turns": []}', "id is empty"),
        ('{"call_id": "x", "turns": [{"text": "\\u0000"}]}', "turn 1 holds U+0000"),
        ('{"call_id": "x", "turns": [{"text": "\\ud800"}]}', "surrogate"),
        (json.dumps(call("x", "", "路" * 2001)), "turn 2 has 2001 characters"),
        (json.dumps(call("x", *[""] * 2001)), "limit is 2000"),
    ],
    ids=range(8),
)
def test_a_bad_line_is_named_and_the_other_calls_are_done(tmp_path, db_url, line, cause):
    first, rest = CALLS.split("\n", 1)
    done = run("replay", save(tmp_path / "in.jsonl", f"{first}\n{line}\n{rest}"), "--json")
    assert done.exit_code == 1 and done.stderr.endswith("; 1 could not be read\n")
    assert "in.jsonl, line 2: " in done.stderr and cause in done.stderr
    assert len(objects(done)) == len(stored(db_url)) == 3


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        (b"\n", "empty"),
        (b"\x89PNG\r\n\xff\xff\x00", "not text"),
        (b"PK\x03\x04", "damaged"),
        ((CALLS + '{"call_id": "长').encode()[:-1], "cut off in a character"),
        (b" " * 1_000_001, "limit for a file"),
    ],
    ids=range(6),
)
def test_a_bad_file_is_named_and_the_other_files_are_done(tmp_path, monkeypatch, content, cause):
    monkeypatch.setattr(files, "LARGEST_FILE_MB", 1)
    if content:
        save(tmp_path / "bad", content)
    done = run("replay", tmp_path / "bad", EXAMPLES / "calls.jsonl", "--json")
    assert done.exit_code == 1
    assert f"{tmp_path / 'bad'}: " in done.stderr and cause in done.stderr
    assert len(objects(done)) == 3


@pytest.mark.parametrize(
    "options",
    [
        ["--report", "calls.csv"],
        ["--column", "内容"],
        ["--speed", "2"],
        ["--to", "http://127.0.0.1:1", "--workers", "2"],
        ["--workers", "2", "--scheduler", "tcp://127.0.0.1:1"],
    ],
)
def test_options_that_make_no_sense_are_refused(options):
    done = run("replay", EXAMPLES / "calls.jsonl", *options)
    assert (done.exit_code, done.stdout) == (2, "")


def test_text_cannot_steer_the_terminal():
    line = json_lines(call("a\x1b]0;x\x07\nb"))
    assert run("replay", "-", stdin=line).stdout == "a ]0;x  b\tnone\t-\n"


def test_a_call_with_no_words_is_pointed_out(tmp_path, db_url):
    done = run("replay", save(tmp_path / "calls.csv", "通话ID,角色,内容\nc1,坐席,\nc1,客户,\n"))
    assert done.stdout == "c1\tnone\t-\n"
    assert "line 2: the call has no words" in done.stderr
