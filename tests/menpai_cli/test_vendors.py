"""Vendors' output that is not simply a list of sentences."""

from urllib.parse import urlencode

import pytest

from tests.menpai_cli.commands import json_lines, objects, read, run, save

ASK, ANSWER = "请问送到哪里？", "青禾路18号"
PAIR = [("agent", ASK), ("caller", ANSWER)]
UNLABELLED = [(None, ASK), (None, ANSWER)]
SMALL_TALK = "这个订单我们这边已经帮您查过了预计明天可以发货"


@pytest.fixture
def call_in(tmp_path):
    def call_in(content):
        (call,) = read(save(tmp_path / "call", content))
        return call

    return call_in


@pytest.mark.parametrize("end", ["。", " <|zh|><|NEUTRAL|><|Speech|><|woitn|>"])
@pytest.mark.parametrize("keys", [{"mode": "offline"}, {"key": "k"}])
def test_a_whole_recording_is_cut_into_sentences(call_in, keys, end):
    _, turns = call_in({**keys, "text": (SMALL_TALK + end) * 100 + ANSWER})
    assert [text.rstrip("。") for _, text in turns] == [SMALL_TALK] * 100 + [ANSWER]


def test_a_recording_with_no_marks_at_all_loses_no_word(call_in):
    _, turns = call_in({"mode": "offline", "text": " ".join(SMALL_TALK * 100) + ANSWER})
    assert "".join(text for _, text in turns) == SMALL_TALK * 100 + ANSWER
    assert turns[-1][1].endswith(ANSWER)


def test_tags_are_not_words(call_in):
    said = [{"text": f"<|Speech|>{text}<|/Speech|><|NEUTRAL|>"} for text in (ASK, ANSWER)]
    assert call_in({"transcripts": [{"sentences": said}]})[1] == UNLABELLED


def captions(*texts):
    cues = (f"00:{n:02}.000 --> 00:{n + 1:02}.000\n{text}\n\n" for n, text in enumerate(texts))
    return "WEBVTT\n\n" + "".join(cues)


@pytest.mark.parametrize(
    "content",
    [
        captions(ASK, "<ruby>青<rp>(</rp><rt>qīng</rt><rp>)</rp>禾<rt>hé</ruby>路18号"),
        captions(f" \n{ASK}", f"{ASK}\n ", f"{ASK}\n{ANSWER}", f"{ANSWER}\n "),
        captions("请问", ASK, "青禾", "青禾路1", ANSWER),
    ],
    ids=["ruby", "rolling", "growing"],
)
def test_captions_give_each_word_once(call_in, content):
    assert call_in(content)[1] == UNLABELLED


def word(content, start, **labels):
    times = {"start_time": str(start), "end_time": str(start + 0.4)} if start else {}
    return {**times, **labels, "alternatives": [{"confidence": "0.9", "content": content}]}


def amazon(items, **more):
    results = {"transcripts": [{"transcript": ASK + ANSWER}], "items": items, **more}
    return {"jobName": "job", "status": "COMPLETED", "results": results}


QUESTION = [word("请问", 0.5), word("送到哪里", 1), word("？", None)]
REPLY = [word("青禾路", 1.5), word("18", 2), word("号", 2.5)]


def test_amazon_transcribe(call_in):
    assert call_in(amazon(QUESTION + REPLY)) == call_in(amazon([])) == ("job", UNLABELLED)
    paused = [word("请问送到哪里", 0.5), word(ANSWER, 3)]
    assert call_in(amazon(paused))[1] == [(None, ASK[:-1]), (None, ANSWER)]
    sides = list(enumerate([QUESTION, REPLY]))
    segments = [{"speaker_label": f"spk_{n}", "items": items} for n, items in sides]
    assert call_in(amazon(QUESTION + REPLY, speaker_labels={"segments": segments}))[1] == PAIR
    channels = [{"channel_label": f"ch_{n}", "items": items} for n, items in sides]
    assert call_in(amazon([], channel_labels={"channels": channels}))[1] == PAIR


def test_tencents_callback(call_in):
    text = f"[0:0.300,0:1.900,0]  {ASK}\n[0:2.400,0:6.100,1]  {ANSWER}\n"
    body = {"code": 0, "requestId": 1, "text": text, "message": "", "resultDetail": ""}
    assert call_in(urlencode(body)) == ("call", PAIR)


def test_volcengines_rival_readings_are_not_said(call_in):
    best = [{"text": ASK, "start_time": 200}, {"text": ANSWER, "start_time": 2400}]
    rival = [{"text": "清河路80号", "start_time": 2400}]
    result = [{"text": "", "utterances": best}, {"text": "", "utterances": rival}]
    assert call_in({"reqid": "r", "result": result}) == ("r", UNLABELLED)


def test_huaweis_result_and_stream(call_in):
    def message(*texts, final=True):
        segments = [{"is_final": final, "result": {"text": text, "score": 1}} for text in texts]
        return {"resp_type": "RESULT", "trace_id": "t", "segments": segments}

    start, end = ({"resp_type": kind, "trace_id": "t"} for kind in ("START", "END"))
    log = json_lines(start, message(ASK), message("清河", final=False), message(ANSWER), end)
    assert call_in(message(ASK, ANSWER)) == call_in(log) == ("t", UNLABELLED)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ({"TaskId": "T1", "StatusText": "SUCCESS", "StatusCode": 21050000}, "receipt"),
        ({"err_no": 3301, "err_msg": "speech quality error"}, "its keys: err_no, err_msg"),
        ({"ok": -1, "err_no": 26605, "failed": "处理中"}, "iFlytek job failed (26605, 处理中)"),
        ({"TranscriptionJob": {"TranscriptionJobStatus": "QUEUED"}}, "not finished (QUEUED)"),
        ("code=10000&requestId=1&message=bad+audio", "Tencent job failed (10000, bad audio)"),
        ({"reqid": "r", "code": 1013, "message": "silent"}, "Volcengine job failed (1013, silent)"),
        ({"resp_type": "ERROR", "error_code": "SIS.0032"}, "Huawei job failed (SIS.0032)"),
        (b"RIFF\x24\0\0\0WAVEfmt ", "a recording; menpai does not recognise speech"),
        (b"ID3\x03\0\0\0", "needs the transcript"),
        ("客戶：台北市中山路18號".encode("big5"), "not text in UTF-8, GBK or UTF-16"),
        ("客戶：高雄市苓雅區".encode("big5"), "Big5"),
    ],
    ids=range(11),
)
def test_what_is_no_transcript_is_named_for_what_it_is(call_in, content, cause):
    assert cause in call_in(content)


def test_a_folder_of_recordings_needs_transcripts(tmp_path, db_url):
    done = run("replay", save(tmp_path / "in" / "a.wav", b"\0").parent)
    assert done.exit_code == 1 and "needs the transcript" in done.stderr


@pytest.mark.parametrize(
    ("faint", "verdict"), [("不对，是996号", "confirm"), ("谢谢观看", "accept")]
)
def test_silence_that_holds_a_correction_casts_doubt(tmp_path, db_url, faint, verdict):
    address = "浙江省杭州市余杭区文一西路969号"
    segments = [
        {"text": ASK, "speaker": "坐席"},
        {"text": address, "speaker": "客户"},
        {"text": faint, "speaker": "客户", "no_speech_prob": 0.9, "avg_logprob": -1.5},
    ]
    done = run("replay", save(tmp_path / "call.json", {"segments": segments}), "--json")
    (result,) = objects(done)
    assert (result["formatted"], result["verdict"]) == (address, verdict)
    assert len(result["turns"]) == 2 and faint in done.stderr
