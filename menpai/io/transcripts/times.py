"""Times as people and programs write them, as numbers that sort one call's turns."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta, timezone

from menpai.io.tables.rows import cell_text
from menpai.io.transcripts.calls import Time, Utterance

CLOCK = r"(?:\d{1,3}:)?\d{1,3}:\d\d?(?:[.,]\d{1,6})?"
DATE = r"\d{4}[-/.年]\d\d?[-/.月]\d\d?日?"

HOUR, DAY = 3600, 86400

_MOMENT = re.compile(
    rf"(?:(?P<date>{DATE})[ T]*)?(?P<half>[上下]午|晚上)? ?(?P<clock>{CLOCK})"
    r" ?(?:(?P<after>[AP]M)|(?P<zone>Z|[-+]\d\d:?\d\d))?",
    re.IGNORECASE,
)
# With no year, or not with the year first, so that the day and the month can't be told.
_UNCLEAR_DATE = re.compile(
    r"(\d\d?[-/.]\d\d?[-/.]\d{2,4}|\d\d?[-/]\d\d?|\d\d?月\d\d?日|\d\d?[ -][a-z]{3,9}[ -]\d{2,4})"
    r"(?: +|$|(?<=日))",
    re.IGNORECASE,
)
_RUN_TOGETHER = re.compile(r"(20\d\d)([01]\d)([0-3]\d)(?:[ T_-]?([0-2]\d)([0-5]\d)([0-5]\d))?")
_IN_CHINESE = re.compile(r"(\d\d?)[时点](\d\d?)分(?:(\d\d?)秒)?$")
_AMOUNT = re.compile(r"(\d{1,20}(?:\.\d{1,20})?) ?(?:ms|s|毫?秒)?")
_THOUSANDS = re.compile(r"(?<=\d)[, ](?=\d{3}(?!\d))")
_YEARS = range(1990, 2200)
_EARLIEST, _LATEST = (date(year, 1, 1).toordinal() * DAY for year in (_YEARS[0], _YEARS[-1]))
# Seconds since 1970, from 2001 to 2096. No recording lasts that many milliseconds.
_UNIX_TIMES = 1e9, 4e9


def moment(value: object) -> Time:
    """Seconds for a clock, and None for what is no time. A bare number is taken as ms.

    With a date, they count from the year 1, by this machine's wall clock.
    """
    if isinstance(value, timedelta):
        return value.total_seconds()
    text = _plain(value.isoformat() if isinstance(value, time) else cell_text(value))
    unclear = _UNCLEAR_DATE.match(text)
    if found := _MOMENT.fullmatch(text[unclear.end() :] if unclear else text):
        return _on_clock(found, after_date=bool(unclear or found["date"]))
    if not (amount := _AMOUNT.fullmatch(_THOUSANDS.sub("", text).replace(",", "."))):
        return None
    for unix in float(amount[1]), float(amount[1]) / 1000:
        if _UNIX_TIMES[0] < unix < _UNIX_TIMES[1]:
            return from_datetime(datetime.fromtimestamp(unix, timezone.utc))
    return float(amount[1]) / 1000


def day_of(text: str) -> int | None:
    """For a date with no time: the days from the year 1."""
    if not (found := re.fullmatch(DATE, text := _plain(text)) or _RUN_TOGETHER.fullmatch(text)):
        return None
    with suppress(ValueError):
        year, month, day = map(int, found.groups()[:3] or re.findall(r"\d+", text))
        return date(year, month, day).toordinal() if year in _YEARS else None
    return None


def unclear_date(text: str) -> str | None:
    return found[1] if (found := _UNCLEAR_DATE.match(_plain(text))) else None


def from_serial(text: str) -> int | None:
    """A spreadsheet's number for a day, as `day_of` counts."""
    is_serial = re.fullmatch(r"[3-6]\d{4}", text)
    return date(1899, 12, 30).toordinal() + int(text) if is_serial else None


def is_dated(start: float) -> bool:
    return _EARLIEST <= start < _LATEST


def from_datetime(when: datetime) -> float:
    local = when.astimezone().replace(tzinfo=None)
    return (local - datetime.min).total_seconds() + DAY


def to_datetime(start: float) -> datetime:
    return (datetime.min + timedelta(seconds=round(start - DAY))).astimezone()


def _plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", text[:60]).strip()
    if (found := _RUN_TOGETHER.fullmatch(text)) and found[4]:
        return found.expand(r"\1-\2-\3 \4:\5:\6")
    return _IN_CHINESE.sub(lambda clock: ":".join(clock.groups("0")), text)


def _on_clock(found: re.Match[str], after_date: bool) -> Time:
    half = (found["half"] or found["after"] or "").upper()
    # After a date, 10:30 is hours and minutes.
    has_hours_first = (after_date or half) and found["clock"].count(":") == 1
    start = seconds(found["clock"]) * (60 if has_hours_first else 1)
    if half:
        start = start % (12 * HOUR) + (0 if half in ("上午", "AM") else 12 * HOUR)
    if not found["date"]:
        return start
    if not (day := day_of(found["date"])):
        return None
    if not (zone := found["zone"]):
        return day * DAY + start
    with suppress(ValueError):
        stated = datetime.strptime(zone.upper(), "%z").tzinfo
        midnight = datetime.fromordinal(day).replace(tzinfo=stated)
        return from_datetime(midnight + timedelta(seconds=start))
    return None


def seconds(clock: str) -> float:
    parts = reversed(clock.replace(",", ".").split(":"))
    return sum(float(part) * 60**power for power, part in enumerate(parts))


def over_midnight(said: Sequence[Utterance]) -> list[Utterance]:
    """By a wall clock with no date, 00:00:03 follows 23:59:58."""
    hours = {u.start // HOUR for u in said if u.start is not None}
    if hours != {23, 0}:
        return list(said)
    return [
        u._replace(start=u.start + DAY) if u.start is not None and u.start < HOUR else u
        for u in said
    ]


def in_order(said: Sequence[Utterance]) -> list[Utterance]:
    """An utterance with no time stays after the one before it."""
    starts, latest = [], float("-inf")
    for utterance in said:
        latest = latest if utterance.start is None else utterance.start
        starts.append(latest)
    return [said[index] for index in sorted(range(len(said)), key=starts.__getitem__)]
