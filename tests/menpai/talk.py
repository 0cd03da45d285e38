"""Random talk for property tests, and what must hold of any result."""

import json

from hypothesis import strategies as st

from menpai.result import ADDRESS_KEYS
from tests.running import CALL

WORDS = [
    *CALL, "杭州", "余航区", "朝阳区", "东莞", "长安镇", "文三路", "北段", "18号", "附2号",
    "翠竹苑", "东区", "三栋", "5-2-301", "二", "对", "不对", "不是", "改成", "对面", "重新来",
    "文化的文", "木子李", "Boy的B", "最后一位是七", "不是南路是北路", "原来在", "搬到", "从",
    "三百", "路", "号", "三洞", "等一下", "不知道", "几单元？", "是吗", "我叫", "13800001234",
    "放驿站", "，", " ", "😀", "{0}", "/",
]  # fmt: skip
texts = st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=5).map("".join)
storable = texts.map(lambda text: text.replace("\0", ""))


def assert_sound(result):
    assert json.loads(json.dumps(result)) == result
    assert set(result["address"]) <= set(ADDRESS_KEYS)
    in_fields = "".join(filter(None, result["address"].values()))
    assert set(in_fields) <= set(result["formatted"] or "")
    assert all(0 <= field["confidence"] <= 1 for field in result["fields"].values())
    if result["verdict"] == "accept":
        assert result["address"]["province"] and not result["doubts"] and not result["missing"]
    assert result["doubts"] or result["verdict"] != "confirm"
    assert result["missing"] or result["verdict"] != "incomplete"
