"""Which listed name was meant: by its sound, its count, and its neighbours in the address."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from menpai.characters import read_alike
from menpai.gazetteer.entry import Entry, Spread, city_of, county_of
from menpai.gazetteer.homophones import is_far_commoner
from menpai.gazetteer.listed import Listed
from menpai.gazetteer.table import Division
from menpai.spelling import likelihood

# From these odds against the name as it was given, a listed one replaces it, or casts doubt on it.
LIKELY, POSSIBLE = 1.0, 0.15
# A name that so many counties have says nothing of where it is.
MOST_COUNTIES = 50

# A stretch of a name sounds like another by chance more often than a whole one does.
_SHORTEST_PART, _LONGEST_PART, _FOR_A_PART = 4, 12, 3
# What a sighting counts for, against one in the address's own county.
_IN_ITS_CITY, _NEXT_DOOR, _ANYWHERE, _FAR_AWAY = 0.8, 0.3, 0.2, 0.03
# What a town, a road or a number that agrees with the list multiplies the odds by, and one at odds.
_AGREES, _DIFFERS = 4, 0.5
_BY_ACCENT, _EACH_FURTHER_CHARACTER = 0.3, 0.25
# The weight of a new name of three characters. A longer one is less likely to sound like another.
_A_NEW_NAME, _EACH_CHARACTER_LONGER = 3, 0.85
# The model of spelling has not seen most names, so its odds are tempered and bounded.
_TEMPER, _LEAST_SPELLING_ODDS, _MOST_SPELLING_ODDS = 0.1, 0.75, 2.5


class Around(NamedTuple):
    """The rest of an address. `places` are its lowest division, or all that it may be."""

    places: Sequence[Division] = ()
    road: str | None = None
    number: str | None = None
    estate: str | None = None


class Match(NamedTuple):
    spelling: str
    # That it was meant, against the name as given. For that name itself, its weight here.
    odds: float
    # Those in the address's city, the nearest first.
    entries: list[Entry]


class Recognition(NamedTuple):
    own: Match | None
    # The likeliest first.
    others: list[Match]

    @property
    def correction(self) -> Match | None:
        return next((match for match in self.others if match.odds >= LIKELY), None)


def recognise(places: Listed, name: str, around: Around) -> Recognition:
    spreads = places.spellings(name)
    matches = {text: _match(places, text, spread, around) for text, spread in spreads.items()}
    own = matches.pop(name, None)
    if own and any(not e.is_learned and is_near(e, around.places) for e in own.entries):
        return Recognition(own, [])
    weight = own.odds if own else 0
    others = []
    for match in matches.values():
        if (
            any(not e.is_learned and is_near(e, around.places) for e in match.entries)
            and weight < 1
        ):
            # A person's list is short, so a name that sounds like one of its own is no chance.
            odds = max(LIKELY, match.odds * _fit(name, match.spelling))
        elif is_far_commoner(match.odds, weight) or weight < 1:
            new = _A_NEW_NAME * _EACH_CHARACTER_LONGER ** (len(name) - 3)
            odds = match.odds * _fit(name, match.spelling) / (new + _A_NEW_NAME * weight)
        else:
            continue
        others += [match._replace(odds=odds)] if odds >= POSSIBLE else []
    return Recognition(own, sorted(others, key=lambda match: (-match.odds, match.spelling)))


def mended_in_part(places: Listed, name: str, around: Around) -> list[Match]:
    """A longer name that begins or ends with a misheard listed one: 浙蒋大学西溪校区."""
    for length in range(min(len(name) - 1, _LONGEST_PART), _SHORTEST_PART - 1, -1):
        for start in 0, len(name) - length:
            before, part, after = name[:start], name[start:][:length], name[start + length :]
            found = recognise(places, part, around)
            match = found.correction
            if match and match.odds >= _FOR_A_PART and match.entries:
                return [Match(before + match.spelling + after, match.odds, [])]
            if found.own:
                return []
    return []


def is_near(entry: Entry, places: Sequence[Division]) -> bool:
    """In the county of one of them. With none, anywhere will do."""
    return not places or any(entry.place.is_in_line_with(county_of(place)) for place in places)


def _match(places: Listed, spelling: str, spread: Spread, around: Around) -> Match:
    cities: list[Division | None] = list(dict.fromkeys(map(city_of, around.places)))
    if not cities and spread.counties > MOST_COUNTIES:
        return Match(spelling, _ANYWHERE * spread.weight, [])
    entries = [entry for city in cities or [None] for entry in places.entries(spelling, city)]
    worths = {entry: entry.weight * _nearness(entry, around.places) for entry in entries}
    support = sum(worth * _agreement(places, entry, around) for entry, worth in worths.items())
    far = max(spread.weight - sum(entry.weight for entry in entries), 0)
    # Many sightings in one other city say less than a few in each of many.
    support += _FAR_AWAY * math.sqrt(far * spread.counties)
    return Match(spelling, support, sorted(worths, key=lambda entry: -worths[entry]))


def _nearness(entry: Entry, places: Sequence[Division]) -> float:
    if not places:
        return _ANYWHERE
    if not is_near(entry, places):
        return _NEXT_DOOR
    return 1 if county_of(entry.place) in map(county_of, places) else _IN_ITS_CITY


def _agreement(places: Listed, entry: Entry, around: Around) -> float:
    agreed = []
    towns = [place for place in around.places if place.level == "town"]
    if entry.place.level == "town" and towns:
        agreed.append(entry.place in towns)
    if entry.road and around.road:
        agreed.append(is_on(entry, around.road))
        agreed += [True] if agreed[-1] and entry.number and entry.number == around.number else []
    if entry.label == "road" and around.estate:
        estates = places.entries(around.estate, county_of(entry.place))
        agreed += [True] if any(estate.road == entry.name for estate in estates) else []
    return math.prod(_AGREES if agrees else _DIFFERS for agrees in agreed)


def is_on(estate: Entry, road: str) -> bool:
    """The road may have been misheard too."""
    return read_alike(estate.road or "", road)


def _fit(heard: str, spelling: str) -> float:
    """How well a listed spelling explains what was heard."""
    changed = sum(a != b for a, b in zip(heard, spelling, strict=True))
    by_sound = (read_alike(heard, spelling) or _BY_ACCENT) * _EACH_FURTHER_CHARACTER ** (
        changed - 1
    )
    by_spelling = likelihood.odds(heard, spelling) ** _TEMPER
    return by_sound * min(max(by_spelling, _LEAST_SPELLING_ODDS), _MOST_SPELLING_ODDS)
