"""Summing the counts of `review_counts`, by day or by agent."""

from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any, NamedTuple, get_args

from msgspec import Struct
from sqlalchemy import func, select
from sqlalchemy.engine import Engine

from menpai.result import ADDRESS_KEYS, WHOLE, Verdict
from menpai_db.database import transaction
from menpai_db.review.queue import Scope
from menpai_db.tables import COUNTS, quality


class Counts(Struct):
    calls: int
    verdicts: dict[str, int]
    handed_over: int
    # Accepted calls that a person has looked at, and those of them that they changed.
    checked: int
    changed: int
    sample_checked: int
    sample_changed: int
    # The changed ones again, under each field that was changed.
    fields: dict[str, int]


class Quality(NamedTuple):
    total: Counts
    days: dict[date, Counts]
    agents: dict[str, Counts]


def measure(engine: Engine, scope: Scope) -> Quality:
    days = _sums(engine, scope, quality.c.day)
    return Quality(
        _counts(_total(days.values())),
        {day: _counts(sums) for day, sums in days.items()},
        {agent: _counts(sums) for agent, sums in _sums(engine, scope, quality.c.agent).items()},
    )


def of_busiest(engine: Engine, most: int, rest: str) -> dict[str, Counts]:
    """Of all days, for the `most` agents with the most calls, and for all others as `rest`."""
    sums = _sums(engine, Scope(), quality.c.agent)
    others = sorted(sums, key=lambda agent: (-sums[agent]["calls"], agent))[most:]
    if others:
        sums[rest] = _total([sums.pop(agent) for agent in {*others, rest} if agent in sums])
    return {agent: _counts(each) for agent, each in sums.items()}


def agents(engine: Engine) -> list[str]:
    with transaction(engine) as connection:
        return sorted(connection.scalars(select(quality.c.agent).distinct()))


def _sums(engine: Engine, scope: Scope, by: Any) -> dict[Any, Mapping[str, int]]:
    query = select(by, *(func.sum(quality.c[name]) for name in COUNTS)).group_by(by).order_by(by)
    if scope.since:
        query = query.where(quality.c.day >= scope.since)
    if scope.until:
        query = query.where(quality.c.day <= scope.until)
    if scope.agent is not None:
        query = query.where(quality.c.agent == scope.agent)
    with transaction(engine) as connection:
        rows = connection.execute(query).all()
    # MySQL's sums are decimals.
    return {key: dict(zip(COUNTS, map(int, sums), strict=True)) for key, *sums in rows}


def _total(parts: Iterable[Mapping[str, int]]) -> Mapping[str, int]:
    parts = list(parts)
    return {name: sum(part[name] for part in parts) for name in COUNTS}


def _counts(sums: Mapping[str, int]) -> Counts:
    fields = {field: sums[f"changed_{field}"] for field in (*ADDRESS_KEYS, WHOLE)}
    return Counts(
        calls=sums["calls"],
        verdicts={verdict: sums[f"verdict_{verdict}"] for verdict in get_args(Verdict)},
        handed_over=sums["handed_over"],
        checked=sums["checked"],
        changed=sums["changed"],
        sample_checked=sums["sample_checked"],
        sample_changed=sums["sample_changed"],
        fields={field: count for field, count in fields.items() if count},
    )
