"""The recipient's name and phone in a turn."""

from collections.abc import Iterator

from menpai.evidence import Mention
from menpai.language import cue
from menpai.phones import find_phones

_NAME = "(?P<name>(?=<surname>)(?:[一-鿿]{1,2}<title>|[一-鿿]{2,4}?))(?=<gap>|电话|手机|就行|收|$)"
_ANSWER = (
    "(?:<gap>|免贵|[我是叫写就]){0,8}"
    "(?:姓(?P<surname>[一-鿿]{1,2}?)|(?P<name>[一-鿿·]{2,8}?))(?:<gap>|$)"
)
_CONFIDENCE = {"phone": 0.95, "name": 0.8}


def find_contact(text: str, asked: str | None) -> Iterator[Mention]:
    for start, end, number in find_phones(text):
        yield Mention("phone", text[start:end], number, start, end, _CONFIDENCE["phone"])
    found = cue(f"<introduction>{_NAME}").search(text)
    if not found and asked == "name":
        found = cue(_ANSWER).match(text)
    if found and not cue("<small_talk>|本人").search(name := found[found.lastgroup or 0]):
        yield Mention("name", name, name, *found.span(found.lastgroup or 0), _CONFIDENCE["name"])
