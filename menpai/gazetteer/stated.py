"""The division that a list states, by names or by code. Unlike a caller's, it is never guessed."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from menpai.gazetteer.table import Division, Form, gazetteer
from menpai.limits import InputError

_MARKS = re.compile(r"[\s,，、/>|·_-]")
_FILLERS = re.compile(
    "^中国|市辖区|(?<=重庆市)县|(?:(?<=省)省|(?<=区)自治区)?直辖县级行政(?:区划|单位)|(?<=街道)办(?:事处)?"
)
_LONGEST = 60
_MOST_SHOWN = 5
_FORMER = (Form.FORMER, Form.FORMER_STEM)

# How many names were not official ones, whether the last is a town's stem, and the repeats.
Cost = tuple[int, bool, int]


# A list has many rows for each division.
@lru_cache(maxsize=4096)
def stated_division(text: str, code: str = "") -> Division:
    """Names from the top down, such as 杭州余杭区. With both, the code may choose among them."""
    coded = _coded(code) if code else None
    if not (names := _FILLERS.sub("", _MARKS.sub("", text))):
        if not coded:
            raise InputError("the row has no division")
        return coded
    if not (found := _named(names) if len(names) <= _LONGEST else []):
        raise InputError(f"no division is called {names[:_LONGEST]}; give a district or a town")
    if coded:
        if not (found := [division for division in found if division.is_in_line_with(coded)]):
            raise InputError(f"the code {code} is {coded.full_name}, and not {names}")
        found = list({max(coded, d, key=lambda d: len(d.path)): None for d in found})
    if len(found) > 1:
        choices = ", ".join(division.full_name for division in found[:_MOST_SHOWN])
        more = f" and {len(found) - _MOST_SHOWN} more" if found[_MOST_SHOWN:] else ""
        raise InputError(f"{names} may be {choices}{more}; write it in full, by today's name")
    return found[0]


def _coded(code: str) -> Division:
    # The statistics bureau pads its codes to 12 digits, of which the last three are a village.
    digits = re.fullmatch(r"(\d{6})(?:000|(\d{3}))?(?:\d{3})?(?:\.0+)?", code)
    if not (found := digits and _by_code().get(digits[1] + (digits[2] or ""))):
        raise InputError(f"no division of today has the code {code[:_LONGEST]}")
    return found


@cache
def _by_code() -> dict[str, Division]:
    return {division.code: division for division in gazetteer().divisions}


def _named(text: str) -> list[Division]:
    """Those that all of the text leads down to, at the least cost."""
    reached: dict[int, dict[Division | None, Cost]] = {0: {None: (0, False, 0)}}
    for start, end in gazetteer().find(text):
        for division, form in _meanings(text[start:end], is_last=end == len(text)):
            for above, (loose, _, repeats) in reached.get(start, {}).items():
                if above is None or above in division.path:
                    cost = (
                        loose + (form is not Form.FULL),
                        division.level == "town" and form is Form.STEM,
                        repeats + (above is division),
                    )
                    costs = reached.setdefault(end, {})
                    costs[division] = min(cost, costs.get(division, cost))
    costs = reached.get(len(text), {})
    least = min(costs.values(), default=None)
    return [division for division, cost in costs.items() if division and cost == least]


def _meanings(name: str, is_last: bool) -> Iterator[tuple[Division, Form]]:
    """An old county may be any of those that share its land now, until a town decides."""
    named = gazetteer().named(name)
    yield from named.items()
    is_old = any(form in _FORMER for form in named.values())
    for county in gazetteer().gainers.get(name, ()):
        if not is_last or (is_old and any(old.startswith(name) for old in county.carved_from)):
            yield county, Form.PARTLY
