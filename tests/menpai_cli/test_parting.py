"""Which rows are one call, and which words are the caller's."""

from datetime import datetime, timezone

import pytest

import menpai
from tests.menpai_cli.commands import json_lines, objects, read, run, save, workbook

HELLO, FIRST, SECOND = "您好，请问送到哪里？", "杭州市西湖区文三路90号", "杭州市余杭区文一西路969号"
CORRECTION, COMPANY = "不对，是996号", "北京市朝阳区建国路88号"
A = [("agent", HELLO), ("caller", FIRST)]
B = [("agent", HELLO), ("caller", SECOND)]
ROWS = [f"坐席,{HELLO}", f"客户,{FIRST}", f"坐席,{HELLO}", f"客户,{SECOND}"]
TEXT_A, TEXT_B = (f"坐席：{HELLO}\n客户：{address}\n" for address in (FIRST, SECOND))


def table(header, *cells, rows=ROWS):
    lines = (f"{before},{row}\n" for before, row in zip(cells, rows, strict=True))
    return f"{header},角色,内容\n" + "".join(lines)


def by_call(header, first, second):
    return table(header, first, first, second, second)


@pytest.fixture
def calls_in(tmp_path):
    def calls_in(content):
        found = read(save(tmp_path / "calls", content))
        return [call if isinstance(call, str) else call[1] for call in found]

    return calls_in


@pytest.mark.parametrize(
    "content",
    [
        by_call("日期,通话ID", "2026-03-01,1001", "2026-03-02,1001"),
        by_call("日期,通话ID", "3/1/26,1001", "3/2/26,1001"),
        by_call("时间,通话ID", "2026/3/1,1001", "2026/3/2,1001"),
        by_call("通话时间,通话ID", "2026-03-01 10:00,1001", "2026-03-01 10:05,1001"),
        by_call("时间,通话ID", "2026-03-01 10:00:00,1001", "2026-03-02 15:00:00,1001"),
        by_call("时间,通话ID", "09:00:00,1001", "15:00:00,1001"),
        by_call("时间,通话ID", "1772330400,1001", "1772434800,1001"),
        by_call("手机号,通话ID", "13800000001,1001", "13800000002,1001"),
        by_call("手机号", "13800000001", "13800000002"),
        table("日期,通话ID", "20260301,7", ",", "20260302,", ","),
        by_call("通话ID", "1001", ""),
        by_call("日期", "2026-03-01", "2026-03-02"),
        table("时间,通话ID", *(f"3/{day}/26 10:0{n},7" for day in "12" for n in "01")),
        table("日期,通话ID", *(f"3月{day}日 10:0{n},7" for day in "12" for n in "01")),
        TEXT_A + TEXT_B,
        f"技能组：售后\n通话ID：a\n{TEXT_A}技能组：售前\n通话ID：b\n来源：{COMPANY}\n{TEXT_B}",
        "".join(
            f"通话ID：{n}\n坐席：8001\n主叫号码：{n}\n{t}" for n, t in enumerate([TEXT_A, TEXT_B])
        ),
        by_call("通话ID", "1001", "NULL"),
        by_call("通话ID", "\\N", "\\N"),
        table("通话ID", "1001", "", "NULL", "NULL"),
        f"通话时间：2026-03-01 10:00\n主叫号码：138\n{TEXT_A}通话时间：2026-03-01 10:09\n{TEXT_B}",
        f"主叫号码：13800000001\n{TEXT_A}\n主叫号码：13800000002\n{TEXT_B}",
        f"手机号：13800000001\n{TEXT_A}手机号：13800000002\n{TEXT_B}",
        f"=== 通话 001 ===\n{TEXT_A}=== 通话 002 ===\n{TEXT_B}",
        f"{TEXT_A}【通话2】\n{TEXT_B}",
        f"{TEXT_A}## 王先生的来电\n{TEXT_B}",
        f"2026年3月1日\n{TEXT_A}2026年3月2日\n{TEXT_B}",
        f"工单号：A1\n{TEXT_A}工单号：A2\n{TEXT_B}",
        f"客户地址：无\n通话ID：a\n{TEXT_A}客户地址：{COMPANY}\n通话ID：b\n{TEXT_B}",
        f"2026-03-01 10:00:00\n{TEXT_A}2026-03-02 10:00:00\n{TEXT_B}",
        "".join(
            f"1\n00:00:01,000 --> 00:00:02,000\n坐席：{HELLO}\n\n"
            f"2\n00:00:03,000 --> 00:00:04,000\n客户：{address}\n\n"
            for address in (FIRST, SECOND)
        ),
        json_lines(
            *({"date": "2026-03-01", "call_id": 7, "role": who, "text": text} for who, text in A),
            *({"date": "2026-03-02", "call_id": 7, "role": who, "text": text} for who, text in B),
        ),
    ],
    ids=range(32),
)
def test_any_sign_of_another_call_parts_them(calls_in, content):
    assert calls_in(content) == [A, B]


def test_a_greeting_after_a_farewell_begins_another_call(calls_in):
    assert calls_in(f"{TEXT_A}坐席：再见。\n{TEXT_B}") == [[*A, ("agent", "再见。")], B]


def test_an_id_that_comes_round_again_among_others_is_another_call(calls_in):
    days = [f"2026-03-0{day},{call}" for day in "12" for call in "aabb"]
    assert calls_in(table("日期,通话ID", *days, rows=ROWS * 2)) == [A, B, A, B]


CORRECTED = [*ROWS[:2], f"客户,{CORRECTION}"]


@pytest.mark.parametrize(
    "content",
    [
        f"{TEXT_A}工单号：A1001\n客户：{CORRECTION}",
        f"通话ID：c\n{TEXT_A}工单号：A1001\n客户：{CORRECTION}",
        f"通话ID：c\n{TEXT_A}通话ID：c\n客户：{CORRECTION}",
        table(
            "日期,时间,通话ID",
            *("2026-03-01,23:59:50,c", "2026-03-01,23:59:58,c", "2026-03-02,00:00:03,c"),
            rows=CORRECTED,
        ),
        table("手机号,通话ID", "95000,c", "13800000001,c", "13800000001,c", rows=CORRECTED),
        table("手机号,通话ID", ",c", "13800000001,c", "+86 138-0000-0001,c", rows=CORRECTED),
        table("通话ID", "c", "c", "", rows=CORRECTED),
        table("offset,通话ID", "0,c", "20000000,c", "50000000,c", rows=CORRECTED),
    ],
    ids=range(8),
)
def test_a_correction_stays_in_its_call(calls_in, content):
    assert calls_in(content) == [[*A, ("caller", CORRECTION)]]


@pytest.mark.parametrize(
    ("content", "sign"),
    [
        (table("日期,通话ID", *["2026-03-01,c"] * 2, "2026-03-02,c", rows=CORRECTED), "the date"),
        (
            table("时间,通话ID", "09:00:00,c", "09:00:05,c", "11:00:00,c", rows=CORRECTED),
            "long time",
        ),
        (f"工单号：A1\n{TEXT_A}工单号：A2\n客户：{CORRECTION}", "a heading"),
        (f"{TEXT_A}-----\n客户：{CORRECTION}", "a heading"),
        (f"{TEXT_A}坐席：再见\n坐席：喂，您好？\n客户：{CORRECTION}", "a correction follows"),
        (table("通话ID", "c", "", "", ""), "the agent opens anew"),
        (table("通话ID", "c", "c", "", rows=[*ROWS[:2], ROWS[3]]), "the id is missing"),
    ],
    ids=range(7),
)
def test_signs_that_disagree_are_refused_with_the_cause(calls_in, content, sign):
    (fault,) = calls_in(content)
    assert sign in fault and "one call or two" in fault


def test_sheets_with_an_unknown_header_are_named(tmp_path, db_url):
    rows = [row.split(",") for row in ROWS[:2]]
    unknown = [["谁", "稿子"], *rows]
    path = workbook(tmp_path / "a.xlsx", 一月=[["角色", "内容"], *rows], 二月=unknown, 三月=unknown)
    done = run("replay", path, "--json")
    assert done.exit_code == 1 and len(objects(done)) == 1
    assert "sheet 二月: no header" in done.stderr and "sheet 三月: no header" in done.stderr


ONE_CALL = table("通话ID", "c", "c", rows=ROWS[:2])


@pytest.mark.parametrize(
    "content",
    [
        f"{ONE_CALL}c,系统,{COMPANY}\n",
        f"{ONE_CALL},,公司地址：{COMPANY}\n",
        f"{ONE_CALL},,{COMPANY}\n",
        f"{ONE_CALL},备注,{COMPANY}\n",
        f"{ONE_CALL},合计,2\n",
        f"{ONE_CALL}合计,,共2条\n",
        f"{ONE_CALL},,共2条\n",
        f"{ONE_CALL},合计：2条,\n制表人：王,,\n",
        f"{TEXT_A}通话时长：00:03:20\n满意度：满意",
        f"{TEXT_A}系统：{COMPANY}",
        f"{TEXT_A}【系统消息】{COMPANY}",
        f"{TEXT_A}公司地址：{COMPANY}",
        f"{TEXT_A}青禾物流有限公司 {COMPANY}",
        f"{TEXT_A}\n{COMPANY}",
        f"{TEXT_A}-----\n{COMPANY}",
        {"turns": [{"speaker": who, "text": text} for who, text in [*A, ("system", COMPANY)]]},
        {"turns": [{"role": who, "text": text} for who, text in A]},
        {"turns": [{"who": who, "text": text} for who, text in A]},
        {
            "turns": [
                {"speaker": "agent", "text": HELLO},
                {"speaker": "caller", "text": "杭州市西湖区文三路9", "is_final": False},
                {"speaker": "caller", "text": FIRST, "is_final": True},
            ]
        },
        table("is_final", "true", "false", "true", rows=[ROWS[0], "客户,杭州市西", ROWS[1]]),
    ],
    ids=range(20),
)
def test_only_what_was_said_is_a_turn(calls_in, content):
    assert calls_in(content) == [A]


def test_python_reads_calls_with_their_time_and_the_users_columns(tmp_path):
    content = table(
        "通话ID,时间,坐席工号,得分",
        *("a,2026-03-01T10:00:00Z,8001,0.9", "a,2026-03-01T10:00:05Z,,0.8"),
        *("b,2026-03-02T10:00:00Z,8002,0.7", "b,2026-03-02T10:00:05Z,8002,0.6"),
    )
    first, second = menpai.read_calls(str(save(tmp_path / "calls.csv", content)))
    began = datetime.fromisoformat(first.pop("began_at"))
    assert began == datetime(2026, 3, 1, 10, tzinfo=timezone.utc)
    turns = [{"speaker": who, "text": text, "alternatives": []} for who, text in A]
    assert (first.pop("region"), first.pop("purpose")) == (None, None)
    assert first == {"call_id": "a", "meta": {"坐席工号": "8001"}, "turns": turns, "remarks": []}
    assert second["meta"] == {"坐席工号": "8002"}


@pytest.mark.parametrize(
    "content",
    [
        f"通话时间：2026年3月1日 15时30分 主叫号码：13800000001\n{TEXT_A}",
        f'通话ID,开始时间,主叫号码,内容\nc,2026/3/1 下午3:30,13800000001,"{TEXT_A}"',
        table("日期,时间,主叫号码", *["2026-03-01,15:30:00,13800000001"] * 2, rows=ROWS[:2]),
        table("日期,时间,主叫号码", *["46082,15:30:00,13800000001"] * 2, rows=ROWS[:2]),
        table("呼叫时间,主叫号码", *["20260301153000,13800000001"] * 2, rows=ROWS[:2]),
        {"began_at": "2026-03-01 15:30", "meta": {"主叫号码": "13800000001"}, "turns": []},
        {"start_time": "2026-03-01 15:30", "主叫号码": 13800000001, "turns": []},
    ],
    ids=range(7),
)
def test_a_calls_time_and_number_wherever_they_stand(tmp_path, content):
    (call,) = menpai.read_calls(save(tmp_path / "call", content))
    assert call["began_at"].startswith("2026-03-01T15:30:00")
    assert call["meta"]["主叫号码"] == "13800000001"


def test_a_date_that_could_be_two_is_pointed_out(tmp_path):
    content = table("日期", "01/03/2026", "01/03/2026", rows=ROWS[:2])
    (call,) = menpai.read_calls(save(tmp_path / "call", content))
    assert call["began_at"] is None and "01/03/2026 is not used" in call["remarks"][0]


def test_a_third_person_who_speaks_first_is_no_heading(calls_in):
    (turns,) = calls_in(f"李四：{SECOND}\n{TEXT_A}李四：好")
    assert [text for _, text in turns] == [SECOND, HELLO, FIRST, "好"]


def test_python_raises_on_a_bad_file_unless_it_is_told_to_go_on(tmp_path):
    save(tmp_path / "a.txt", "采购清单")
    save(tmp_path / "b.txt", TEXT_A)
    with pytest.raises(menpai.InputError, match="not a transcript"):
        list(menpai.read_calls(tmp_path))
    errors = []
    assert [c["call_id"] for c in menpai.read_calls(tmp_path, on_error=errors.append)] == ["b"]
    assert len(errors) == 1
