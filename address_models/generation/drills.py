"""Drills: the bot reads an address back, and the caller replies in wording filled from it."""

from collections.abc import Callable, Mapping, Sequence
from random import Random

from address_models.generation.homophones import Homophones
from address_models.generation.mistakes import Mistake, Mistakes
from address_models.generation.pieces import Line, Piece, speech, word_lists
from address_models.generation.templates import filled
from address_models.labels import ADDRESS_LABELS, Act

_Way = Callable[[Mistakes, Piece, Random], Mistake | None]
# For each list of drills.yaml: how often it is drawn, and its act or the mistake that it mends.
_REPLIES: dict[str, tuple[int, tuple[Act, ...]]] = {
    "agreements": (18, ("yes",)),
    "asides": (24, ("inform",)),
    "garbles": (7, ("inform", "repeat")),
    "hesitations": (7, ("inform",)),
    "declines": (2, ("inform",)),
    "cancellations": (4, ("cancel",)),
    "restarts": (5, ("disown",)),
    "hand_overs": (3, ("hand_over",)),
    "repeats": (4, ("repeat",)),
}
# These mean the same after any question.
_AFTER_ANY_LINE = ("asides", "garbles", "cancellations", "hand_overs", "repeats")
_REPAIRS: dict[str, tuple[int, _Way]] = {
    "corrections": (16, Mistakes.whole),
    "additions": (7, Mistakes.whole),
    "removals": (2, Mistakes.whole),
    "spellings": (13, Mistakes.character),
    "by_parts_spellings": (4, Mistakes.described),
    "digit_repairs": (6, Mistakes.digits),
    "piece_repairs": (4, Mistakes.ending),
}
_CHANCE_OF_A_HEDGE = 0.05
_MOST_PARTS, _CHANCE_OF_TALK, _CHANCE_THAT_IT_IS_SAVED = 6, 0.25, 0.12
_CHANCE_OF_A_QUESTION, _CHANCE_OF_A_CHANGE = 0.15, 0.3


def _wording() -> dict[str, list[str]]:
    return word_lists("drills.yaml")


class Drills:
    def __init__(self, names: Mapping[str, Sequence[str]], homophones: Homophones) -> None:
        self._mistakes = Mistakes(names, homophones)

    def drill(self, read: Sequence[Piece], talk: Line, rng: Random) -> list[Line]:
        """`read` is a line that holds an address. `talk` is a reply that is not about it."""
        parts = [piece for piece in read if piece.label in ADDRESS_LABELS][-_MOST_PARTS:]
        if rng.random() < _CHANCE_OF_A_HEDGE:
            return self._hedge(parts, rng)
        kinds = _REPLIES | _REPAIRS
        (kind,) = rng.choices(list(kinds), [weight for weight, _ in kinds.values()])
        if kind in _REPLIES:
            replies = [Line("caller", [Piece(rng.choice(_wording()[kind]))], _REPLIES[kind][1])]
        else:
            parts, replies = self._repair(kind, parts, rng)
        if rng.random() < _CHANCE_OF_TALK:
            replies.insert(rng.randint(0, len(replies)), talk)
        return [*self._leading_to(kind, parts, rng), *replies]

    def _hedge(self, parts: list[Piece], rng: Random) -> list[Line]:
        """The caller gives two values for one part, unsure of which, or mending a slip."""
        at = rng.randrange(len(parts))
        if not (mistake := self._mistakes.whole(parts[at], rng)):
            return []
        slots = {name: piece._replace(sign="stated") for name, piece in mistake.slots.items()}
        is_unsure = rng.random() < 0.6
        both = _filled(rng.choice(_wording()["hedges" if is_unsure else "slips"]), slots)
        said = [*parts[rng.randint(0, at) : at], *both, *parts[at + 1 :] * rng.randint(0, 1)]
        question = Line("agent", [Piece(speech()["questions"][0])])
        return [question, Line("caller", said, ("none" if is_unsure else "inform",))]

    def _leading_to(self, kind: str, parts: list[Piece], rng: Random) -> list[Line]:
        if kind in _AFTER_ANY_LINE and rng.random() < _CHANCE_OF_A_QUESTION:
            return [Line("agent", [Piece(rng.choice(speech()["questions"]))])]
        opening, closing = rng.choice(speech()["read_backs"])
        if kind not in ("agreements", "hesitations") and rng.random() < _CHANCE_THAT_IT_IS_SAVED:
            opening, closing = speech()["saved"]
        elif rng.random() < _CHANCE_OF_A_CHANGE and (lines := self._change(parts, rng)):
            return lines
        return [Line("agent", [Piece(opening), *parts, Piece(closing)])]

    def _change(self, parts: list[Piece], rng: Random) -> list[Line]:
        """A read-back with a part wrong or missing, its repair, and the bot's line about that."""
        kind = rng.choice(["corrections", "corrections", "additions"])
        read, replies = self._repair(kind, parts, rng)
        if not (new := next((part for part in parts if part not in read), None)):
            return []
        words = [Piece(speech()["added"]), new]
        if old := next((part for part in read if part not in parts), None):
            was, became = speech()["changed"]
            field = rng.choice(speech()["field_names"].get(new.label, [""]))
            words = [Piece(field + was), old._replace(sign="denied"), Piece(became), new]
        opening, closing = speech()["read_backs"][0]
        first = Line("agent", [Piece(opening), *read, Piece(closing)])
        return [first, *replies, Line("agent", [*words, Piece(speech()["change_ends"])])]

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
        pieces = _filled(lead + wording, slots)
        acts: tuple[Act, ...] = ("inform", "no") if kind == "additions" else ("no",)
        read = [*parts[:at], *[mistake.read] * (kind != "additions"), *parts[at + 1 :]]
        return read, [Line("caller", _spelled_once(pieces), acts)]


def _filled(wording: str, slots: Mapping[str, Piece]) -> list[Piece]:
    return filled(wording, {name: [piece] for name, piece in slots.items()})


def _spelled_once(pieces: Sequence[Piece]) -> list[Piece]:
    """Where the wording has the character twice, its last copy is the one that is marked."""
    copies = [at for at, p in enumerate(pieces) if p.label == "char" and p.sign == "stated"]
    return [Piece(piece.text) if at in copies[:-1] else piece for at, piece in enumerate(pieces)]
