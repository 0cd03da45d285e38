"""Whether a message that comes while the form asks for the address is about the address.

The bot's classifier has never seen an address, and gives any text some intent. So the engine goes
first, and the classifier gets what the engine makes nothing of.
"""

import re
from collections.abc import Callable

from menpai.result import CallResult, Result

_QUESTION = re.compile(r"[吗么呢?？]\W*$|有没有|能不能|怎么|多久|多少钱|几[天点]|什么时候")
_DIVISIONS = {"province", "city", "district", "town"}
# A message that does to the call only what one of these would do has not been understood. The
# bot words its reply to a short one and to a long one differently.
_BESIDE_THE_POINT = ("你们几点下班", "你们明天晚上几点钟下班")
# A classifier that is this sure has seen the phrase: 取消订单 is not about the address.
_SURE = 0.9


def is_about_address(
    text: str, claim: float, before: Result, preview: Callable[[str], CallResult]
) -> bool:
    """`claim` is the classifier's confidence in an intent that the bot has its own answer to."""
    after = preview(text)
    if _gist(after) == _gist(before):
        return False
    if any(_gist(after) == _gist(preview(other)) for other in _BESIDE_THE_POINT):
        return False
    if after["status"] in ("cancelled", "handed_over"):
        return claim < _SURE
    # 你们在北京有门店吗 names a place, and gives no address.
    labels = {entity["label"] for entity in after["turns"][-1]["entities"]}
    return not (labels and labels <= _DIVISIONS and _QUESTION.search(text))


def _gist(result: Result) -> tuple[object, ...]:
    question = result["question"] and result["question"]["text"]
    return result["status"], result["formatted"], result["name"], result["phone"], question
