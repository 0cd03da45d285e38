"""The example bot as each release trained it runs without `rasa train`.

A file in releases/ is what `rasa train` made of examples/shop_bot then. It never changes.
"""

import asyncio
from pathlib import Path

import pytest
from rasa.core.agent import Agent
from rasa.core.channels.channel import UserMessage

from menpai import models
from menpai_components.shared import call_service
from tests.running import ADDRESS

RELEASES = sorted(Path(__file__).with_name("releases").glob("*.tar.gz"))
ASKS_PHONE = "请留一个联系电话。"


@pytest.fixture(scope="module", params=RELEASES, ids=lambda path: path.name)
def agent(request, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MENPAI_DB", f"sqlite:///{tmp_path_factory.mktemp('shop') / 'calls.db'}")
        call_service.cache_clear()
        yield Agent.load(request.param)
        call_service().close()
        call_service.cache_clear()


@pytest.fixture
def says(agent, request, caplog):
    def says(*texts, message_id=None):
        for text in texts:
            message = UserMessage(text, sender_id=request.node.name, message_id=message_id)
            answers = asyncio.run(agent.handle_message(message))
        return [answer["text"] for answer in answers]

    yield says
    assert not [record for record in caplog.get_records("call") if record.levelname == "ERROR"]


def test_a_model_is_kept():
    assert RELEASES


def test_it_takes_an_address_and_a_late_correction(says):
    assert says("我要改地址", "长沙市岳麓区", "枫林三路208号桂语山居6栋1单元1502室", "对的") == [
        ASKS_PHONE
    ]
    assert "从1502室改成1503室" in says("哦不对，是1503室")[0]
    assert says("对的") == [ASKS_PHONE]
    assert ADDRESS.replace("1502", "1503") in says("13800138000")[0]


def test_a_message_that_is_delivered_twice_is_heard_once(says):
    says("我要改地址", "长沙市岳麓区")
    assert says(*["呜啦呜啦"] * 4, message_id="m1") == says("呜啦呜啦", message_id="m1")
    assert ADDRESS in says("枫林三路208号桂语山居6栋1单元1502室")[0]


def test_the_tagger_reads_each_message_once(says, monkeypatch):
    read, texts = models.tagger().read, []

    def counted(turn, window=()):
        texts.append(turn.text)
        return read(turn, window)

    monkeypatch.setattr(models.tagger(), "read", counted)
    messages = [
        "我要改地址，收货地址改成杭州市余杭区",
        "多久能送到",
        "文一西路969号翠竹苑3栋2单元1201室",
        "对的",
        "哦不对，是1202室",
        "对的",
    ]
    assert says(*messages) == [ASKS_PHONE]
    assert texts == messages
