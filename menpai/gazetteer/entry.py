"""One row of a deployment's own list of places."""

from typing import NamedTuple

from menpai.gazetteer.table import Division

# The label of an entry that only gives aliases to its division.
DIVISION = "division"
# A name that a person listed or typed on purpose counts as this many orders.
A_PERSONS_WORD = 20


class Entry(NamedTuple):
    name: str
    label: str
    place: Division
    aliases: tuple[str, ...] = ()
    # In how many addresses it was seen. None if a person listed it.
    seen: int | None = None
    # How many of those an agent typed.
    typed: int = 0
    # Where an estate stands.
    road: str | None = None
    number: str | None = None

    @property
    def is_learned(self) -> bool:
        return self.seen is not None

    @property
    def weight(self) -> int:
        if self.seen is None:
            return A_PERSONS_WORD
        return max(self.seen - self.typed, 0) + A_PERSONS_WORD * self.typed


class Spread(NamedTuple):
    """A spelling over a whole list."""

    weight: int
    counties: int


def county_of(place: Division) -> Division:
    """A city that has no districts counts as one."""
    return place.parent if place.level == "town" and place.parent else place


def city_of(place: Division) -> Division:
    """A county that is in no city counts as one, and a province is its own."""
    return place.path[0] if place.path[0].is_own_city else place.path[:2][-1]


def is_in_one_county(place: Division) -> bool:
    return all(child.level == "town" for child in place.children)
