"""What one address shows of the roads and estates in it."""

from collections.abc import Sequence

from menpai.characters import fold
from menpai.gazetteer.entry import Entry
from menpai.gazetteer.table import LEVELS, Division, division_at, gazetteer
from menpai.gazetteer.villages import villages_named
from menpai.language import cue
from menpai.result import Result

# By field, the label that its name is listed with.
_LABELS = {"road": "road", "subroad": "road", "poi": "poi", "community": "community"}
# With these, the words are still what was meant.
_HARMLESS = {"outside", "spelling", "landmark", "elsewhere"}
# With these, the parts may belong to different addresses.
_MIXED = {"two_addresses", "garbled", "disowned"}
_NAME = "(?=.*[一-鿿].*[一-鿿])(?!.*(?<![0-9])0)[一-鿿0-9A-Za-z][一-鿿0-9A-Za-z·]{1,23}"
# 三期, A区 and 小区 name nothing.
_ENDING = "(?:<name_ending>|<village>|<counted>|<number_suffix>|社区|工业[区园]|号楼)"
_NO_NAME = f"<name_filling>*{_ENDING}|暂无"


def sightings(result: Result, only_typed: bool = False) -> list[Entry]:
    """An entry, seen once, for each name that is past doubt and lies in a known city.

    An estate's road and number are those that this address gives.
    """
    fields = result["fields"]
    typed = {key for key, field in fields.items() if field["source"] == "edited"}
    if only_typed and typed.isdisjoint(_LABELS):
        return []
    doubts = result["doubts"]
    harmless = {doubt["field"] for doubt in doubts if doubt["cause"] in _HARMLESS}
    doubted = {key for key, field in fields.items() if field["doubted"]} - harmless
    if any(doubt["cause"] in _MIXED for doubt in doubts) or not (place := _place(result, doubted)):
        return []
    sure = {key: fold(v) for key, v in result["address"].items() if v and key not in doubted}
    names = {key: sure[key] for key in _LABELS if _is_a_name(sure.get(key, ""))}
    if "community" in names and villages_named(names["community"], place):
        del names["community"]
    entries = []
    for key in (key for key in names if key in typed or not only_typed):
        road = names.get("road") if key == "poi" and "subroad" not in sure else None
        number = sure.get("roadno") if road else None
        entries.append(Entry(names[key], _LABELS[key], place, (), 1, key in typed, road, number))
    return entries


def _is_a_name(text: str) -> bool:
    is_a_filler = cue(_NO_NAME).fullmatch(text) or cue("<stand_in>").search(text)
    return bool(cue(_NAME).fullmatch(text)) and not is_a_filler


def _place(result: Result, doubted: set[str]) -> Division | None:
    """The lowest division with no doubt on it or above it, if that is a city at least."""
    names: list[str] = []
    for level in LEVELS:
        if level in doubted:
            break
        names += filter(None, [result["address"].get(level)])
    place = division_at(*names) if _begins_with_a_province(names) else None
    return place if place and (place.parent or place.is_own_city) else None


def _begins_with_a_province(names: Sequence[str]) -> bool:
    return bool(names) and any(not division.parent for division in gazetteer().named(names[0]))
