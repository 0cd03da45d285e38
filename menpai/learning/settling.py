"""From a city's sightings to its places: typos give way, and what the book agrees on is kept."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from menpai.gazetteer.entry import Entry, county_of, is_in_one_county
from menpai.gazetteer.homophones import are_homophones, is_far_commoner, sound_keys
from menpai.gazetteer.table import Division

Value = TypeVar("Value", bound=Hashable)

# The book agrees on something if this many addresses give it, and this share of those that say.
_LEAST_AGREEING, _LEAST_SHARE = 2, 0.8
# A spelling that keeps to another road or town in this many addresses is another place.
_LEAST_APART = 3


class Learned(NamedTuple):
    entry: Entry
    # The rarer spellings that were counted as this one.
    typos: tuple[str, ...]


@dataclass
class _Name:
    """One spelling in one county, or in the addresses of a city that give no county."""

    text: str
    area: Division
    sightings: list[Entry] = field(default_factory=list)
    typos: list[str] = field(default_factory=list)
    weight: int = 0


def settled(sightings: Iterable[Entry]) -> list[Learned]:
    """By county, then by kind, and the commonest first."""
    names: dict[tuple[str, Division], _Name] = {}
    for sighting in sightings:
        key = sighting.name, county_of(sighting.place)
        name = names.get(key) or names.setdefault(key, _Name(*key))
        name.sightings.append(sighting)
        name.weight += sighting.weight
    meant = dict(_typos(names))
    for typo, spelling in meant.items():
        rare, key = names.pop(typo), (spelling, typo[1])
        name = names.setdefault(key, _Name(*key))
        name.sightings += rare.sightings
        name.typos += [rare.text, *rare.typos]
    return sorted((_learned(name, meant) for name in names.values()), key=_order)


def _typos(
    names: Mapping[tuple[str, Division], _Name],
) -> Iterator[tuple[tuple[str, Division], str]]:
    """Each with the spelling that was meant, the rarest first."""
    by_sound = defaultdict(list)
    for name in names.values():
        if is_far_commoner(name.weight, 1):
            for key in sound_keys(name.text):
                by_sound[key].append(name)
    for name in sorted(names.values(), key=lambda name: name.weight):
        rivals = [
            other
            for key in sound_keys(name.text)
            for other in by_sound.get(key, ())
            if other.area.is_in_line_with(name.area) and are_homophones(name.text, other.text)
        ]
        best = max(rivals, key=lambda other: (other.weight, other.text), default=name)
        # With no county, it may be the rightful name of another county than the commoner's.
        own = [o.weight for o in rivals if o.text == name.text and not is_in_one_county(name.area)]
        is_rare = is_far_commoner(best.weight, max([name.weight, *own]))
        if is_rare and best.text != name.text and not _stand_apart(name, best):
            yield (name.text, name.area), best.text


def _stand_apart(rare: _Name, common: _Name) -> bool:
    for mine, theirs in (_roads(rare), _roads(common)), (_towns(rare), _towns(common)):
        if mine.total() >= _LEAST_APART and theirs and mine.keys().isdisjoint(theirs):
            return True
    return False


def _roads(name: _Name) -> Counter[str]:
    return _counted((sighting.road, sighting) for sighting in name.sightings)


def _towns(name: _Name) -> Counter[Division]:
    return _counted((s.place if s.place.level == "town" else None, s) for s in name.sightings)


def _learned(name: _Name, meant: Mapping[tuple[str, Division], str]) -> Learned:
    sightings = name.sightings
    seen, typed = sum(s.seen or 0 for s in sightings), sum(s.typed for s in sightings)
    [(label, _)] = _counted((s.label, s) for s in sightings).most_common(1)
    entry = Entry(name.text, label, name.area, (), seen, typed)
    if label != "road":
        entry = entry._replace(place=_agreed(_towns(name)) or name.area)
    if label == "poi":
        roads = [(s.road and meant.get((s.road, name.area), s.road), s) for s in sightings]
        if road := _agreed(_counted(roads)):
            number = _agreed(_counted((s.number, s) for own, s in roads if own == road))
            entry = entry._replace(road=road, number=number)
    return Learned(entry, tuple(sorted(name.typos)))


def _counted(pairs: Iterable[tuple[Value | None, Entry]]) -> Counter[Value]:
    """Each address counts once: an agent who types a name does not vouch for what is around it."""
    counts: Counter[Value] = Counter()
    for value, sighting in pairs:
        if value:
            counts[value] += sighting.seen or 0
    return counts


def _agreed(counts: Counter[Value]) -> Value | None:
    least = max(_LEAST_AGREEING, _LEAST_SHARE * counts.total())
    return next((value for value, count in counts.items() if count >= least), None)


def _order(learned: Learned) -> tuple[object, ...]:
    entry, area = learned.entry, county_of(learned.entry.place)
    return area.code, area.full_name, entry.label != "road", entry.label, -entry.weight, entry.name
