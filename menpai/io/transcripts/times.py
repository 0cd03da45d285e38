"""Times as people and programs write them, as numbers that sort one call's turns."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, time, timedelta

from menpai.io.tables.rows import cell_text
from menpai.io.transcripts.calls import Time, Utterance

CLOCK = r"(?:\d{1,3}:)?\d{1,3}:\d\d?(?:[.,]\d{1,6})?"
DATE = r"\d{4}[-/.年]\d\d?[-/.月]\d\d?日?"

_HOUR, _DAY = 3600, 86400
_MOMENT = re.compile(rf"(?:({DATE})[ T]*)?({CLOCK})(?:Z|[-+]\d\d:?\d\d)?")
_AMOUNT = re.compile(r"(\d{1,20}(?:\.\d{1,20})?) ?(?:ms|s|毫?秒)?")
_THOUSANDS = re.compile(r"(?<=\d)[, ](?=\d{3}(?!\d))")


def moment(value: object) -> Time:
    """Seconds for a clock, and None for what is no time. A bare number is taken as ms."""
    if isinstance(value, timedelta):
        return value.total_seconds()
    text = value.isoformat() if isinstance(value, time) else cell_text(value)
    text = unicodedata.normalize("NFKC", text[:60]).strip()
    if found := _MOMENT.fullmatch(text):
        with suppress(ValueError):
            if not found[1]:
                return seconds(found[2])
            day = date(*map(int, re.findall(r"\d+", found[1])))
            # After a date, 10:30 is hours and minutes.
            scale = 60 if found[2].count(":") == 1 else 1
            return day.toordinal() * _DAY + seconds(found[2]) * scale
    amount = _AMOUNT.fullmatch(_THOUSANDS.sub("", text).replace(",", "."))
    return float(amount[1]) / 1000 if amount else None


def seconds(clock: str) -> float:
    parts = reversed(clock.replace(",", ".").split(":"))
    return sum(float(part) * 60**power for power, part in enumerate(parts))


def over_midnight(said: Sequence[Utterance]) -> list[Utterance]:
    """By a wall clock with no date, 00:00:03 follows 23:59:58."""
    hours = {u.start // _HOUR for u in said if u.start is not None}
    if hours != {23, 0}:
        return list(said)
    return [
        u._replace(start=u.start + _DAY) if u.start is not None and u.start < _HOUR else u
        for u in said
    ]


def in_order(said: Sequence[Utterance]) -> list[Utterance]:
    """An utterance with no time stays after the one before it."""
    starts, latest = [], float("-inf")
    for utterance in said:
        latest = latest if utterance.start is None else utterance.start
        starts.append(latest)
    return [said[index] for index in sorted(range(len(said)), key=starts.__getitem__)]
