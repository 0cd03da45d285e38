"""Real places from the gazetteer, in the form that training takes them."""

from collections import defaultdict

from menpai.gazetteer.names import shortened, stem
from menpai.gazetteer.table import Form, gazetteer


def training_places() -> list[dict[str, list[str]]]:
    """Each town with its parents. A name stands in the list as often as callers use it."""
    full_names_to_a_short_one = {"province": 1, "city": 1, "district": 3, "town": 4}
    places = []
    for town in gazetteer().divisions:
        if town.level == "town":
            place = {}
            for division in town.path:
                level = "city" if division.is_own_city else division.level
                full = [division.name] * full_names_to_a_short_one[level]
                place[level] = [
                    *full,
                    *shortened(division.name),
                    stem(division.name),
                    *division.former[:1],
                ]
            places.append(place)
    return places


def division_names() -> dict[str, list[str]]:
    """The names that the parser marks, under each of its NAME_KINDS."""
    kinds = defaultdict(set)
    for name in gazetteer().names:
        for division, form in gazetteer().named(name).items():
            # A town's other suffixes would triple the list, and its stem is marked anyway.
            if form is not Form.OTHER_SUFFIX or division.level != "town":
                shape = "stem" if form in (Form.STEM, Form.FORMER_STEM) else "name"
                kinds[f"{division.level} {shape}"].add(name)
    return {kind: sorted(names) for kind, names in sorted(kinds.items())}
