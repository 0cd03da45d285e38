"""The bot, replay and `Call` are one engine."""

import json

import pytest

from menpai import Call
from tests.running import menpai, turn

CALLS = {
    "spelled": ["长沙岳麓区闻德路", "十八号", "是文化的文", "对"],
    "moved": ["原来在北京朝阳区建国路8号，现在寄海淀区", "学院路三十号", "最后一位是七"],
    "lost": ["鼓楼区", "呃", "等一下", "呃", "呃"],
}


@pytest.mark.parametrize("name", CALLS)
def test_the_same_turns_give_the_same_result(name, server, db_url):
    call_id = f"one-result-{name}"
    replies = server.talk(call_id, *(turn(str(i), text) for i, text in enumerate(CALLS[name])))
    by_bot = replies[-1]["result"]

    alone, with_the_bots_lines = Call(call_id), Call(call_id)
    for text in CALLS[name]:
        alone.hear(text)
    for said in by_bot["turns"]:
        with_the_bots_lines.hear(said["text"], "bot" if said["bot"] else said["speaker"])
    transcript = json.dumps({"call_id": call_id, "turns": by_bot["turns"]})
    replayed = json.loads(menpai("replay", "-", "--json", stdin=transcript).stdout)

    assert replayed == with_the_bots_lines.result == by_bot
    for key in ("status", "verdict", "address", "question", "other_addresses"):
        assert alone.result[key] == by_bot[key]
