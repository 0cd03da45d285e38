"""`menpai parse`, on clean, re-saved and broken files."""

import csv
import json
import zipfile
from datetime import date

import pytest
from python_calamine import CalamineWorkbook

from menpai.io.address_lists import read_addresses
from menpai.io.files import read_file
from tests.menpai_cli.commands import json_lines, objects, run, save, workbook
from tests.running import ADDRESS

OTHER = "浙江省杭州市余杭区文一西路969号"
CLEAN = f"订单号,收货人,收货地址\n0571,王小雨,{ADDRESS}\n1002,李明,{OTHER}\n"


def texts(path, *options):
    return [
        entry.fault or entry.text for entry in read_addresses(read_file(path), *options).entries()
    ]


def test_parse_prints_one_result_and_stores_nothing(tmp_path, db_url):
    assert run("parse", ADDRESS).stdout == f"accept\t{ADDRESS}\n"
    (result,) = objects(run("parse", ADDRESS, "--json"))
    assert result["formatted"] == ADDRESS and result["chunks"][0]["text"] == "湖南省"
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("arguments", [[], ["杭州", "--file", "x"]])
def test_parse_wants_one_input(arguments):
    done = run("parse", *arguments)
    assert done.exit_code == 2 and "either an address or --file" in done.stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        *(("a.csv", CLEAN.replace(",", separator)) for separator in ",\t;|，"),
        ("a.txt", CLEAN.replace("\n", "\r\n")),
        ("a.csv", CLEAN.replace("李明", "李明\0")),
        ("a.csv", "三月订单,,\n\n" + CLEAN.replace("\n", "\n,,\n")),
        ("a.csv", CLEAN.replace("收货地址", "送去哪")),
        ("a.csv", CLEAN.partition("\n")[2]),
        ("a.csv", f"省,市,详细地址\n湖南省,长沙市,{ADDRESS[6:]}\n浙江省,杭州市,{OTHER}\n"),
        ("a.txt", f"{ADDRESS}\n\n{OTHER}"),
        ("a.txt", f"地址\n{ADDRESS}\n{OTHER}"),
        ("a.jsonl", json_lines({"text": ADDRESS}, {"text": OTHER})),
        ("a.json", json.dumps([{"id": 1, "Address": ADDRESS}, {"Address": OTHER}], indent=2)),
        ("a.json", json.dumps([ADDRESS, OTHER])),
    ],
    ids=range(16),
)
def test_a_file_saved_another_way_gives_the_same_addresses(tmp_path, name, content, encoding):
    assert texts(save(tmp_path / name, content, encoding)) == [ADDRESS, OTHER]


def test_a_choice_of_column_or_sheet_is_asked_for(tmp_path):
    rows = [["寄件地址", "退货地址"], [ADDRESS, OTHER]]
    path = workbook(tmp_path / "a.xlsx", 三月=rows, 四月=rows)
    assert "sheets 三月, 四月; choose with --sheet" in run("parse", "--file", path).stderr
    done = run("parse", "--file", path, "--sheet", "四月")
    assert done.exit_code == 1 and "--column from A (寄件地址), B (退货地址)" in done.stderr
    assert texts(path, ["退货地址"], "四月") == texts(path, ["b"], "四月") == [OTHER]


def test_a_bad_line_keeps_its_place(tmp_path):
    lines = (
        f'{{"text": "杭州"}}\n\n{{"id": 1}}\n{{"text": "{"路" * 201}"}}\n{{"text": "温\u2028州"}}\n'
    )
    done = run("parse", "--file", path := save(tmp_path / "in.jsonl", lines), "--json")
    first, bad, long, last = objects(done)
    assert done.exit_code == 1
    assert first["formatted"] == "浙江省杭州市" and last["chunks"]
    assert bad == {"error": f"{path}, line 3: Object missing required field `text`"}
    assert bad["error"] in done.stderr and "limit is 200" in long["error"]


def test_an_open_quotation_mark_costs_one_row(tmp_path):
    first, second = texts(save(tmp_path / "a.csv", CLEAN.replace("王", '"王')))
    assert "quotation mark is not closed" in first and second == OTHER


def test_standard_input_is_read_in_order_over_several_batches():
    lines = [f"杭州市文一西路{number}号" for number in range(1, 300)]
    results = objects(run("parse", "--file", "-", "--json", stdin="\n".join(lines)))
    assert ["".join(chunk["text"] for chunk in result["chunks"]) for result in results] == lines


def test_out_writes_the_users_rows_to_excel_with_text_as_text(tmp_path):
    rows = [
        ["单号", "日期", "数量", "地址"],
        ["0571", date(2026, 3, 2), 3, ADDRESS],
        ["3-2", "", "", "路" * 201],
    ]
    source = workbook(tmp_path / "in.xlsx", 订单=rows)
    done = run("parse", "--file", source, "--out", tmp_path / "out.xlsx")
    header, good, bad = (
        CalamineWorkbook.from_path(tmp_path / "out.xlsx").get_sheet_by_index(0).to_python()
    )
    assert (done.exit_code, done.stdout) == (1, "")
    assert [header[:4], good[:4], bad[:4]] == rows
    assert good[header.index("标准地址")] == ADDRESS and "limit is 200" in bad[header.index("错误")]


def test_out_writes_no_formula_and_no_markup(tmp_path):
    cells = ["=1+1", "@A1", "<r><t>x</t></r>", "http://a.example"]
    source = save(tmp_path / "in.csv", f"a,b,c,d,地址\n{','.join(cells)},{ADDRESS}\n")
    for name in ("out.xlsx", "out.csv"):
        run("parse", "--file", source, "--out", tmp_path / name)
    sheet = CalamineWorkbook.from_path(tmp_path / "out.xlsx").get_sheet_by_index(0)
    assert sheet.to_python()[1][:4] == cells
    with zipfile.ZipFile(tmp_path / "out.xlsx") as archive:
        assert b"<f>" not in archive.read("xl/worksheets/sheet1.xml")
    _, row = csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert row[:2] == ["'=1+1", "'@A1"]


def test_out_keeps_a_json_objects_own_keys(tmp_path):
    own = {"text": ADDRESS, "result": 1, "tags": ["a"]}
    run("parse", "--file", save(tmp_path / "in.jsonl", own), "--out", tmp_path / "out.jsonl")
    written = json.loads((tmp_path / "out.jsonl").read_bytes())
    assert written.pop("result_2")["formatted"] == ADDRESS and written == own


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("in.csv", "the file that is read"),
        ("out.pdf", "must end in"),
        ("no/a.csv", "can't be written"),
    ],
)
def test_a_bad_out_is_refused_and_the_input_is_kept(tmp_path, name, cause):
    done = run(
        "parse", "--file", path := save(tmp_path / "in.csv", CLEAN), "--out", tmp_path / name
    )
    assert done.exit_code == 1 and cause in done.stderr
    assert list(tmp_path.iterdir()) == [path] and path.read_text("utf-8") == CLEAN
