import csv
import json

import pytest

import menpai
from menpai.io import files
from tests.menpai_cli.commands import json_lines, run, save, workbook

HONGSHAN = "湖北省武汉市洪山区"
BOOK = [
    *(f"武汉市洪山区卓刀泉街道文治街32号保利心语{block}栋201" for block in range(1, 7)),
    "武汉市洪山区保利心语9栋101",
    "武汉市洪山区宝利心语3栋502",
    "武汉市江夏区宝利心语3栋502",
    "武汉市洪山区文志街8号",
    "武汉市珞喻路100号",
    "珞狮路5号",
]
LEARNED = [
    ["珞喻路", "湖北省武汉市", "道路", "1", "", "", "", "", ""],
    ["文治街", HONGSHAN, "道路", "7", "", "", "", "", "文志街"],
    ["保利心语", f"{HONGSHAN}卓刀泉街道", "小区", "8", "", "文治街", "32号", "", "宝利心语"],
    ["宝利心语", "湖北省武汉市江夏区", "小区", "1", "", "", "", "", ""],
]


@pytest.fixture
def book(tmp_path):
    return save(tmp_path / "orders.csv", "收货地址\n" + "\n".join(BOOK))


@pytest.fixture
def out(tmp_path):
    return tmp_path / "places.csv"


def rows(path):
    return list(csv.reader(path.read_text("utf-8-sig").splitlines()))[1:]


def learned(tmp_path, *addresses):
    done = run("places", "learn", "-", "--out", tmp_path / "p.csv", stdin="\n".join(addresses))
    assert done.exit_code == 0, done.stderr
    return rows(tmp_path / "p.csv")


@pytest.mark.parametrize("workers", [1, 2])
def test_a_book_becomes_a_list(book, out, workers):
    done = run("places", "learn", book, "--out", out, "--workers", workers)
    assert (done.exit_code, rows(out)) == (0, LEARNED)
    assert "Addresses: 12, of which 11" in done.stderr and "2 rare spellings" in done.stderr
    assert out.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("name", ["places.csv", "places.xlsx"])
def test_the_list_that_is_configured_can_be_learned_and_then_used(configure, book, tmp_path, name):
    configure(f"places: {name}")
    assert run("places", "learn", book, "--out", tmp_path / name).exit_code == 0
    result = menpai.parse("武汉洪山区保丽心语3栋201")
    assert result["formatted"] == f"{HONGSHAN}卓刀泉街道保利心语3栋201室"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "备注,地址\r\n" + "".join(f'"请\r\n速递",{row}\r\n' for row in BOOK)),
        ("a.jsonl", json_lines(*({"text": row} for row in BOOK))),
        ("a.json", json.dumps(BOOK, ensure_ascii=False, indent=1)),
    ],
    ids=["csv", "lines", "array"],
)
def test_a_file_of_many_blocks_gives_the_same(tmp_path, out, monkeypatch, name, text, encoding):
    monkeypatch.setattr(files, "BLOCK_BYTES", 100)
    done = run("places", "learn", save(tmp_path / name, text, encoding), "--out", out)
    assert (done.exit_code, rows(out)) == (0, LEARNED)


def test_files_add_up_and_rare_names_can_be_left_out(tmp_path, out):
    first = save(tmp_path / "a.txt", "\n".join(BOOK[:4]), "gbk")
    second = workbook(tmp_path / "b.xlsx", 订单=[["地址"], *([text] for text in BOOK[4:])])
    run("places", "learn", first, second, "--out", out, "--min-count", 2)
    assert rows(out) == LEARNED[1:3]


def test_a_town_and_a_road_are_kept_only_where_the_book_agrees(tmp_path):
    ways = ["关山街道珞喻路8号"] * 2 + ["珞南街道珞喻路9号"] * 2
    found = learned(tmp_path, *(f"武汉洪山区{way}桂语山居3栋201" for way in ways))
    assert found[1][:7] == ["桂语山居", HONGSHAN, "小区", "4", "", "珞喻路", ""]


def test_a_rarer_name_on_a_road_of_its_own_is_another_place(tmp_path):
    book = ["武汉洪山区南湖大道锦绣龙城3栋201"] * 30 + ["武汉洪山区珞狮路锦秀龙城3栋201"] * 3
    assert {"锦绣龙城", "锦秀龙城"} < {row[0] for row in learned(tmp_path, *book)}


def test_masks_and_bare_suffixes_are_no_places(tmp_path):
    book = ["武汉洪山区XX路8号", "武汉洪山区000国道8号", "武汉洪山区珞喻路8号，小区3栋201"]
    assert [row[0] for row in learned(tmp_path, *book)] == ["珞喻路"]


def test_a_bad_row_is_named_and_skipped(book, out):
    save(book, book.read_text("utf-8") + "\n" + "路" * 201)
    done = run("places", "learn", book, "--out", out)
    assert (done.exit_code, rows(out)) == (1, LEARNED)
    assert "orders.csv, line 14: the address has 201 characters" in done.stderr


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (["orders.csv", "lost.csv"], "lost.csv: no such file"),
        (["orders.csv", "empty.csv"], "the file is empty"),
        (["places.csv"], "--out is a file that is read"),
        (["local.txt"], "set `region`"),
    ],
)
def test_a_failure_leaves_the_older_file(tmp_path, book, out, names, cause):
    save(out, "older"), save(tmp_path / "empty.csv", ""), save(tmp_path / "local.txt", BOOK[-1])
    done = run("places", "learn", *(tmp_path / name for name in names), "--out", out)
    assert (done.exit_code, out.read_text()) == (1, "older") and cause in done.stderr


def test_only_an_agents_word_teaches(service, out):
    for call_id, estate in ("yes", "桂语山居"), ("typed", "宝利心语"), ("confirmed", "锦绣龙城"):
        service.converse(call_id, "1", f"武汉洪山区珞喻路8号{estate}3栋201")
    assert service.converse("yes", "2", "对")["status"] == "confirmed"
    assert "no agent has typed" in run("places", "learn", "--db", "--out", out).stderr
    service.edit("typed", "e", "poi", "保利心语")
    service.confirm("confirmed", "c")
    assert run("places", "learn", "--db", "--out", out).exit_code == 0
    assert [(row[0], *row[3:5]) for row in rows(out)] == [
        ("珞喻路", "1", ""), ("保利心语", "1", "1"), ("锦绣龙城", "1", ""),
    ]  # fmt: skip
