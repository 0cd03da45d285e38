"""The example bot, trained by `rasa train`, run by `rasa run` and spoken to over REST."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from urllib.request import Request, urlopen

import pytest

from tests.receiver import Receiver
from tests.running import rows

EXAMPLE = Path(__file__).parents[2] / "examples" / "shop_bot"
RASA = [sys.executable, "-m", "rasa"]

CHANGE = "我要改地址"
PIECES = ["长沙市岳麓区", "枫林三路208号", "桂语山居6栋1单元1502室"]
FIRST = "湖南省长沙市岳麓区枫林三路208号桂语山居6栋1单元1502室"
SECOND = "浙江省杭州市余杭区文一西路969号翠竹苑3栋2单元1201室"
ASKS_PHONE = "请留一个联系电话。"
DELIVERY_TIME = "下单后两天内送到。"


class Bot:
    def __init__(self, folder):
        self.folder = shutil.copytree(
            EXAMPLE, folder / "bot", ignore=shutil.ignore_patterns("models", ".rasa")
        )
        self.db_url = f"sqlite:///{folder / 'calls.db'}"
        self.log = folder / "rasa.log"
        self.env = {**os.environ, "MENPAI_DB": self.db_url, "RASA_TELEMETRY_ENABLED": "false"}
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]

    def ask(self, route, body=None):
        data = None if body is None else json.dumps(body).encode()
        request = Request(f"http://127.0.0.1:{self.port}/{route}", data)
        with urlopen(request, timeout=120) as answer:
            return json.load(answer)


class Caller:
    def __init__(self, bot, sender):
        self.bot, self.sender = bot, sender

    def says(self, *messages):
        """The bot's lines in answer to the last message."""
        for message in messages:
            body = {"sender": self.sender, "message": message}
            answers = self.bot.ask("webhooks/rest/webhook", body)
        return [answer["text"] for answer in answers]

    def agrees(self):
        """The engine may check one part before it reads back the whole."""
        lines = self.says("对的")
        return self.says("对的") if self.slots("address_status") == ("open",) else lines

    def tracker(self, route="tracker", body=None):
        return self.bot.ask(f"conversations/{self.sender}/{route}", body)

    def slots(self, *names):
        slots = self.tracker()["slots"]
        return tuple(slots[name] for name in names)

    def last_parsed(self):
        return [e["parse_data"] for e in self.tracker()["events"] if e["event"] == "user"][-1]

    def intent(self):
        return self.last_parsed()["intent"]["name"]

    def stored_turns(self):
        query = (
            "SELECT text FROM turns WHERE call_id LIKE :calls AND speaker = 'caller' "
            "ORDER BY created_at, position"
        )
        return [text for (text,) in rows(self.bot.db_url, query, calls=f"{self.sender}-%")]

    def stored_statuses(self):
        query = "SELECT status FROM calls WHERE id LIKE :calls ORDER BY created_at"
        return [status for (status,) in rows(self.bot.db_url, query, calls=f"{self.sender}-%")]


@pytest.fixture(scope="module")
def receiver():
    with Receiver() as running:
        yield running


@pytest.fixture(scope="module")
def bot(tmp_path_factory, receiver):
    bot = Bot(tmp_path_factory.mktemp("shop"))
    bot.env |= receiver.settings
    place = {"cwd": bot.folder, "env": bot.env}
    trained = subprocess.run([*RASA, "train"], capture_output=True, text=True, timeout=900, **place)
    assert trained.returncode == 0, trained.stderr
    options = f"--interface 127.0.0.1 --port {bot.port} --enable-api".split()
    with bot.log.open("w") as log:
        process = subprocess.Popen([*RASA, "run", *options], stdout=log, stderr=log, **place)
    try:
        for _ in range(300):
            assert process.poll() is None, bot.log.read_text()
            with suppress(OSError):
                socket.create_connection(("127.0.0.1", bot.port)).close()
                break
            time.sleep(1)
        assert Caller(bot, "first").says("你好"), bot.log.read_text()
        yield bot
    finally:
        process.kill()
        process.wait()


@pytest.fixture
def caller(bot, request):
    yield Caller(bot, request.node.name)
    log = bot.log.read_text()
    assert "not defined in the domain" not in log
    assert "Traceback" not in log
    assert "枫林三路" not in log


def sign_in(address):
    return "/sign_in" + json.dumps({"known_address": address})


def test_the_form_asks_our_questions_and_its_slot_waits_for_a_yes(caller):
    (question,) = caller.says(CHANGE)
    assert "地址" in question
    (question,) = caller.says(PIECES[0])
    assert "路" in question
    (read_back,) = caller.says(*PIECES[1:])
    assert "桂语山居6栋1单元1502室" in read_back
    assert caller.slots("address", "delivery_city", "address_so_far") == (None, None, FIRST)
    assert caller.says("对的") == [ASKS_PHONE]
    assert caller.slots("address", "delivery_district") == (FIRST, "岳麓区")
    assert caller.says("13800138000") == [
        f"收货地址已改为{FIRST}，由长沙市的仓库发货，联系电话13800138000。"
    ]
    assert caller.stored_turns() == [*PIECES, "对的"]
    assert caller.stored_statuses() == ["confirmed"]


def test_talk_outside_the_form_is_the_bots_own(caller):
    assert "没有门店" in caller.says("你们在北京有门店吗")[0]
    entities = caller.last_parsed()["entities"]
    assert [(entity["entity"], entity["value"]) for entity in entities] == [("city", "北京")]
    assert caller.says("我要查订单") == ["请问您的订单号是多少？"]
    assert caller.says("DD20249999") == ["订单DD20249999正在派送。"]
    assert caller.stored_statuses() == []
    assert "北京" not in caller.says(CHANGE)[0]
    caller.says(FIRST, "对的", "13800138000")
    assert caller.says("谢谢") == ["不客气。"]
    assert "没有门店" in caller.says("上海有实体店吗")[0]
    assert caller.slots("address", "city") == (FIRST, "上海")
    assert caller.stored_turns() == [FIRST, "对的"]


def test_questions_during_the_form_keep_their_intent(caller):
    (question,) = caller.says(CHANGE, PIECES[0])
    for _ in range(4):
        assert caller.says("多久能送到") == [DELIVERY_TIME, question]
    assert caller.says("你们在北京有门店吗")[1:] == [question]
    assert caller.intent() == "ask_store"
    assert caller.says(*PIECES[1:], "对的") == [ASKS_PHONE]
    assert caller.stored_turns() == [*PIECES, "对的"]


def test_an_address_in_the_opening_message_is_not_asked_for_again(caller):
    opening = f"我要改地址，收货地址改成{PIECES[0]}"
    (question,) = caller.says(opening)
    assert "路" in question
    assert caller.says("多久能送到") == [DELIVERY_TIME, question]
    caller.says(*PIECES[1:], "对的")
    assert caller.slots("address") == (FIRST,)
    assert caller.stored_turns() == [opening, *PIECES[1:], "对的"]


def test_an_order_number_in_the_same_form_is_no_address_turn(caller):
    opening = f"我要退货，我在{PIECES[0]}"
    assert caller.says(opening) == ["请问您的订单号是多少？"]
    (question,) = caller.says("DD20249999")
    assert "路" in question
    caller.says(PIECES[1], "订单号是DD20248888", PIECES[2])
    assert caller.says("对的") == [f"订单DD20248888的退货，快递员会到{FIRST}取件。"]
    assert caller.stored_turns() == [opening, *PIECES[1:], "对的"]


def test_a_no_and_a_correction_reach_the_engine(caller):
    caller.says(CHANGE, FIRST, "不对")
    assert caller.intent() == "give_address"
    caller.says("是1503室", "对的")
    assert caller.slots("address") == (FIRST.replace("1502", "1503"),)


def test_a_phone_that_came_with_the_address_is_not_asked_for(caller):
    (done,) = caller.says(CHANGE, f"{FIRST}，电话13800138000", "对的")
    assert done.endswith("联系电话13800138000。")


@pytest.mark.parametrize("again", [CHANGE, "/change_address"], ids=["words", "button"])
def test_a_second_address_starts_afresh(caller, again):
    caller.sender = f"second-{len(again)}"
    first_question = caller.says(CHANGE)
    caller.says(f"{FIRST}，电话13800138000", "对的")
    assert caller.says(again) == first_question
    assert caller.slots("address", "delivery_city", "phone") == (None, None, None)
    assert caller.says(SECOND, "对的", "13900139000") == [
        f"收货地址已改为{SECOND}，由杭州市的仓库发货，联系电话13900139000。"
    ]
    assert caller.stored_statuses() == ["confirmed", "confirmed"]


def test_a_second_address_can_be_volunteered(caller):
    caller.says(CHANGE, FIRST, "对的", "13800138000")
    (question,) = caller.says("我要改地址，收货地址改成杭州市余杭区")
    assert "路" in question
    caller.says("文一西路969号翠竹苑3栋2单元1201室", "对的")
    assert caller.slots("address") == (SECOND,)


def test_cancelling_leaves_the_form_by_the_default_rule(caller):
    (goodbye,) = caller.says(CHANGE, PIECES[0], "算了，不用了")
    if caller.slots("address_status") == ("open",):
        assert "取消" in goodbye  # Unless it is sure, the engine asks first.
        (goodbye,) = caller.says("对的")
    assert caller.intent() == "address_cancelled"
    assert caller.slots("address", "address_reply") == (None, goodbye)
    assert caller.tracker()["active_loop"] == {}
    assert caller.stored_statuses() == ["cancelled"]
    caller.says(CHANGE, SECOND, "对的")
    assert caller.slots("address") == (SECOND,)


def test_asking_for_a_person_reaches_the_bots_rule(caller):
    assert caller.says(CHANGE, PIECES[0], "转人工") == ["好的，正在为您转接人工客服。"]
    assert caller.slots("address", "address_so_far") == (None, "湖南省长沙市岳麓区")
    assert caller.stored_statuses() == ["handed_over"]


def test_three_failed_tries_reach_the_bots_rule(caller):
    assert caller.says(CHANGE, *["呜啦呜啦"] * 3) == ["好的，正在为您转接人工客服。"]
    assert caller.stored_statuses() == ["handed_over"]


@pytest.mark.parametrize(
    "idle", [["多久能送到"], ["嗯", "喂"], [""]], ids=["asides", "mixed", "silence"]
)
def test_a_caller_who_never_answers_is_handed_over(caller, idle):
    caller.sender = f"idle-{len(''.join(idle))}"
    caller.says(CHANGE)
    answers = (caller.says(text) for text in idle * (16 // len(idle)))
    assert ["好的，正在为您转接人工客服。"] in answers
    assert caller.stored_statuses() == ["handed_over"]


def test_a_correction_after_the_yes_reopens_the_address_and_the_form_goes_on(caller):
    assert caller.says(CHANGE, FIRST, "是的") == [ASKS_PHONE]
    assert caller.says("哦不对，是1503室") == ["好的，房间号从1502室改成1503室，其他不变，对吗？"]
    assert caller.slots("address", "delivery_city", "phone") == (None, None, None)
    assert caller.says("对的") == [ASKS_PHONE]
    assert caller.says("我的电话是13800138000")[0].startswith(
        f"收货地址已改为{FIRST.replace('1502', '1503')}，由长沙市"
    )
    assert caller.stored_turns() == [FIRST, "是的", "哦不对，是1503室", "对的"]
    assert caller.stored_statuses() == ["confirmed"]


def test_each_form_asks_for_the_address_that_it_wants(caller):
    assert caller.says("我要退货", "DD20249999") == ["请问上门取件的地址是哪里？"]
    caller.says(PIECES[0])
    query = "SELECT purpose FROM actions WHERE call_id = :id"
    assert rows(caller.bot.db_url, query, id=caller.slots("address_call_id")[0]) == [("pick_up",)]
    assert caller.says(CHANGE) == ["请问您的地址是哪里？"]
    caller.says(SECOND, "对的")
    assert caller.slots("address") == (SECOND,)


def test_the_form_goes_on_after_another_form_took_over(caller):
    (question,) = caller.says(CHANGE, PIECES[0])
    assert caller.says("我要查订单") == ["请问您的订单号是多少？"]
    assert caller.says("DD20249999") == ["订单DD20249999正在派送。"]
    assert caller.says(CHANGE) == [question]
    caller.says(*PIECES[1:], "对的")
    assert caller.slots("address") == (FIRST,)
    assert caller.stored_turns() == [*PIECES, "对的"]


def test_an_address_on_file_is_read_back_and_can_be_changed(caller):
    (read_back,) = caller.says(sign_in(FIRST), CHANGE)
    assert "岳麓区" in read_back
    assert caller.slots("address") == (None,)
    caller.says("改成7栋")
    caller.agrees()
    assert caller.slots("address") == (FIRST.replace("6栋", "7栋"),)


def test_an_outbound_call_starts_from_the_address_on_file(caller):
    trigger = {"name": "change_address", "entities": {"known_address": SECOND}}
    (read_back,) = caller.tracker("trigger_intent", trigger)["messages"]
    assert "余杭区" in read_back["text"]
    assert caller.agrees() == [ASKS_PHONE]
    assert caller.slots("address") == (SECOND,)


def test_a_slot_on_file_that_holds_no_address_is_passed_over(caller):
    caller.says(sign_in("无"), CHANGE, SECOND, "对的")
    assert caller.slots("address") == (SECOND,)


def test_a_callers_text_stays_text(caller):
    caller.says(sign_in(FIRST.replace("桂语山居", "桂语{phone}0[山居")))
    for message in (CHANGE, "改成{address}0[1]花园小区", "多久能送到"):
        question = caller.says(message)[-1]
        assert (question,) == caller.slots("address_question")


def test_a_message_past_the_limit_gets_the_question_again(caller):
    (question,) = caller.says(CHANGE, PIECES[0])
    assert caller.says("呜" * 2001)[-1] == question
    assert caller.stored_turns() == PIECES[:1]


def test_parsing_alone_stores_nothing(bot):
    before = rows(bot.db_url, "SELECT count(*) FROM turns")
    assert bot.ask("model/parse", {"text": CHANGE})["intent"]["name"] == "change_address"
    assert rows(bot.db_url, "SELECT count(*) FROM turns") == before


def test_the_plugin_delivers_the_webhook_with_no_server_of_ours(bot, receiver):
    caller = Caller(bot, "announced")
    caller.says(CHANGE, FIRST)
    caller.agrees()
    (call_id,) = caller.slots("address_call_id")
    assert receiver.wait_for(call_id, 2) == ["call.confirmed", "call.ended"]
    assert receiver.events(call_id)[0]["data"]["result"]["formatted"] == FIRST
    caller.says("不对，是1503室")
    assert receiver.wait_for(call_id, 3)[2] == "call.reopened"
