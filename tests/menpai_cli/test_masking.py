"""--mask-phones leaves no whole number anywhere, and spoils nothing else."""

import json
import re
import zipfile

import pytest

from menpai_cli.masking import masked
from tests.menpai_cli.commands import json_lines, objects, run, save, workbook
from tests.running import ADDRESS

# Each has 4729 where the mask goes.
PHONES = [
    "13847295678", "138 4729 5678", "138-4729-5678", "138.4729.5678", "138/4729/5678",
    "138 47 29 56 78", "1 3 8 4 7 2 9 5 6 7 8", "+8613847295678", "１３８４７２９５６７８",
    "幺三八四七二九五六七八", "幺三八，四七二九，五六七八", "13847295678转12", "13847295678-0012",
    "0571-47295678", "(010)4729 5678", "电话4729 5678", "47295678", "+852 4729 5678",
    "1347295678", "13900001111 13847295678",
]  # fmt: skip
HIDDEN = re.compile(r"4\W?7\W?2\W?9|４７２９|四七二九")


@pytest.mark.parametrize("name", ["b.csv", "b.jsonl"])
def test_no_form_of_a_phone_survives_in_an_order(tmp_path, name):
    texts = [f"{ADDRESS}{gap}{phone}" for phone in PHONES for gap in (" 张三 ", "，", "")]
    rows = [{"text": text, "备注": f"请{text[len(ADDRESS) :]}"} for text in texts]
    rows += [{"text": ADDRESS, "联系电话": phone, "more": {"phone": [phone]}} for phone in PHONES]
    source = save(tmp_path / "a.jsonl", json_lines(*rows))
    done = run("parse", "--file", source, "--out", tmp_path / name, "--mask-phones", "--json")
    written = (tmp_path / name).read_text("utf-8") + done.stdout + done.stderr
    written = re.sub("[0-9a-f]{32}", "", written)
    assert [written[found.start() - 40 : found.end()] for found in HIDDEN.finditer(written)] == []
    assert {result["formatted"] for result in objects(done)} == {ADDRESS}


def test_a_phone_that_excel_holds_as_a_number_is_masked(tmp_path):
    source = workbook(tmp_path / "a.xlsx", 订单=[["地址", "其他"], [ADDRESS, 13847295678]])
    run("parse", "--file", source, "--out", tmp_path / "b.xlsx", "--mask-phones")
    sheet = zipfile.ZipFile(tmp_path / "b.xlsx").read("xl/worksheets/sheet1.xml").decode()
    assert "138****5678" in sheet and "4729" not in sheet


@pytest.mark.parametrize(
    "value",
    [
        "202603011381234567", "SF1234567890123", "2026-03-13 12:30:00", "430104001", 1767225600,
        "文三路90号1501-1502室", "兴华北街34号6-3-3-4", "138****5678", 120.13847295678, True, None,
    ],
)  # fmt: skip
def test_what_is_no_phone_is_left_alone(value):
    assert masked(value, "其他") == value


def test_a_calls_id_meta_and_question_are_masked(tmp_path, db_url):
    turns = [{"speaker": "caller", "text": f"{ADDRESS}，电话幺三八四七二九五六七八"}]
    call = {"call_id": "0301_13847295678", "meta": {"主叫": "47295678"}, "turns": turns}
    run("replay", save(tmp_path / "a.json", call))
    (result,) = objects(run("export", "--json", "--mask-phones"))
    assert (result["call_id"], result["phone"]) == ("0301_138****5678", "138****5678")
    assert result["meta"] == {"主叫": "****5678"}
    assert not HIDDEN.search(json.dumps(result["fields"], ensure_ascii=False))
    run("export", "--courier", "--mask-phones", "--out", tmp_path / "a.csv")
    assert not HIDDEN.search((tmp_path / "a.csv").read_text("utf-8"))
    assert "0301_138****5678\taccept" in run("export", "--mask-phones").stdout
