"""Where the deployment's own list puts a road or an estate, and how sure that is."""

from collections import Counter
from collections.abc import Sequence

from menpai.characters import read_alike
from menpai.gazetteer.entry import Entry, county_of, is_in_one_county
from menpai.gazetteer.listed import Listed
from menpai.gazetteer.recognising import MOST_COUNTIES, Around, Recognition, is_on, recognise
from menpai.gazetteer.table import Division

_SURE, _A_GUESS, _BY_ACCENT = 1.0, 0.9, 0.8
# Of a name's sightings, the share that makes its county certain, worth a guess, or worth offering.
_CERTAIN, _LIKELY, _POSSIBLE = 0.9, 0.6, 0.15
# As though an order book had also seen the name this often somewhere else. A road runs on.
_UNSEEN = {"road": 2.0, "poi": 0.5, "community": 0.5}
_IN_A_GIVEN_COUNTY = 0.8


def locate(places: Listed, name: str, around: Around, is_exact: bool) -> dict[Division, float]:
    """The divisions within `around` that have the name, each with a likeness; 1 leaves no doubt.

    If `is_exact`, the name was spelled out, typed or agreed to, and stands for no other.
    """
    found = recognise(places, name, around)
    if is_exact:
        found = Recognition(found.own, [])
    located: dict[Division, float] = {}
    meant = found.correction or found.own
    matches = [*filter(None, [found.own]), *found.others]
    inside = {m.spelling: [e for e in m.entries if _fits(e, around.places)] for m in matches}
    for spelling, entries in inside.items():
        likeness = _likeness(name, spelling)
        for entry in (entry for entry in entries if not entry.is_learned):
            located[entry.place] = max(likeness, located.get(entry.place, 0))
    if meant and (learned := [entry for entry in inside[meant.spelling] if entry.is_learned]):
        everywhere = [entry for entries in inside.values() for entry in entries]
        counties = places.spellings(meant.spelling)[meant.spelling].counties
        for place, sure in _by_counts(learned, everywhere, counties, around).items():
            likeness = min(sure, _likeness(name, meant.spelling))
            located[place] = max(likeness, located.get(place, 0))
    return located if len(located) <= MOST_COUNTIES else {}


def _fits(entry: Entry, places: Sequence[Division]) -> bool:
    return not places or any(map(entry.place.is_in_line_with, places))


def _likeness(name: str, spelling: str) -> float:
    return _SURE if name == spelling else _A_GUESS if read_alike(name, spelling) else _BY_ACCENT


def _by_counts(
    entries: Sequence[Entry], rivals: Sequence[Entry], counties: int, around: Around
) -> dict[Division, float]:
    """An order book has not seen every place, so few sightings, or scattered ones, tell little.

    `rivals` are these entries and those of like names, and `counties` how many have the name.
    """
    seen: Counter[Division] = Counter()
    for entry in entries:
        seen[county_of(entry.place)] += entry.seen or 0
    placed = {area: count for area, count in seen.items() if is_in_one_county(area)}
    unseen = _UNSEEN[entries[0].label] * (1 + max(counties - len(seen), 0))
    total = unseen + sum(e.seen or e.weight for e in rivals if is_in_one_county(county_of(e.place)))
    is_given = len(around.places) == 1 and is_in_one_county(around.places[0])
    shares = {area: count / total for area, count in placed.items() if count / total >= _POSSIBLE}
    if sum(shares.values()) < (_IN_A_GIVEN_COUNTY if is_given else _LIKELY):
        return {}
    if len(shares) > 1:
        return dict.fromkeys(shares, _A_GUESS)
    [(area, share)] = shares.items()
    town = _town([entry for entry in entries if county_of(entry.place) is area], around)
    return {town or area: _SURE if is_given or share >= _CERTAIN else _A_GUESS}


def _town(entries: Sequence[Entry], around: Around) -> Division | None:
    """None if the address is on another road, since the county may have two of that name."""
    towns = {entry.place for entry in entries if entry.place.level == "town"}
    roads = [is_on(entry, around.road) for entry in entries if entry.road and around.road]
    return towns.pop() if len(towns) == 1 and all(roads) else None
