"""Real places from the gazetteer, in the form that training takes them."""

from menpai.gazetteer.names import stem
from menpai.gazetteer.table import gazetteer


def training_places() -> list[dict[str, list[str]]]:
    """Each town with its parents. A name stands in the list as often as callers use it."""
    full_names_to_a_short_one = {"province": 1, "city": 1, "district": 3, "town": 6}
    places = []
    for town in gazetteer().divisions:
        if town.level == "town":
            place = {}
            for division in town.path:
                level = "city" if division.is_own_city else division.level
                full = [division.name] * full_names_to_a_short_one[level]
                place[level] = [*full, stem(division.name)]
            places.append(place)
    return places
