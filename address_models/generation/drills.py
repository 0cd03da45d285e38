"""Drills: the bot reads an address back, and the caller replies in wording filled from it."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from importlib.resources import files
from random import Random

import msgspec

from address_models.generation.homophones import Homophones
from address_models.generation.mistakes import Mistake, Mistakes
from address_models.generation.pieces import Line, Piece, speech
from address_models.generation.templates import SLOT
from address_models.labels import ADDRESS_LABELS, Act

_Way = Callable[[Mistakes, Piece, Random], Mistake | None]
# For each list of drills.yaml: how often it is drawn, and its act or the mistake that it mends.
_REPLIES: dict[str, tuple[int, Act]] = {
    "agreements": (12, "yes"),
    "asides": (8, "inform"),
    "hesitations": (8, "inform"),
    "declines": (2, "inform"),
    "cancellations": (4, "cancel"),
    "restarts": (5, "disown"),
    "hand_overs": (3, "hand_over"),
    "repeats": (2, "repeat"),
}
_REPAIRS: dict[str, tuple[int, _Way]] = {
    "corrections": (16, Mistakes.whole),
    "additions": (7, Mistakes.whole),
    "removals": (2, Mistakes.whole),
    "spellings": (13, Mistakes.character),
    "by_parts_spellings": (4, Mistakes.described),
    "digit_repairs": (6, Mistakes.digits),
    "piece_repairs": (4, Mistakes.ending),
}
_MOST_PARTS, _CHANCE_OF_TALK, _CHANCE_THAT_IT_IS_SAVED = 6, 0.25, 0.15


@cache
def _wording() -> dict[str, list[str]]:
    data = files("address_models").joinpath("data/drills.yaml").read_bytes()
    return msgspec.yaml.decode(data, type=dict[str, list[str]])


class Drills:
    def __init__(self, names: Mapping[str, Sequence[str]], homophones: Homophones) -> None:
        self._mistakes = Mistakes(names, homophones)

    def drill(self, read: Sequence[Piece], talk: Line, rng: Random) -> list[Line]:
        """`read` is a line that holds an address. `talk` is a reply that is not about it."""
        parts = [piece for piece in read if piece.label in ADDRESS_LABELS][-_MOST_PARTS:]
        kinds = _REPLIES | _REPAIRS
        (kind,) = rng.choices(list(kinds), [weight for weight, _ in kinds.values()])
        if kind in _REPLIES:
            replies = [Line("caller", [Piece(rng.choice(_wording()[kind]))], (_REPLIES[kind][1],))]
        else:
            parts, replies = self._repair(kind, parts, rng)
        if rng.random() < _CHANCE_OF_TALK:
            replies.insert(rng.randint(0, len(replies)), talk)
        opening, closing = speech()["read_back"]
        closing += speech()["short_read_back"] * all(part.label != "roomno" for part in parts)
        if kind not in ("agreements", "hesitations") and rng.random() < _CHANCE_THAT_IT_IS_SAVED:
            opening, closing = speech()["saved"]
        return [Line("agent", [Piece(opening), *parts, Piece(closing)]), *replies]

    def _repair(self, kind: str, parts: list[Piece], rng: Random) -> tuple[list[Piece], list[Line]]:
        """The parts as the bot has them, and the reply that puts them right."""
        order = rng.sample(range(len(parts)), len(parts))
        tries = ((at, _REPAIRS[kind][1](self._mistakes, parts[at], rng)) for at in order)
        at, mistake = next((each for each in tries if each[1]), (0, None))
        if not mistake:
            return parts, []
        field = rng.choice(speech()["field_names"].get(parts[at].label, ["那个"]))
        slots = mistake.slots | {"field": Piece(field)}
        objects = rng.random() < (0.2 if kind == "additions" else 0.4)
        lead = rng.choice(_wording()["objections"]) + rng.choice(["", "，"]) if objects else ""
        wording = rng.choice(_wording()[kind]).replace("{description}", "{description}{character}")
        cut = SLOT.split(lead + wording)
        pieces = [slots[text] if index % 2 else Piece(text) for index, text in enumerate(cut)]
        acts: tuple[Act, ...] = ("inform", "no") if kind == "additions" else ("no",)
        read = [*parts[:at], *[mistake.read] * (kind != "additions"), *parts[at + 1 :]]
        return read, [Line("caller", _spelled_once(pieces), acts)]


def _spelled_once(pieces: Sequence[Piece]) -> list[Piece]:
    """Where the wording has the character twice, its last copy is the one that is marked."""
    copies = [at for at, p in enumerate(pieces) if p.label == "char" and p.sign == "stated"]
    return [Piece(piece.text) if at in copies[:-1] else piece for at, piece in enumerate(pieces)]
