"""Transcripts in CSV and Excel."""

from datetime import date, time

import pytest

import menpai
from tests.menpai_cli.commands import json_lines, read, save, workbook

ASK = "请问送到哪里？"
A = [("agent", ASK), ("caller", "青禾路18号")]
B = [("agent", ASK), ("caller", "文一西路969号")]
HEADER = ["通话ID", "序号", "角色", "开始时间", "内容"]
ROWS = [
    ["a", 1, "坐席", "00:00:00", ASK],
    ["a", 2, "客户", "00:00:02", "青禾路18号"],
    ["b", 1, "坐席", "00:00:00", ASK],
    ["b", 2, "客户", "00:00:10", "文一西路969号"],
]


def table(rows=ROWS, header=HEADER, separator=",", without=()):
    kept = [i for i, name in enumerate(HEADER) if name not in without]
    return "".join(separator.join(str(row[i]) for i in kept) + "\n" for row in [header, *rows])


def with_column(column, *values):
    return [[*row[:column], new, *row[column + 1 :]] for row, new in zip(ROWS, values, strict=True)]


@pytest.mark.parametrize(
    "content",
    [
        *(table(separator=separator) for separator in ",\t;|"),
        "三月通话记录,,,,\n导出人：王\n\n" + table().replace("\n", "\n,,,,\n"),
        table(header=["会话ID", "轮次", "说话人", "时间(秒)", "转写文本"]),
        table(header=["Call ID", "seq", "Speaker", "start_time", "Text"]),
        table(header=["编号", "序号", "谁", "开始时间", "内容"]),
        table(with_column(0, "a", "", "b", "")),
        table(with_column(2, 1, 0, "A", "B")),
        table([ROWS[i] for i in (1, 3, 0, 2)], without=["序号"]),
        table([ROWS[i] for i in (1, 3, 2, 0)], without=["开始时间"]),
        table(with_column(3, "900", '"10,000"', "9.5s", "10s")),
        table(with_column(3, "23:59:58", "00:00:03", "2026/3/1 9:59", "2026/3/1 10:00")),
        table([ROWS[0], *ROWS]),
        table([["", "", "", "(秒)", ""], *ROWS, ["合计", 4, "", "", ""]]),
        f"```csv\n{table()}```",
        table(ROWS[:2]) + table(ROWS[2:]),
        table([[*row[:4], f"{row[2]}：{row[4]}"] for row in ROWS], without=["角色"]),
        f'录音编号,转写文本\na,"坐席：{ASK}\n客户：青禾路18号"\nb,坐席:{ASK}客户:文一西路969号\n',
        json_lines(*({"call_id": r[0], "speaker": r[2], "text": r[4]} for r in ROWS)),
    ],
    ids=range(21),
)
def test_a_table_typed_another_way_gives_the_same_calls(tmp_path, content):
    assert read(save(tmp_path / "calls", content)) == [("a", A), ("b", B)]


@pytest.mark.parametrize("row", [0, 1])
@pytest.mark.parametrize("typed", ["Ｃ－０１", "C—01", "C-01\u200b", "'C-01", "C - 01", "C-01.0"])
def test_an_id_typed_another_way_on_one_row_is_the_same_call(tmp_path, row, typed):
    ids = ["C-01", "C-01", "b", "b"]
    ids[row] = typed
    assert read(save(tmp_path / "a.csv", table(with_column(0, *ids)))) == [("C-01", A), ("b", B)]


def test_a_heading_that_is_repeated_in_another_width_starts_no_call(tmp_path):
    text = f"通话ID：C1\n坐席：{ASK}\n通话ID：Ｃ１\n客户：青禾路18号\n"
    assert read(save(tmp_path / "a.txt", text)) == [("C1", A)]


@pytest.mark.parametrize("ids", [("c1", "C1"), ("0012", "12")])
def test_ids_that_may_be_one_are_pointed_out(tmp_path, ids):
    path = save(tmp_path / "a.csv", table(with_column(0, *ids, "b", "b")))
    remarks = [call["remarks"] for call in menpai.read_calls(path)]
    assert [len(own) for own in remarks] == [0, 1, 0]
    assert f"{ids[1]} is taken as another call than {ids[0]}" in remarks[1][0]


def test_a_workbook_with_a_title_merged_ids_times_and_two_sheets(tmp_path):
    first = [
        ["三月"],
        [],
        HEADER,
        [1001, 1, 0, time(0, 0, 9), ASK],
        [None, 2, 1, time(0, 0, 10), A[1][1]],
    ]
    path = workbook(tmp_path / "a.xlsx", ["A4:A5"], 一=first, 二=[HEADER, *ROWS[2:]], 说明=[["无"]])
    assert read(path) == [("1001", A), ("b", B)]


@pytest.mark.parametrize(
    "content",
    [
        table(with_column(0, *"aaaa"), without=["开始时间"]),
        table(with_column(0, *"aaaa"), without=["序号"]),
        table(
            [["a", 138 + i // 2, *row[2:]] for i, row in enumerate(ROWS)],
            ["通话ID", "主叫号码", *HEADER[2:]],
            without=["开始时间"],
        ),
        f"流水号,内容\na,坐席:{ASK}客户:青禾路18号\na,坐席:{ASK}客户:文一西路969号\n",
    ],
    ids=range(4),
)
def test_calls_that_share_an_id_are_not_joined(tmp_path, content):
    assert read(save(tmp_path / "calls.csv", content)) == [("a", A), ("a", B)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (table(with_column(0, *"abba"), without=["序号", "开始时间"]), "other calls stand between"),
        ("通话ID,角色,时间,内容\na,0,300,嗯\na,1,900,哦\na,0,200,啊\na,1,800,哎", "starts again"),
        (table(with_column(0, *["1.23457E+17"] * 4)), "Excel has rounded the id"),
        (table(header=["单子", *HEADER[1:]]), "--column id=NAME from A (单子)"),
        (table(header=[*HEADER[:3], "内容", "内容"]), "several columns may hold the text"),
        (table(header=[*HEADER[:4], "稿子"]), "--column text=NAME"),
        ("内容\n杭州\n宁波\n", "whether a row is a turn or a call"),
        (table([]), "holds no calls"),
    ],
    ids=range(8),
)
def test_an_ambiguous_table_names_the_cause(tmp_path, content, cause):
    fault = read(save(tmp_path / "calls.csv", content))[0]
    assert isinstance(fault, str) and cause in fault and "calls.csv" in fault


def test_columns_can_be_named(tmp_path):
    path = save(tmp_path / "calls.csv", table(header=["单子", *HEADER[1:4], "稿子"]))
    assert read(path, columns={"id": "单子", "text": "稿子"}) == [("a", A), ("b", B)]


def test_a_cell_that_excel_has_damaged_costs_only_its_call(tmp_path):
    rows = [
        HEADER,
        ["c", 1, "客户", 0, date(2026, 3, 2)],
        [1.23456789e17, 1, "客户", 0, "嗯"],
        *ROWS,
    ]
    dated, rounded, *calls = read(workbook(tmp_path / "a.xlsx", 表=rows))
    assert "row 2: Excel has made a date" in dated and "row 3: Excel has rounded" in rounded
    assert calls == [("a", A), ("b", B)]


def test_whispers_table_is_one_call(tmp_path):
    path = save(
        tmp_path / "c1.tsv", f"start\tend\ttext\n300\t1900\t{ASK}\n2400\t6100\t青禾路18号\n"
    )
    assert read(path) == [("c1", [(None, text) for _, text in A])]
