import shutil
import stat

import pytest

from address_models.corpora import read_settled
from menpai_cli.labelling import run as labelling
from tests.menpai_cli.commands import TRANSCRIPTS, json_lines, read, run, save, workbook
from tests.running import menpai

FIRST, SECOND = "长沙市岳麓区枫林三路208号桂语山居3栋502", "杭州市西湖区文三路90号"
CALLS = """通话ID,工单号,角色,内容
001,W7,坐席,请问地址是哪里
001,W7,客户,长沙岳麓区枫林三路二百零八号桂语山居三栋五零二
b2,W8,坐席,请问地址是哪里
b2,W8,客户,杭州西湖区文三路九十号
"""
ORDERS = f"通话ID,地址\n001,{FIRST}\nb2,{SECOND}\n"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "marked.txt"


@pytest.fixture
def label(tmp_path, out):
    def labelled(orders=ORDERS, *options, calls=CALLS):
        table = save(tmp_path / "orders.csv", orders) if isinstance(orders, str | bytes) else orders
        transcripts = save(tmp_path / "calls.csv", calls)
        return run("label", transcripts, "--addresses", table, "--out", out, *options)

    return labelled


def addresses(path):
    return [call.address for call in read_settled(path)]


def test_it_writes_private_marked_calls_and_says_how_much_is_known(label, out):
    done = label()
    assert (done.exit_code, done.stdout) == (0, "")
    assert out.read_text("utf-8").endswith(
        "# b2\nA: 请问地址是哪里\n"
        f"C ?: {{city:杭州}}{{district:西湖区}}{{road:文三路}}{{roadno:九十号}}\n= {SECOND}\n\n"
    )
    assert addresses(out) == [FIRST, SECOND]
    assert stat.S_IMODE(out.stat().st_mode) == 0o600
    assert "Calls: 2\nParts below the town: 7 (0 could not be aligned)\nMarks: 11" in done.stderr
    assert "% left unlabelled" in done.stderr


@pytest.mark.parametrize("path", TRANSCRIPTS, ids=lambda path: path.name)
def test_every_format_that_replay_reads(path, tmp_path, out, db_url):
    rows = [line.split("\t") for line in run("replay", path).stdout.splitlines()]
    orders = "call_id,address\n" + "".join(f"{row[0]},{row[2]}\n" for row in rows)
    done = run("label", path, "--addresses", save(tmp_path / "orders.csv", orders), "--out", out)
    assert done.exit_code == 0, done.stderr
    calls = read_settled(out)
    assert len(calls) == len(read(path))
    assert all(any(turn.marks for turn in call.turns) for call in calls if call.address)


@pytest.mark.parametrize(
    "orders",
    [
        ORDERS.encode("gb18030"),
        "三月订单\n\n" + ORDERS.replace(",", ";") + ";\n合计;2\n",
        ORDERS.replace("001", "1").replace("b2", "B2"),
        ORDERS.replace("001", '"0,001"'),
        ORDERS.replace("001", "'001").replace("b2", "ｂ２ "),
        f"录音文件,地址\nD:\\rec\\001.WAV,{FIRST}\n/rec/b2.mp3,{SECOND}\n",
        f"编号,录音文件,通话ID,地址\n1,x.wav,001,{FIRST}\n2,y.wav,b2,{SECOND}\n",
        f"工单号,收货地址\nW8,{SECOND}\nW7,{FIRST}\n",
        f"通话ID,城市,详细地址\n001,长沙市,{FIRST[3:]}\nb2,杭州市,{SECOND[3:]}\n",
        ORDERS + f"b2,{SECOND}\n",
        json_lines({"id": "001", "address": FIRST}, {"id": "b2", "address": SECOND}),
    ],
    ids=lambda _: "",
)
def test_a_table_as_people_save_it(label, out, orders):
    assert label(orders).exit_code == 0
    assert addresses(out) == [FIRST, SECOND]


def test_the_columns_and_the_sheet_can_be_chosen(label, out, tmp_path):
    rows = [["单据", "旧地址", "新地址"], [1, SECOND, FIRST], ["b2", FIRST, SECOND]]
    book = workbook(tmp_path / "orders.xlsx", 二月=rows[:2], 三月=rows)
    options = []
    for needed in ("--sheet", "三月"), ("--address-column", "新地址"), ("--id-column", "单据"):
        done = label(book, *options)
        assert done.exit_code == 1 and f"choose with {needed[0]}" in done.stderr
        options += needed
    assert label(book, *options).exit_code == 0
    assert addresses(out) == [FIRST, SECOND]


def test_one_table_may_hold_the_words_and_the_addresses(tmp_path, out):
    both = save(tmp_path / "a.csv", f"通话ID,角色,内容,地址\n1,客户,杭州文三路九十号,{SECOND}\n")
    assert run("label", both, "--addresses", both, "--out", out).exit_code == 0
    assert addresses(out) == [SECOND]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("", "orders.csv gives no address for b2"),
        (f"b2,{SECOND}\nb2,{FIRST}\n", "line 4: b2 has two different addresses"),
        (f",{SECOND}\n", "line 3: the row has no id"),
        (f"1.23457E+17,{SECOND}\n", "line 3: Excel has rounded the id"),
        (f"b2,{SECOND * 20}\n", "line 3: the address"),
        (f"B2,{SECOND}\n0b2,{SECOND}\n", "line 4: no transcript has the id 0b2"),
        (f"b2,{FIRST}\n", f"b2: next to nothing of {FIRST} is said"),
        ("b2,\n", "b2: its address is blank, and one seems to be said"),
    ],
    ids=lambda _: "",
)
def test_a_bad_row_is_named_and_skipped(label, out, rows, message):
    done = label(f"通话ID,地址\n001,{FIRST}\n{rows}")
    assert done.exit_code == 1 and message in done.stderr and "were skipped" in done.stderr
    assert addresses(out) == [FIRST]


def test_a_call_with_no_address_is_kept(label, out):
    done = label(ORDERS + "c,无\n", calls=CALLS + "c,W9,客户,请问你们几点下班\n")
    assert done.exit_code == 0 and addresses(out) == [FIRST, SECOND, ""]


def test_many_rows_and_calls_with_no_partner_are_counted(label):
    rows = "".join(f"r{n},{SECOND}\n" for n in range(50))
    done = label(ORDERS + rows, calls=CALLS + "".join(f"c{n},X{n},客户,喂\n" for n in range(30)))
    assert "and 30 more rows" in done.stderr and "and 10 more calls" in done.stderr
    assert "Calls: 2; 80 calls or rows were skipped" in done.stderr


def test_a_folder_may_hold_the_table_the_output_and_copies(label, tmp_path, out):
    label()
    first = out.read_bytes()
    shutil.copy(tmp_path / "calls.csv", tmp_path / "copy.csv")
    done = run("label", tmp_path, "--addresses", tmp_path / "orders.csv", "--out", out)
    assert (done.exit_code, out.read_bytes()) == (0, first)
    assert "b2 is a copy of an earlier call" in done.stderr


def test_the_older_output_stays_if_no_id_fits(label, out):
    save(out, "old")
    done = label(f"通话ID,地址\nx,{FIRST}\n")
    assert done.exit_code == 1 and "no call's id is in the column 通话ID" in done.stderr
    assert out.read_text() == "old"


def test_the_older_output_stays_if_nothing_is_marked(label, out):
    save(out, "old")
    done = label("通话ID,地址\nc,\n", calls="通话ID,角色,内容\nc,客户,请问你们几点下班\n")
    assert done.exit_code == 1 and "no address could be aligned" in done.stderr
    assert out.read_text() == "old"


def test_the_older_output_stays_if_it_is_stopped(label, out, tmp_path, monkeypatch):
    def stop(*_):
        raise KeyboardInterrupt

    save(out, "old")
    monkeypatch.setattr(labelling, "written", stop)
    assert label().exit_code == 130 and out.read_text() == "old"
    assert not list(tmp_path.glob(".*"))


def test_a_transcript_is_never_written_over(tmp_path):
    own = save(tmp_path / "b2.txt", "客户：杭州西湖区文三路九十号\n")
    table = save(tmp_path / "orders.csv", ORDERS)
    for transcripts in own, tmp_path:
        done = run("label", transcripts, "--addresses", table, "--out", own)
        assert done.exit_code == 1 and "give it another name" in done.stderr
        assert own.read_text("utf-8").startswith("客户")


@pytest.mark.parametrize(
    "arguments",
    [
        ["a.csv", "--out", "m.txt"],
        ["--addresses", "o.csv", "--out", "m.txt"],
        ["a.csv", "--db", "--out", "m.txt"],
        ["a.csv", "--addresses", "o.csv", "--out", "o.csv"],
    ],
)
def test_wrong_arguments(arguments):
    assert run("label", *arguments).exit_code == 2


def test_workers_write_the_same_file(label, tmp_path, out):
    label()
    files = tmp_path / "calls.csv", "--addresses", tmp_path / "orders.csv"
    done = menpai("label", *map(str, files), "--out", str(tmp_path / "two.txt"), "--workers", "2")
    assert done.returncode == 0 and (tmp_path / "two.txt").read_bytes() == out.read_bytes()


def test_the_database_gives_the_calls_that_agents_confirmed(service, db_url, out):
    service.hear("a", "t1", "长沙岳麓区枫林三路二百零八号贵雨山居三栋五零二", "caller")
    done = run("label", "--db", "--out", out)
    assert done.exit_code == 1 and "no agent has confirmed" in done.stderr and not out.exists()
    service.edit("a", "e1", "poi", "桂语山居")
    service.confirm("a", "c1")
    assert run("label", "--db", db_url, "--out", out).exit_code == 0
    assert "{poi:贵雨山居}" in out.read_text("utf-8")
    assert addresses(out) == [f"湖南省{FIRST}室"]


def test_a_database_that_is_not_there_is_not_made(tmp_path, db_url, out):
    assert run("label", "--db", "--out", out).exit_code == 1
    assert not list(tmp_path.iterdir())
