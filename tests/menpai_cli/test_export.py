import csv
import json
import time
from datetime import datetime, timezone

import pytest
from python_calamine import CalamineWorkbook
from sqlalchemy import create_engine

from menpai_db.tables import calls
from tests.menpai_cli.commands import objects, run
from tests.running import ADDRESS, replay

# In Beijing: 23:30 on 1 March, and 00:30 on 2 and 3 March.
BEGAN = {"=1+1": (1, 15), "3-2": (1, 16), "0571": (2, 16)}


@pytest.fixture(autouse=True)
def stored(service, db_url):
    replay(service, "=1+1", [("caller", ADDRESS)])
    service.confirm("=1+1", "yes")
    replay(service, "3-2", [("caller", "长沙市")])
    replay(service, "0571", [("caller", "你好")])
    engine = create_engine(db_url, future=True)
    with engine.begin() as connection:
        for call_id, (day, hour) in BEGAN.items():
            began = datetime(2026, 3, day, hour, 30, tzinfo=timezone.utc)
            connection.execute(calls.update().where(calls.c.id == call_id), {"created_at": began})
    engine.dispose()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "CST-8")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ([], ["=1+1", "3-2", "0571"]),
        (["--since", "2026-03-02"], ["3-2", "0571"]),
        (["--since", "2026/3/2", "--until", "2026年3月2日"], ["3-2"]),
        (["--until", "2026-03-01T16:00Z"], ["=1+1"]),
        (["--status", "confirmed"], ["=1+1"]),
        (["--verdict", "incomplete,none"], ["3-2", "0571"]),
        (["--verdict", "accept", "--verdict", "none", "--status", "open"], ["0571"]),
    ],
)
def test_filters(options, expected):
    assert [result["call_id"] for result in objects(run("export", "--json", *options))] == expected


@pytest.mark.parametrize(
    "options",
    [
        ["--since", "03/02/2026"],
        ["--status", "done"],
        ["--since", "2026-3-3", "--until", "2026-3-2"],
    ],
)
def test_a_bad_filter_is_refused(options):
    done = run("export", *options)
    assert done.exit_code == 2 and options[0] in done.stderr


def test_excel_holds_text_and_local_times(tmp_path):
    assert run("export", "--out", tmp_path / "a.xlsx").stdout == ""
    header, *rows = (
        CalamineWorkbook.from_path(tmp_path / "a.xlsx").get_sheet_by_index(0).to_python()
    )
    assert [row[0] for row in rows] == list(BEGAN)
    assert header[:5] == ["通话ID", "记录时间", "状态", "标准地址", "判定"]
    assert rows[0][1:5] == [datetime(2026, 3, 1, 23, 30), "已确认", ADDRESS, "可采用"]


def test_csv_opens_right_in_excel(tmp_path):
    run("export", "--out", tmp_path / "a.csv")
    text = (tmp_path / "a.csv").read_text("utf-8")
    assert [row[0] for row in csv.reader(text.splitlines())] == [
        "\ufeff通话ID",
        "'=1+1",
        "3-2\t",
        "0571\t",
    ]


def test_a_table_says_what_is_doubted_and_what_is_missing(tmp_path, service):
    rival = [ADDRESS.replace("1502", "1702")]
    (doubt,) = service.hear("doubted", "1", ADDRESS, "caller", alternatives=rival).result["doubts"]
    run("export", "--out", tmp_path / "a.csv")
    table = list(csv.DictReader((tmp_path / "a.csv").read_text("utf-8").splitlines()))
    assert [row["疑点"] for row in table] == ["", "", "", doubt["text"]]
    assert [row["还缺"] for row in table] == ["", "区县、道路、门牌号", "", ""]


def test_a_table_has_the_door_the_end_and_who_confirmed_after_the_older_columns(tmp_path, service):
    service.hear("named", "1", ADDRESS.replace("6栋", "六号楼"), "caller")
    service.confirm("named", "yes", holder="小周")
    replay(service, "said yes", [("caller", ADDRESS), ("caller", "对")])
    service.dismiss("3-2", "no")
    run("export", "--out", tmp_path / "a.csv")
    table = list(csv.DictReader((tmp_path / "a.csv").read_text("utf-8").splitlines()))
    assert list(table[0])[-7:] == [
        "其他地址",
        "更新时间",
        "疑点",
        "还缺",
        "门牌键",
        "已结束",
        "确认人",
    ]
    key = service.result("named")["door_key"]
    assert [[row[name] for name in ("状态", "门牌键", "已结束", "确认人")] for row in table] == [
        ["已确认", key, "是", "坐席"],
        ["已标为没有地址", "", "是", ""],
        ["未确认", "", "是", ""],
        ["已确认", key, "否", "小周"],
        ["已确认", key, "是", "客户"],
    ]
    named = objects(run("export", "--json"))[3]
    assert (named["live"], named["confirmed_by"], named["confirmer"]) == (True, "agent", "小周")


def test_json_lines_hold_the_whole_result(tmp_path, service):
    run("export", "--out", tmp_path / "a.jsonl", "--status", "confirmed")
    written = json.loads((tmp_path / "a.jsonl").read_bytes())
    assert written["created_at"] == "2026-03-01T15:30:00Z"
    assert written["fields"] == service.result("=1+1")["fields"]


def test_a_mistyped_database_is_not_made_and_spares_the_last_export(tmp_path):
    (out := tmp_path / "march.csv").write_text("kept")
    done = run("export", "--db", f"sqlite:///{tmp_path / 'typo.db'}", "--out", out)
    assert done.exit_code == 1
    assert "there is no database at" in done.stderr
    assert not (tmp_path / "typo.db").exists()
    assert out.read_text() == "kept"
