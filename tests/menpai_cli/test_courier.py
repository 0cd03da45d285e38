"""--courier: what may be sent is in one table, and every other row in the one beside it."""

import csv

import pytest
from python_calamine import CalamineWorkbook

from tests.menpai_cli.commands import json_lines, run, save, workbook
from tests.running import ADDRESS, replay

COLUMNS = ["省", "市", "区", "详细地址", "姓名", "电话", "备注"]


def table(path):
    if path.suffix == ".xlsx":
        header, *rows = CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()
        return [dict(zip(header, row, strict=True)) for row in rows]
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def for_courier(source, out):
    done = run("parse", "--file", source, "--out", out, "--courier")
    return done, table(out), table(out.with_suffix(f".held{out.suffix}"))


def test_all_three_levels_are_filled_and_none_is_repeated_in_the_detail(tmp_path):
    expected = {
        ADDRESS: "湖南省 长沙市 岳麓区 枫林三路208号桂语山居6栋1单元1502室",
        "北京东城区北京市第二中学": "北京市 北京市 东城区 北京市第二中学",
        "仙桃市沔州大道9号": "湖北省 仙桃市 仙桃市 沔州大道9号",
        "东莞长安镇振安路120号": "广东省 东莞市 长安镇 振安路120号",
        "郑州郑东新区商务内环路9号": "河南省 郑州市 郑东新区 商务内环路9号",
        "桐庐县分水镇塘源村二组8号": "浙江省 杭州市 桐庐县 分水镇塘源村2组8号",
    }
    _, sent, held = for_courier(save(tmp_path / "a.txt", "\n".join(expected)), tmp_path / "b.csv")
    assert list(sent[0]) == COLUMNS and not held
    assert [" ".join(list(row.values())[:4]) for row in sent] == list(expected.values())


def test_an_orders_own_recipient_is_used_and_nothing_is_lost(tmp_path):
    rows = [
        ["订单号", "收货人", "手机", "省份", "收货地址", "寄件人电话"],
        ["A1", "王小雨", 13900001111, "湖南", f"{ADDRESS} 张三 13812345678 放门口", "95338"],
        ["A2", "无", "", "湖南", f"{ADDRESS} 张三 13812345678", ""],
        ["A3", "李明", "+86 139 0000 1111", "湖南", ADDRESS, ""],
        ["A4", "李明", "", "湖南", ADDRESS, ""],
    ]
    done, sent, _ = for_courier(workbook(tmp_path / "a.xlsx", 订单=rows), tmp_path / "b.xlsx")
    assert list(sent[0]) == [*COLUMNS, "订单号", "寄件人电话"]
    assert [list(row.values())[4:8] for row in sent] == [
        ["王小雨", "13900001111", "放门口，张三，13812345678", "A1"],
        ["张三", "13812345678", "", "A2"],
        ["李明", "13900001111", "", "A3"],
        ["李明", "", "", "A4"],
    ]
    assert "4 to send (1 with no name or no phone)" in done.stderr


def test_what_is_unfit_is_held_back_with_its_reason(tmp_path):
    texts = [ADDRESS, "杭州市西湖区XX路8号文鼎苑3栋301", "长沙市", "谢谢", "路" * 201]
    source = save(tmp_path / "a.jsonl", json_lines(*({"text": text} for text in texts)))
    done, sent, held = for_courier(source, tmp_path / "b.csv")
    assert len(sent) == 1 and [row["text"] for row in held] == texts[1:]
    assert [row["未发原因"][:4] for row in held] == ["地址有疑", "地址不完", "没有地址", "这一行无"]
    assert "XX路" in held[0]["疑点"] and "区县" in held[1]["还缺"] and "200" in held[3]["错误"]
    assert "b.held.csv: 4 held back" in done.stderr and done.exit_code == 1


def test_held_rows_can_be_mended_and_sent(tmp_path):
    source = save(tmp_path / "a.csv", "订单号,收货人,收货地址\nA1,赵晴,朝阳区人民路8号\n")
    for_courier(source, tmp_path / "b.csv")
    held = tmp_path / "b.held.csv"
    save(held, mended := held.read_text("utf-8-sig").replace("赵晴,朝阳", "赵晴,长春朝阳"))
    refused = run("parse", "--file", held, "--out", tmp_path / "b.csv", "--courier")
    assert refused.exit_code == 1 and held.read_text("utf-8") == mended
    _, (sent,), _ = for_courier(held, tmp_path / "c.csv")
    assert list(sent.values()) == ["吉林省", "长春市", "朝阳区", "人民路8号", "赵晴", "", "", "A1"]


@pytest.mark.parametrize("out", [[], ["--out", "a.jsonl"]])
def test_it_needs_a_table_to_write(out):
    done = run("export", "--courier", *out)
    assert done.exit_code == 2 and "--courier needs an --out" in done.stderr


def test_only_calls_that_are_fit_are_sent(tmp_path, service):
    replay(service, "good", [("caller", f"{ADDRESS}，电话13812345678")])
    replay(service, "short", [("caller", "长沙市")])
    service.hear("doubted", "1", ADDRESS, "caller", alternatives=[ADDRESS.replace("15", "17")])
    replay(service, "cancelled", [("caller", ADDRESS), ("caller", "不要了，取消吧")])
    replay(service, "person", [("caller", ADDRESS), ("caller", "转人工")])
    replay(service, "wavering", [("caller", w) for w in (ADDRESS, "对", "不要了，取消吧")])
    for call_id in ("live", "ended", "dismissed"):
        service.hear(call_id, "1", ADDRESS, "caller")
    service.end("ended", "end")
    service.dismiss("dismissed", "no")
    assert run("export", "--courier", "--out", tmp_path / "a.csv").exit_code == 0
    sent, ended = table(tmp_path / "a.csv")
    assert ended["通话ID"] == "ended"
    assert (sent["通话ID"], sent["区"], sent["电话"]) == ("good", "岳麓区", "13812345678")
    assert {row["通话ID"]: row["未发原因"][:4] for row in table(tmp_path / "a.held.csv")} == {
        "short": "地址不完",
        "doubted": "地址有疑",
        "cancelled": "已取消，",
        "person": "已转人工",
        "wavering": "客户可能",
        "live": "通话还没",
        "dismissed": "已标为没",
    }
