"""Drills on what a caller adds to a whole address. Only the words around it tell what it is."""

from collections.abc import Sequence
from random import Random

from address_models.generation.numbers import NUMBERED
from address_models.generation.pieces import Line, Piece, person, speech, word_lists
from address_models.generation.refilling import NAMES
from address_models.generation.templates import filled
from address_models.labels import ADDRESS_LABELS, Act

# For each list of afterthoughts.yaml: how often it is drawn, and its act.
_KINDS: dict[str, tuple[int, Act]] = {
    "redirects": (9, "disown"),
    "other_addresses": (7, "inform"),
    "contacts": (3, "inform"),
    "other_people": (1, "inform"),
    "notes": (2, "inform"),
}
_FEWEST_PARTS = 3
_CHANCE_OF_THE_BOT, _CHANCE_OF_AN_ACKNOWLEDGEMENT = 0.4, 0.6


def afterthought(first: Sequence[Piece], second: Sequence[Piece], rng: Random) -> list[Line]:
    """`first` and `second` are lines that hold an address each. The call has the first."""
    words = word_lists("afterthoughts.yaml")
    given, new = ([p for p in line if p.label in ADDRESS_LABELS] for line in (first, second))
    if not (_is_whole(given) and _is_whole(new)) or given == new:
        return []
    (kind,) = rng.choices(list(_KINDS), [weight for weight, _ in _KINDS.values()])
    slots = {
        "address": new if kind == "redirects" else [Piece("".join(p.text for p in new), "other")],
        "name": [Piece(person(rng), "name" if kind == "contacts" else None)],
        "note": [Piece(rng.choice(words["drop_offs"]), "note")],
    }
    added = Line("caller", filled(rng.choice(words[kind]), slots), (_KINDS[kind][1],))
    return [*_giving(given, rng), added]


def _is_whole(parts: Sequence[Piece]) -> bool:
    """Anything less might be added to, or be a correction."""
    labels = {part.label for part in parts}
    has_a_door = not (labels.isdisjoint(NAMES) or labels.isdisjoint(NUMBERED))
    return has_a_door and len(parts) >= _FEWEST_PARTS


def _giving(parts: list[Piece], rng: Random) -> list[Line]:
    if rng.random() < _CHANCE_OF_THE_BOT:
        opening, closing = rng.choice(speech()["read_backs"])
        return [Line("agent", [Piece(opening), *parts, Piece(closing)])]
    question, nod = (
        Line("agent", [Piece(rng.choice(word_lists("afterthoughts.yaml")[kind]))])
        for kind in ("questions", "acknowledgements")
    )
    lines = [question, Line("caller", parts, ("inform",))]
    return [*lines, nod] if rng.random() < _CHANCE_OF_AN_ACKNOWLEDGEMENT else lines
