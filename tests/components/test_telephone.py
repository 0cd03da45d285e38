"""Keys, silence, rival readings, the bot's mark and a call's own start, on every route."""

import pytest

from tests.running import ADDRESS, rows, texts, turn

WRITTEN = "长沙市岳麓区枫林三路208号桂语山居6栋1单元1502室"
RIVAL = WRITTEN.replace("1502", "1702")
ROUTES = ["chat", "assist", "http"]


def pressed(turn_id, keys):
    return {"type": "turn", "id": turn_id, "keys": keys}


def start(**fields):
    return {"type": "start", "id": "s", **fields}


@pytest.fixture
def call_id(request):
    return "".join(filter(str.isalnum, request.node.name))[-100:]


@pytest.fixture(params=ROUTES)
def send(request, server, call_id):
    """Gives the whole call, or the error that the last frame met."""

    def send(*frames):
        for frame in frames:
            frame = {"speaker": "caller", **frame} if frame["type"] == "turn" else frame
            if request.param == "http":
                path = {"turn": "turns", "start": "start"}[frame["type"]]
                body = {key: value for key, value in frame.items() if key != "type"}
                answer = server.http(f"calls/{call_id}/{path}", body).json()
            else:
                answer = server.talk(call_id, frame, route=request.param)[-1]
        return answer if "message" in answer else server.http(f"calls/{call_id}").json()

    return send


def callers(result):
    return [turn for turn in result["turns"] if turn["speaker"] == "caller"]


@pytest.mark.parametrize(("keys", "status"), [("1", "confirmed"), ("0#", "handed_over")])
def test_keys_answer_the_read_back(send, keys, status):
    result = send(turn(1, WRITTEN), pressed(2, keys))
    assert (result["status"], result["formatted"]) == (status, ADDRESS)
    assert callers(result)[-1]["text"] == keys


def test_silence_is_a_turn_and_a_call_of_it_ends(send):
    first = send(turn(0, "长沙市岳麓区"))
    assert send(turn(1, ""))["question"]["text"] != first["question"]["text"]
    assert send(turn(2, ""), turn(3, ""))["status"] == "handed_over"


def test_the_bot_answers_silence(server):
    *_, reply = server.talk("silent", turn(0, "长沙市岳麓区"), turn(1, ""))
    assert reply["text"] == texts(reply)[-1] == reply["result"]["question"]["text"]


def test_rival_readings_are_kept_and_doubt_a_number(send):
    result = send(*[turn(1, WRITTEN, alternatives=[RIVAL])] * 2)
    assert [turn["alternatives"] for turn in callers(result)] == [[RIVAL]]
    assert [(d["field"], d["cause"]) for d in result["doubts"]] == [("roomno", "rival")]
    assert send(turn(1, WRITTEN))["code"] == "conflict"


def test_a_preview_weighs_them_too(server):
    frame = turn(1, WRITTEN, alternatives=[RIVAL], final=False)
    assert server.talk("previewed", frame)[-1]["result"]["verdict"] == "confirm"


def test_a_call_has_its_own_region_and_purpose(send, server, call_id):
    begun = send(*[start(region="南京市", purpose="pick_up")] * 2)
    assert "取件" in begun["question"]["text"]
    assert send(turn(1, "鼓楼区"))["formatted"] == "江苏省南京市鼓楼区"
    query = "SELECT kind, value, purpose FROM actions WHERE call_id = :id"
    assert rows(server.db_url, query, id=call_id) == [("start", None, "pick_up")]
    assert send(start(region="福州市"))["code"] == "conflict"
    assert send(start(region="福州市", id="late"))["code"] == "refused"


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (pressed(1, "one"), "keys"),
        (turn(1, "不对", keys="1"), "`text` or `keys`"),
        (turn(1, "你好", bot=True), "`bot` goes only with"),
        (turn(1, "长沙", alternatives=["常州"] * 11), "10 texts at most"),
        (start(), "a start needs"),
        (start(region="亚特兰蒂斯"), "region"),
        (start(purpose="return"), "purpose"),
    ],
    ids=range(7),
)
def test_a_wrong_field_is_named_and_nothing_is_stored(send, server, call_id, frame, cause):
    assert cause in send(frame)["message"]
    assert server.http(f"calls/{call_id}").status_code == 404


def test_a_line_that_is_marked_as_the_bots_is_no_persons(server):
    line = turn(2, f"好的，是{ADDRESS}吗", speaker="agent", bot=True)
    frames = turn(1, WRITTEN, speaker="caller"), line, line, pressed(3, "1")
    *_, last = server.talk("marked", *frames, route="assist")
    assert last["result"]["status"] == "confirmed"
    stored = server.http("calls/marked").json()["turns"]
    assert [turn["bot"] for turn in stored] == [False, True, False]


def test_a_replys_speech_is_the_questions_own(server):
    *_, reply = server.talk("spelled", turn(1, "杭州市余杭区宏林路18号鸿琳花园3栋201室"))
    assert reply["speech"] == reply["result"]["question"]["speech"]
    assert reply["speech"].count("的") > reply["text"].count("的")
