import json

import pytest

from menpai.scoring import Outcome, outcome, scores
from menpai.written.parsing import parse
from tests.running import menpai

TRANSCRIPTS = """通话ID,角色,内容
1,客户,长沙岳麓区枫林三路208号桂语山居3幢502
2,客户,杭州西湖区文三路90号
3,客户,请问你们几点下班
"""
RIGHT = """通话ID,地址
1,湖南省长沙市岳麓区枫林三路二百零八号桂语山居3栋502室
2,杭州市西湖区文三路92号
3,无
"""


@pytest.fixture
def files(tmp_path):
    def written(table, encoding="utf-8"):
        (tmp_path / "calls.csv").write_text(TRANSCRIPTS, "utf-8")
        (tmp_path / "right.csv").write_text(table, encoding)
        return str(tmp_path / "calls.csv"), "--addresses", str(tmp_path / "right.csv")

    return written


def test_the_scores_and_the_misses(files):
    done = menpai("evaluate", "calls", *files(RIGHT, "gb18030"), "--json")
    found = json.loads(done.stdout)
    assert (done.returncode, found["calls"], found["whole"]) == (0, 3, 66.67)
    (miss,) = found["misses"]
    assert (miss["call_id"], miss["formatted"]) == ("2", "浙江省杭州市西湖区文三路90号")


def test_a_call_or_a_row_with_no_partner_is_named(files):
    done = menpai("evaluate", "calls", *files(RIGHT.replace("3,无", "4,无")))
    assert done.returncode == 1 and "expected 杭州市西湖区文三路92号" in done.stdout
    assert "not in the table, such as 3" in done.stderr and "no call, such as 4" in done.stderr


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (RIGHT.replace("通话ID", "备注"), "one column of ids"),
        (RIGHT + "2,杭州市西湖区文三路94号\n", "two different addresses"),
        (RIGHT + ",杭州市西湖区文三路94号\n", "has no id"),
    ],
)
def test_an_unclear_table_is_refused(files, table, message):
    done = menpai("evaluate", "calls", *files(table))
    assert done.returncode == 1 and message in done.stderr and not done.stdout


def test_a_transcript_is_never_taken_for_its_own_table(files):
    done = menpai("evaluate", "calls", files(RIGHT)[0])
    assert done.returncode == 1 and "--addresses" in done.stderr


@pytest.mark.parametrize(
    ("expected", "is_right"),
    [
        ("成都郫县红光大道九十九号3号楼201", True),
        ("四川省成都市郫都区红光大道99号3栋202室", False),
        ("四川省成都市郫都区红光大道99号", False),
        ("", False),
    ],
)
def test_spellings_of_one_door_are_right_and_nothing_more_or_less_is(expected, is_right):
    assert outcome(parse("成都市郫都区红光大道99号3栋201室"), expected).is_right == is_right


def test_a_wrong_address_does_harm_if_it_is_accepted_or_confirmed():
    kinds = [("accept", "open", True), ("accept", "open", False)]
    kinds += [("confirm", "confirmed", False), ("confirm", "open", False)]
    found = scores([Outcome("", "", "", *kind) for kind in kinds])
    assert (found.whole, found.accepted, found.accept_precision, found.safe) == (25, 50, 50, 50)
