"""Whether words read as talk (空调不制冷) or as the name of a place (恒步鞋业)."""

import re
from functools import cache
from importlib.resources import files


def features(clause: str) -> list[str]:
    characters = re.findall("[一-鿿]", clause)
    return [*characters, f"{characters[-1]}$"] if characters else []


def talk_odds(clause: str) -> float:
    """The logarithm of how much likelier it is to be talk."""
    odds = _odds()
    return sum(odds.get(feature, 0) for feature in features(clause))


@cache
def _odds() -> dict[str, float]:
    rows = files("menpai").joinpath("data/talk.tsv").read_text("utf-8").splitlines()
    return {feature: float(odds) for feature, odds in map(str.split, rows)}
