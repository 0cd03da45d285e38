"""What replay stores, what erase removes, and what the commands leave on disk."""

import csv
import os
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import date, timedelta

import pytest

from menpai.configuration import configuration
from tests.db.make_release_fixture import RELEASES
from tests.menpai_cli.commands import EXAMPLES, json_lines, objects, run, save
from tests.running import ADDRESS, MENPAI, replay, rows

pytestmark = pytest.mark.usefixtures("db_url")

LONG_AGO = date.today() - timedelta(days=270)
HEADER = "日期,通话ID,坐席工号,主叫号码,角色,内容\n"


def dated(day, call_id, *turns, number="13800000001"):
    return "".join(f"{day},{call_id},8001,{number},{turn}\n" for turn in turns)


def call(call_id, *texts, **more):
    turns = [{"speaker": "caller", "text": text} for text in texts]
    return json_lines({"call_id": call_id, "turns": turns, **more})


def ids(db_url):
    return sorted(call_id for (call_id,) in rows(db_url, "SELECT id FROM calls"))


def test_a_call_keeps_its_own_time_and_columns(tmp_path, db_url):
    said = "坐席,您好", f"客户,{ADDRESS}"
    run("replay", "-", stdin=HEADER + dated(LONG_AGO, "old", *said) + dated("", "new", *said))
    run("export", "--since", LONG_AGO, "--until", LONG_AGO, "--out", tmp_path / "a.csv")
    (row,) = csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())
    assert (row["通话ID"], row["记录时间"]) == ("old", f"{LONG_AGO} 00:00:00")
    assert (row["坐席工号"], row["主叫号码"]) == ("8001", "13800000001")
    assert run("erase", "--older-than", "180d").stdout == "calls erased: 1\n"
    assert ids(db_url) == ["new"]


def test_replaying_again_dates_a_call_that_had_no_time(db_url):
    run("replay", "-", stdin=call("c", ADDRESS))
    run("replay", "-", stdin=call("c", ADDRESS, began_at="2026-03-01T10:00Z", meta={"a": "b"}))
    (result,) = objects(run("export", "--json"))
    assert (result["created_at"], result["meta"]) == ("2026-03-01T10:00:00Z", {"a": "b"})


def test_an_old_call_that_an_agent_has_just_worked_on_is_not_old(service, db_url):
    run("replay", "-", stdin=call("c", ADDRESS, began_at=f"{LONG_AGO} 10:00"))
    service.confirm("c", "1")
    assert run("erase", "--older-than", "180d").stdout == "calls erased: 0\n"


@pytest.mark.parametrize("days", [("2026-03-01", "2026-03-02"), ("", "")])
def test_a_greeting_is_not_the_beginning_of_a_later_call(db_url, days):
    greeting = "坐席,您好", "客户,喂"
    run("replay", "-", stdin=HEADER + dated(days[0], 7, *greeting))
    run("replay", "-", stdin=HEADER + dated(days[1], 7, *greeting, f"客户,{ADDRESS}"))
    assert [result["formatted"] for result in objects(run("export", "--json"))] == [None, ADDRESS]


def test_the_same_words_on_three_days_are_three_calls(db_url):
    days = "".join(dated(f"2026-03-0{day}", 7, "坐席,您好", "客户,长沙") for day in "123")
    for _ in range(2):
        assert run("replay", "-", stdin=HEADER + days).exit_code == 0
        assert len(ids(db_url)) == 3


def test_erasing_a_call_erases_its_twin(service, db_url):
    service.hear("c", "1", "长沙市", "caller")
    run("replay", "-", stdin=call("c", ADDRESS) + call("C", "杭州") + call("C", "宁波"))
    assert run("erase", "c").stdout == "calls erased: 2\n"
    assert [call_id[:2] for call_id in ids(db_url)] == ["C", "C~"]


def test_erasing_by_telephone_number(db_url):
    calls = [
        call("said", "电话是幺三八零零零零零零零幺"),
        call("meta", "长沙", meta={"主叫号码": "+86 138 0000 0001"}),
        call("0301_13800000001", "长沙"),
        call("kept", "电话13800000002"),
    ]
    run("replay", "-", stdin="".join(calls))
    assert "use --phone" in run("erase", "13800000001").stderr
    assert "not a whole telephone number" in run("erase", "--phone", "138").stderr
    assert run("erase", "--phone", "138-0000-0001").stdout == "calls erased: 3\n"
    assert run("erase", "--phone", "13800000001").exit_code == 1
    assert ids(db_url) == ["kept"]


@pytest.mark.parametrize(
    ("options", "answer", "left"),
    [([], "", ["c"]), ([], "n\n", ["c"]), ([], "y\n", []), (["--yes"], "", [])],
)
def test_an_age_under_a_day_needs_a_yes(db_url, options, answer, left):
    run("replay", "-", stdin=call("c", "长沙", began_at=f"{LONG_AGO} 10:00"))
    done = run("erase", "--older-than", "6m", *options, stdin=answer)
    assert (ids(db_url), done.exit_code) == (left, len(left))
    assert options or ("6 minutes" in done.stderr and "Erase 1 calls" in done.stderr)


@pytest.mark.parametrize("verb", [["export"], ["erase", "--older-than", "180d"]])
def test_what_is_not_our_database_is_an_error_and_stays_as_it_is(tmp_path, verb):
    with closing(sqlite3.connect(tmp_path / "other.db")) as other:
        other.execute("CREATE TABLE calls (id)")
    (tmp_path / "empty.db").touch()
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for name, cause in {"typo": "no database at", "other": "another", "empty": "empty,"}.items():
        done = run(*verb, "--db", f"sqlite:///{tmp_path / name}.db")
        assert done.exit_code == 1 and cause in done.stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("writable", [True, False])
def test_an_old_backup_is_exported_and_not_written(tmp_path, monkeypatch, writable):
    stored = (RELEASES / "0.1.0.sqlite").read_bytes()
    backup = save(tmp_path / "backups" / "a #1.db", stored)
    backup.chmod(0o644 if writable else 0o444)
    # Permissions do not bind root.
    monkeypatch.setattr(os, "access", lambda _, mode: writable or mode != os.W_OK)
    done = run("export", "--db", f"sqlite:///{backup}", "--json", "--out", tmp_path / "a.csv")
    assert done.exit_code == 0 and len(objects(done)) == 12
    for result in objects(done):
        assert result["doubts"] or result["verdict"] != "confirm"
        assert bool(result["missing"]) == (result["verdict"] == "incomplete")
    assert list(backup.parent.iterdir()) == [backup] and backup.read_bytes() == stored


def test_new_files_are_their_owners_alone(tmp_path, service):
    run("replay", EXAMPLES / "calls.jsonl", "--report", tmp_path / "page.html")
    for name in "a.csv", "a.xlsx", "a.jsonl":
        run("export", "--out", tmp_path / name)
    modes = {path.name: path.stat().st_mode & 0o777 for path in tmp_path.iterdir()}
    assert "calls.db-wal" in modes and set(modes.values()) == {0o600}


def test_sigterm_leaves_no_draft(tmp_path):
    program = (
        "import pathlib, sys, time; from menpai.io.files import writing\n"
        "with writing(pathlib.Path('a.csv')) as draft:\n"
        "    draft.write_text('x'); print(flush=True); time.sleep(60)"
    )
    with subprocess.Popen(
        [sys.executable, "-c", program], cwd=tmp_path, stdout=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        assert list(tmp_path.iterdir())
        process.terminate()
    assert process.returncode == 128 + signal.SIGTERM and not list(tmp_path.iterdir())


def test_a_cancelled_call_is_not_ready_to_deliver(tmp_path, service):
    replay(service, "kept", [("caller", ADDRESS)])
    page = tmp_path / "page.html"
    # The yes is for the bot's question, which it asks unless the cancellation was plain.
    done = run("replay", "-", "--report", page, stdin=call("gone", ADDRESS, "算了，不要了", "对的"))
    assert done.stdout == f"gone\taccept\t{ADDRESS}\t已取消\n"
    assert 'id="cancelled"' in page.read_text() and 'id="accept"' not in page.read_text()
    for options, expected in ([], ["kept"]), (["--status", "cancelled"], ["gone"]):
        found = objects(run("export", "--json", "--verdict", "accept", *options))
        assert [result["call_id"] for result in found] == expected


def test_what_an_agent_confirmed_stands(service, db_url):
    run("replay", "-", stdin=call("c", ADDRESS))
    service.confirm("c", "1")
    done = run("replay", "-", "--json", stdin=call("c", ADDRESS, "不对，是1503"))
    assert objects(done) == [service.result("c")] and "1 later turns" in done.stderr
    assert (objects(done)[0]["formatted"], objects(done)[0]["status"]) == (ADDRESS, "confirmed")
    assert ids(db_url) == ["c"]


def test_new_settings_redo_the_calls_that_nobody_settled(tmp_path, service, monkeypatch):
    calls = "".join(call(name, ADDRESS) for name in ("open", "edited", "confirmed"))
    run("replay", "-", stdin=calls)
    service.edit("edited", "1", "name", "王小明")
    service.confirm("confirmed", "1")
    settings = save(tmp_path / "menpai.yaml", "deliverable: {any_of: [[devzone]]}")
    monkeypatch.setenv("MENPAI_CONFIG", str(settings))
    configuration.cache_clear()
    try:
        results = objects(run("replay", "-", "--json", stdin=calls))
    finally:
        configuration.cache_clear()
    assert [result["verdict"] for result in results] == ["incomplete", "accept", "accept"]
    assert results[0] == service.result("open")


def test_a_mistyped_input_spares_the_last_page(tmp_path):
    page = save(tmp_path / "page.html", "kept")
    assert run("replay", tmp_path / "typo.csv", "--report", page).exit_code == 1
    assert page.read_text() == "kept"


@pytest.mark.skipif(sys.platform != "linux", reason="it needs /dev/full")
@pytest.mark.parametrize("arguments", [["parse", ADDRESS], ["--help"]])
def test_a_full_disk_under_the_output_is_one_line(arguments):
    with open("/dev/full", "w") as full:  # noqa: PTH123
        done = subprocess.run([MENPAI, *arguments], stdout=full, stderr=subprocess.PIPE, text=True)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1 and "No space left" in line
