"""The vendors' JSON, subtitles and plain text, up to the turns that the engine is given."""

import json

import pytest

from tests.menpai_cli.commands import EXAMPLES, TRANSCRIPTS, json_lines, read, save

TURNS = [
    ("agent", "您好，请问送到哪里？"),
    ("caller", "我在长沙岳麓区。"),
    ("agent", "哪条路，多少号？"),
    ("caller", "枫林三路208号，桂语山居6栋1单元1502。"),
]
ASK, ANSWER = "请问送到哪里？", "青禾路18号"
PAIR = [("agent", ASK), ("caller", ANSWER)]


def example(name):
    return json.loads((EXAMPLES / "transcripts" / name).read_text("utf-8"))


@pytest.fixture
def turns_of(tmp_path):
    def turns_of(content, **choices):
        ((_, turns),) = read(save(tmp_path / "call", content), **choices)
        return turns

    return turns_of


@pytest.mark.parametrize("path", TRANSCRIPTS, ids=lambda path: path.name)
def test_each_example_is_the_same_call(path):
    unlabelled = path.stem in ("whisper", "funasr-stream")
    assert read(path)[0][1] == [(None if unlabelled else who, text) for who, text in TURNS]


@pytest.mark.parametrize("path", TRANSCRIPTS, ids=lambda path: path.name)
@pytest.mark.parametrize(
    ("encoding", "line_end"),
    [("utf-8-sig", "\r\n"), ("gbk", "\r\n\r\n"), ("utf-16", "\r\n"), ("utf-8", " \r")],
)
def test_encoding_line_ends_and_suffix_change_nothing(tmp_path, path, encoding, line_end):
    text = path.read_text("utf-8").replace("\n", line_end)
    assert read(save(tmp_path / f"{path.stem}.dat", text, encoding)) == read(path)


def test_ids_come_from_the_content_or_else_the_files_name():
    assert [read(path)[0][0] for path in TRANSCRIPTS] == [
        "bailian-001", "ali-001", "ticket-001", "amazon-001", "captions", "dialogue", "stream-001",
        "funasr-001", "iflytek-001", "calls-001", "turns-001", "subtitles", "tencent", "whisper",
    ]  # fmt: skip


def test_alibaba_mono_saved_as_stereo_is_heard_once(turns_of):
    sentences = [
        {"channel_id": channel, "speaker_id": str(start), "begin_time": start, "text": text}
        for channel in (1, 0)
        for start, text in enumerate((ASK, ANSWER))
    ]
    assert turns_of({"status_text": "SUCCESS", "result": {"sentences": sentences}}) == PAIR


def test_a_recording_with_no_speech_is_a_call_with_no_turns(turns_of):
    assert turns_of({"TaskId": "t", "StatusText": "SUCCESS_WITH_NO_VALID_FRAGMENT"}) == []


def test_tencents_result_string_is_read_wherever_it_stands(turns_of):
    result = f"[1:2.400,1:6.100,1]  {ANSWER}\n[0:9.300,0:11.900,0]  {ASK}\n"
    assert turns_of({"Data": {"Status": 2, "Result": result, "ResultDetail": None}}) == PAIR
    assert turns_of(result) == PAIR


def test_iflyteks_other_shapes(turns_of):
    lattice = json.loads(example("iflytek.json")["content"]["orderResult"])["lattice"]
    decoded = [{"json_1best": json.loads(node["json_1best"])} for node in lattice]
    assert turns_of({"lattice2": decoded}) == TURNS
    rows = [
        {"bg": "900", "onebest": ASK, "speaker": "2"},
        {"bg": "2400", "onebest": ANSWER, "speaker": "1"},
    ]
    assert turns_of({"ok": 0, "err_no": 0, "data": json.dumps(rows)}) == PAIR
    assert turns_of(rows) == PAIR


def test_funasrs_other_shapes(turns_of):
    sentences = [{"sentence": ASK, "spk": 0}, {"text": ["青", "禾", "路", "18", "号"], "spk": 1}]
    assert turns_of([{"key": "k", "sentence_info": sentences}]) == PAIR
    plain = {"key": "k", "text": f"<|zh|>{ASK}青 禾 路18号"}
    assert turns_of([plain]) == [(None, ASK), (None, ANSWER)]


def test_a_funasr_log_is_parted_by_name_and_by_opening_message(tmp_path):
    def message(name, mode, text):
        return {"wav_name": name, "mode": f"2pass-{mode}", "text": text, "is_final": True}

    log = json_lines(
        message("a", "online", "清河"),
        message("b", "online", "杭州"),
        message("a", "offline", ANSWER),
        message("b", "online", "余杭"),
        {"is_speaking": False},
        {"wav_name": "a", "mode": "2pass", "is_speaking": True},
        message("a", "offline", "长沙"),
        {"is_end": True},
    )
    assert read(save(tmp_path / "log", log)) == [
        ("a", [(None, ANSWER)]),
        ("b", [(None, "杭州余杭")]),
        ("a", [(None, "长沙")]),
    ]


def test_whisper_drops_silence_and_keeps_a_number_whole(turns_of):
    segments = [
        {"start": 0, "end": 2, "text": "北京市", "no_speech_prob": 0.9, "avg_logprob": -1.5},
        {"start": 2, "end": 3, "text": ASK, "speaker": "SPEAKER_01"},
        {"start": 3, "end": 4, "text": " 青禾路1", "speaker": "SPEAKER_00"},
        {"start": 4, "end": 5, "text": "8号", "speaker": "SPEAKER_00"},
    ]
    assert turns_of({"segments": segments}) == PAIR


def test_contact_lens_looks_its_roles_up(turns_of):
    people = [
        {"ParticipantId": "x", "ParticipantRole": "CUSTOMER"},
        {"ParticipantId": "y", "ParticipantRole": "AGENT"},
    ]
    said = [{"ParticipantId": "y", "Content": ASK}, {"ParticipantId": "x", "Content": ANSWER}]
    assert turns_of({"Participants": people, "Transcript": said}) == PAIR


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        ({"TaskId": "t", "StatusText": "QUEUEING"}, "Alibaba job is not finished (QUEUEING)"),
        ({"StatusText": "FILE_DOWNLOAD_FAILED"}, "Alibaba job failed (FILE_DOWNLOAD_FAILED)"),
        ({"output": {"task_status": "FAILED", "message": "no audio"}}, "failed (FAILED, no audio)"),
        ({"output": {"task_status": "SUCCEEDED"}}, "transcription_url"),
        ({"Response": {"Data": {"Status": 1, "StatusStr": "doing"}}}, "not finished (doing)"),
        ({"Data": {"Status": 3, "Result": "", "ErrorMsg": "bad audio"}}, "failed (bad audio)"),
        ({"Response": {"RequestId": "r", "Error": {"Code": "NoSuchTask"}}}, "failed (NoSuchTask)"),
        ({"code": "000000", "content": {"orderInfo": {"status": 3}}}, "not finished (status 3)"),
        ({"content": {"orderInfo": {"status": -1, "failType": 2}}}, "failed (failType 2)"),
        ({"code": "26600", "descInfo": "转写失败"}, "iFlytek job failed (26600, 转写失败)"),
        ({"JobStatus": "FAILED", "FailureReason": "no audio"}, "Amazon job failed (no audio)"),
        ({"CallAnalyticsJob": {"CallAnalyticsJobStatus": "QUEUED"}}, "not finished (QUEUED)"),
        ({"text": "杭州"}, "use `menpai parse --file`"),
        ({"turns": [{"text": None}]}, "$.turns[0].text"),
        ("采购清单\n苹果\n", "not a transcript"),
        ("WEBVTT\n\n00:0x.000 --> 00:02.000\n客户：你好\n", "line 3: the cue's times"),
    ],
)
def test_a_file_with_no_transcript_names_the_cause(tmp_path, document, cause):
    (fault,) = read(save(tmp_path / "job", document))
    assert fault.startswith(str(tmp_path / "job")) and cause in fault


def test_a_bad_ticket_leaves_the_others(tmp_path):
    tickets = [{"tid": "bad"}, *example("alibaba-tickets.json")["tickets"]]
    fault, call = read(save(tmp_path / "t", {"tickets": tickets}))
    assert "ticket 1: Object missing required field `dialogue`" in fault
    assert call == ("ticket-001", TURNS)


def cues(*texts):
    return "".join(
        f"{n}\n00:00:{n:02},000 --> 00:00:{n + 1:02},000\n{text}\n\n"
        for n, text in enumerate(texts, 1)
    )


@pytest.mark.parametrize(
    "content",
    [
        cues(f"坐席：{ASK}", "客户：青禾路1", "8号"),
        cues(f"坐席：{ASK}", "客户：青禾路1", "客户：8号"),
        cues(f"- A: {ASK}\n- B: 青禾\n路18号"),
        cues(
            f"<i>坐席：{ASK}</i>",
            "客户：<u>青禾路</u>18号",
            f"客户：{ANSWER}",
            "客户：青禾路<u>18号</u>",
        ),
        f"WEBVTT 北京\n\nNOTE 上海\n\n开场\n00:01.000 --> 00:02.000 align:start\n"
        f"<v.a 小王>{ASK}</v>\n\n"
        f"NOTE\n广州\n\n地址\n00:02.000 --> 00:03.000\n<v Li Ming>青禾路<00:02.500>18&#21495;\n",
    ],
    ids=range(5),
)
def test_subtitles(turns_of, content):
    assert turns_of(content) == PAIR


def test_subtitles_keep_a_last_line_of_digits_and_an_echo(turns_of):
    found = turns_of(cues("青禾路18", "18号是吧", "3单元\n301"))
    assert [text for _, text in found] == ["青禾路18", "18号是吧", "3单元301"]


@pytest.mark.parametrize(
    "content",
    [
        f"北京分公司通话记录\n通话时间：2026-03-01 10:00:00\n\n座席: {ASK}\n\n用户 ： {ANSWER}",
        f"[00:00:05] 客户：{ANSWER}\n[00:00:01] 客服小王：{ASK}",
        f"2026-03-01 10:00:01 坐席(8001)：{ASK}\n2026-03-01 10:00:05 王先生：{ANSWER}",
        f"坐席 [00:01]：{ASK}\n客户(00:05)：{ANSWER}",
        f"【机器人】{ASK}\n【来电人】{ANSWER}",
        f"说话人 2 00:01\n{ASK}\n说话人 1 00:05\n{ANSWER}",
        f"1. Agent: {ASK}\n2. Customer: {ANSWER}",
        f"0：{ASK}\n1：{ANSWER}",
        f"坐席：{ASK} 客户：{ANSWER}",
        f"[23:59:58] 坐席：{ASK}\n[00:00:03] 客户：{ANSWER}",
    ],
    ids=range(10),
)
def test_plain_text(turns_of, content):
    assert turns_of(content) == PAIR


def test_a_colon_in_what_is_said_loses_nothing(turns_of):
    text = "坐席：尊敬的客户：您好\n客户：你记一下\n地址：青禾路18号\n10:30以后在家\n桂语山居：6栋"
    assert turns_of(text) == [
        ("agent", "尊敬的客户：您好"),
        ("caller", "你记一下"),
        ("caller", "地址：青禾路18号"),
        ("caller", "10:30以后在家"),
        (None, "桂语山居：6栋"),
    ]


def test_plain_text_may_hold_several_calls(tmp_path):
    text = (
        f"通话ID：a\n-----\n坐席：{ASK}\n客户：{ANSWER}\n通话ID：b\n客户：长沙\n=====\n客户：杭州"
    )
    first, second, third = read(save(tmp_path / "day.txt", text))
    assert (first, second) == (("a", PAIR), ("b", [("caller", "长沙")]))
    assert third[0].startswith("day~") and third[1] == [("caller", "杭州")]
