"""A length of time as it is typed: 90s, 30m, 12h or 180d."""

import re
import unicodedata
from datetime import timedelta

import typer

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400}
_UNITS = (3600, "hour"), (60, "minute"), (1, "second")
_LONGEST = timedelta(days=36_500)


def read_duration(typed: str) -> timedelta:
    # A bare number is refused: taken in the wrong unit, it would erase the wrong calls.
    found = re.fullmatch(r"([0-9]{1,10}) ?([smhd])", unicodedata.normalize("NFKC", typed).strip())
    if not found:
        raise typer.BadParameter("give a whole number and a unit: 90s, 30m (minutes), 12h or 180d")
    seconds = int(found[1]) * _SECONDS[found[2]]
    if seconds > _LONGEST.total_seconds():
        raise typer.BadParameter(f"the most is {_LONGEST.days}d")
    return timedelta(seconds=seconds)


def in_words(length: timedelta) -> str:
    seconds = int(length.total_seconds())
    size, unit = next(pair for pair in _UNITS if not seconds % pair[0])
    return f"{seconds // size} {unit}{'' if seconds == size else 's'}"
