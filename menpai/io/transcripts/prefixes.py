"""Lines that begin with their speaker, as in 客户：青禾路18号, wherever they stand."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from menpai.io.tables.reading import bare_name
from menpai.io.transcripts.calls import Time, Utterance
from menpai.io.transcripts.speakers import is_system, key_of, named_role
from menpai.io.transcripts.times import CLOCK, DATE, moment
from menpai.io.vocabulary import any_of

_STAMP = re.compile(
    rf"[\[(（【]?((?:{DATE}[ T]?)?{CLOCK})(?: ?(?:-|~|-->) ?{CLOCK})?[\])）】]?(?![\d点分])\s*"
)
_BRACKETED = re.compile(r"[\[【(（]([^\[\]【】()（）]{1,20})[\]】)）]\s*")
_NAME = re.compile(
    r"[^\W_][\w ·.-]{0,19}?(?:[(（][^()（）:：]{1,12}[)）])?"
    r"(?=\s{0,9}[:：]|\s{0,9}[\[(（]?(?<!\d)\d{1,3}:\d)"
)
_DATED_NAME = re.compile(rf"[^\W_][\w ·.-]{{0,19}}?(?=\s{{1,9}}[\[(（]?{DATE}|\s{{1,9}}{CLOCK}$)")
_COLON = re.compile(r"[:：]\s*")
_BULLET = re.compile(r"(?:[-*•>]|\d{1,4}[.、)])\s*(?!\d)")
# Longer than this, a label is words that happen to hold a role, as in 我跟你们客服说过了：
_LONGEST_NAME_BESIDE_ROLE = 3
_LONGEST_PREFIX = 80


class Prefixed(NamedTuple):
    """`rest` follows the label, and `whole` is the line with only its time taken off."""

    label: str | None
    start: Time
    rest: str
    whole: str


def split_prefix(line: str) -> Prefixed:
    start, line = _stamp(line.strip())
    body = line[bullet.end() :] if (bullet := _BULLET.match(line)) else line
    if found := _BRACKETED.match(body) or _DATED_NAME.match(body) or _NAME.match(body):
        label = found[found.lastindex or 0]
        later, rest = _stamp(body[found.end() :].lstrip())
        colon = _COLON.match(rest)
        # With no colon, (笑) and [音乐] are not speakers.
        if (
            colon
            or is_speaker(label)
            or (found.re is _DATED_NAME and later is not None and not rest)
        ):
            rest = rest[colon.end() :] if colon else rest
            return Prefixed(label, later if start is None else start, rest, line)
    return Prefixed(None, start, line, line)


def is_fact(label: str) -> bool:
    return bool(any_of("speakers", "fact").fullmatch(bare_name(label)))


def is_speaker(label: str) -> bool:
    """A role, a number or a letter. Other names count only if they recur."""
    key = key_of(label)
    if is_system(label) and not is_fact(label):
        return True
    if role := named_role(key):
        beside = re.sub("[^一-鿿]", "", any_of("speakers", role).sub("", key))
        return len(beside) <= _LONGEST_NAME_BESIDE_ROLE and not is_fact(label)
    return bool(re.fullmatch(r"\d|[a-z]", key) or (key.isdigit() and key != label.strip()))


def speakers_in(lines: Iterable[str]) -> set[str]:
    labels = Counter(filter(None, (split_prefix(part).label for part in _parts(lines))))
    named = {
        label
        for label, count in labels.items()
        if not label[0].isdigit() and (is_speaker(label) or (count > 1 and not is_fact(label)))
    }
    # Beside other speakers, the 3 of 3:30 is none.
    return named or set(filter(is_speaker, labels))


def utterances(
    lines: Iterable[str], speakers: Collection[str], speaker: str | None = None
) -> Iterator[Utterance]:
    """A line with no prefix goes on with the speaker before it, who is at first `speaker`."""
    waiting: Time = None
    for label, start, rest, whole in map(split_prefix, _parts(lines)):
        if label in speakers:
            speaker = label
        elif label and not (label.isdigit() or is_fact(label)):
            # It may be somebody's name, or the first words of an address.
            speaker = None
        waiting = waiting if start is None else start
        if text := rest if label in speakers else whole:
            yield Utterance(text, speaker, waiting)
            waiting = None


def _stamp(text: str) -> tuple[Time, str]:
    """A time that is followed by words is taken off only if it is set apart from them."""
    found = _STAMP.match(text)
    if not found or (found[0][-1].isdigit() and text[found.end() :][:1] not in ("", ":", "：")):
        return None, text
    return moment(found[1]), text[found.end() :]


def _parts(lines: Iterable[str]) -> Iterator[str]:
    """A whole dialogue may stand on one line."""
    for line in lines:
        cut = 0
        for found in _inline().finditer(line):
            # Not where only a time, a bullet or the rest of the label stands before it.
            at = found.start()
            if split_prefix(line[cut : min(at, cut + _LONGEST_PREFIX)]).label or _ends_sentence(
                line[max(cut, at - 3) : at]
            ):
                yield line[cut:at].rstrip(" \t|;；")
                cut = found.start()
        yield line[cut:]


def _ends_sentence(text: str) -> bool:
    return text.rstrip()[-1:] in tuple("。？！?!")


@cache
def _inline() -> re.Pattern[str]:
    agent, caller, numbered = (
        any_of("speakers", kind).pattern for kind in ("agent", "caller", "numbered")
    )
    role = rf"(?<![的a-z])(?!先生|女士)(?:{agent}|{caller})\d{{0,6}}"
    label = rf"{role}|(?:{numbered})[ _]?\d\d?|(?<=[\s。？！?!])(?:[AB]|系统)"
    return re.compile(rf"(?:\[{CLOCK}\] ?)?(?:{label}) ?[:：]", re.IGNORECASE)
