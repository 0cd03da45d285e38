"""An address that is spread over several columns."""

import pytest

from menpai.io.address_lists import read_addresses
from menpai.io.files import File
from tests.menpai_cli.commands import json_lines, run, save, workbook

ROAD = "浙江省杭州市余杭区文一西路969号"
HOME = f"{ROAD}3栋502室"


@pytest.mark.parametrize(
    ("content", "joined"),
    [
        (f"订单号,地址,门牌号\n1,{ROAD},3栋502室", HOME),
        (f"address,address line 2\n{ROAD},3栋502室", HOME),
        (f"Address Line 2,Address Line 1\n3栋502室,{ROAD}", HOME),
        (f"房间号,楼栋,地址\n502,3,{ROAD}", HOME),
        (f"地址,楼栋,房间号\n{HOME},3,502", HOME),
        (f"地址,房间号\n{ROAD}3栋1502室,502", f"{ROAD}3栋1502室502室"),
        (f"地址,门牌号\n{ROAD[:-4]},969", ROAD),
        (f"地址,门牌号\n{ROAD},969", ROAD),
        (f"地址,门牌号\n{ROAD[:-1]},3-502", f"{ROAD[:-1]} 3-502"),
        ("详细地址,省,市,区\n文一西路969号,浙江省,杭州市,余杭区", ROAD),
        ("省,市,区,邮编,详细地址\n浙江省,杭州市,余杭区,311100,文一西路969号", ROAD),
        ("区,市,省,地址\n余杭区,杭州市,浙江省,文一西路969号", ROAD),
        (f"state,省份,地址\npaid,330000,{ROAD}", ROAD),
        (json_lines({"address": ROAD[9:], "city": "杭州市", "district": "余杭区"}), ROAD[3:]),
        *(
            (f"省,市,区,街道,地址,门牌号\n浙江省,杭州市,余杭区,{cell},文一西路969号,{cell}", ROAD)
            for cell in ("NULL", "\\N", "无", "0", "其他", "暂不选择", "-", "nan")
        ),
    ],
)
def test_the_parts_are_joined_wherever_they_stand(content, joined):
    assert [entry.text for entry in read_addresses(File("a.csv", content)).entries()] == [joined]


def test_a_part_that_is_not_used_is_named():
    found = read_addresses(File("a.csv", f"发货城市,地址,门牌号\n北京市,{ROAD},3栋502室"))
    assert "reading B (地址), C (门牌号), and not A (发货城市)" in found.remark
    assert [entry.text for entry in found.entries()] == [HOME]


def test_an_old_and_a_new_address_stop_it(tmp_path):
    done = run("parse", "--file", save(tmp_path / "a.csv", f"地址,新地址\n{ROAD},{HOME}"))
    assert (done.exit_code, done.stdout) == (1, "") and "A (地址), B (新地址)" in done.stderr


def test_a_sheet_with_an_unknown_header_is_not_passed_over(tmp_path):
    path = workbook(tmp_path / "a.xlsx", 一月=[["地址"], [ROAD]], 二月=[["送去哪"], [HOME]])
    done = run("parse", "--file", path)
    assert done.exit_code == 1 and "sheets 一月, 二月" in done.stderr


def test_our_own_columns_are_no_parts(tmp_path):
    run("parse", "--file", save(tmp_path / "a.csv", f"地址\n{HOME}"), "--out", tmp_path / "b.csv")
    again = read_addresses(File("b.csv", (tmp_path / "b.csv").read_text("utf-8-sig")))
    assert again.remark is None and [entry.text for entry in again.entries()] == [HOME]
