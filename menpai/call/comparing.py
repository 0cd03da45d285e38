"""Whether two mentions are of one thing, of like things, or of rivals."""

import re
from difflib import SequenceMatcher

from menpai.characters import sound_alike
from menpai.evidence import PLACE, Mention
from menpai.gazetteer.names import stem
from menpai.gazetteer.paths import may_agree
from menpai.gazetteer.table import Form, gazetteer
from menpai.language import cue
from menpai.numbers import is_number, to_digits

_SAME_NAME = 0.6


def is_same(first: Mention, second: Mention) -> bool:
    """Whether both name one thing: 3栋 and 3幢, 18号 and 18号附2号, or 桂语 and 桂语山居."""
    if first.label != second.label:
        return False
    short, long = sorted((first.value, second.value), key=len)
    if first.label == PLACE:
        mine, theirs = (gazetteer().named(name).keys() for name in (short, long))
        return stem(short) == stem(long) or any(d.level != "town" for d in mine & theirs)
    if is_number(short, first.label):
        return long.startswith(short) or bool(re.search(_alone(core(short)), long))
    # 四村 is not in 十四村.
    return bool(
        re.search(f"(?<![0-9]){re.escape(to_digits(short))}(?![0-9])", to_digits(long))
    ) or (short in long and not re.match("[0-9]", to_digits(short)))


def core(number: str) -> str:
    """A number without its suffix, even a misheard one: 3 for 3栋 and for 3们."""
    return re.sub("(?<=[0-9A-Z])[^0-9A-Z]+$", "", number)


def _alone(number: str) -> str:
    """It is the first number of a longer value, and the whole of that number."""
    return f"^[^0-9A-Z]{{2,}}{re.escape(number)}[^0-9A-Z]*$|^{re.escape(number)}[^0-9A-Z]*$"


def sounds_same(first: Mention, second: Mention) -> bool:
    """As a recogniser may write one name twice. 四栋 is never 十栋."""
    digits = [re.findall("[0-9]+", to_digits(mention.value)) for mention in (first, second)]
    if first.label != second.label or (all(digits) and digits[0] != digits[1]):
        return False
    if is_number(first.value, first.label) and is_number(second.value, first.label) and any(digits):
        return False
    short, long = sorted((stem(first.value), stem(second.value)), key=len)
    if first.label == PLACE:
        is_nested = _lies_in(first, second) or _lies_in(second, first)
        return sound_alike(short, long) and (short == long or not is_nested)
    starts = range(len(long) - len(short) + 1)
    return len(short) > 1 and any(sound_alike(short, long[i : i + len(short)]) for i in starts)


def _lies_in(inner: Mention, outer: Mention) -> bool:
    """Whether one is a division within the other, as 八一镇 is within 巴宜区."""
    above = gazetteer().named(outer.value).keys()
    return any(
        (form is not Form.STEM or place.level == inner.level) and above & set(place.path[:-1])
        for place, form in gazetteer().named(inner.value).items()
    )


def contradicts(new: Mention, old: Mention) -> bool:
    """Whether no address could hold both places."""
    if not (new.label == old.label == PLACE and new.is_claim) or is_same(new, old):
        return False
    if new.level == "town":
        return old.level == "town"
    # An unknown name is more likely misheard than a new address, so it only disputes.
    is_known = gazetteer().named(new.value) or new.level == old.level
    return bool(is_known) and not may_agree(new, old)


def is_alike(first: Mention, second: Mention) -> bool:
    """Near enough for one to be the other put right: 翠竹苑 and 翠柳苑."""
    if is_door(first):
        return is_same(first, second)
    ratio = SequenceMatcher(None, first.value, second.value).ratio()
    counted = (cue("<counted>").fullmatch(mention.value) for mention in (first, second))
    if all(counted) and first.value[-1] == second.value[-1]:
        return True
    return ratio >= _SAME_NAME or is_same(first, second) or sounds_same(first, second)


def are_rivals(first: Mention, second: Mention) -> bool:
    if first.label == PLACE:
        return contradicts(first, second) and not first.overlaps(second)
    return first.label == second.label and not is_same(first, second)


def is_door(mention: Mention) -> bool:
    return is_number(mention.value, mention.label)
