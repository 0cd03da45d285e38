"""A division by its code, so that a pick can't be taken for a namesake."""

from functools import cache

from menpai.gazetteer.table import Division, gazetteer
from menpai.result import Choice


def code_of(division: Division) -> str:
    """Those of Hong Kong, Macau and Taiwan have no code, and go by their full names."""
    return division.code or division.full_name


def division_with(code: str) -> Division | None:
    return _by_code().get(code)


def as_choice(division: Division) -> Choice:
    path = [above.name for above in division.path]
    return {"name": division.name, "path": path, "code": code_of(division)}


@cache
def _by_code() -> dict[str, Division]:
    return {code_of(division): division for division in gazetteer().divisions}
