"""A part as the bot has it wrong, and the words that fill a caller's repair of it."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from random import Random
from typing import NamedTuple

from address_models.generation.homophones import Homophones
from address_models.generation.numbers import NUMBERED, number, spoken
from address_models.generation.pieces import Piece, speech
from address_models.generation.refilling import is_hamlet

SPELLED = ("community", "road", "poi")
# A caller may spell a character by the name itself.
_CHANCE_OF_ITS_OWN_WORD = 0.25


class Mistake(NamedTuple):
    read: Piece
    slots: dict[str, Piece]


class Mistakes:
    """Each public method gives None for a part that can't go wrong in its way."""

    def __init__(self, names: Mapping[str, Sequence[str]], homophones: Homophones) -> None:
        self._names, self._homophones = names, homophones
        self._words: dict[str, list[str]] = defaultdict(list)
        starts = (name[:2] for label in SPELLED for name in names[label])
        for word in dict.fromkeys([*speech()["spelling_words"], *starts]):
            for character in word:
                self._words[character].append(word)

    def whole(self, right: Piece, rng: Random) -> Mistake | None:
        if right.label in NUMBERED and (digits := re.search("[0-9]+", right.text)):
            other = re.sub("[^0-9]", "", number(str(right.label), rng).text) or "2"
            near = _with_another_digit(digits[0], rng.randrange(len(digits[0])), rng)
            text = right.text.replace(digits[0], rng.choice([other, near]), 1)
        elif right.label in SPELLED or is_hamlet(right):
            misheard = self._homophones.misheard(right.text, rng)
            text = rng.choice(
                [misheard, rng.choice(self._names.get(str(right.label)) or [misheard])]
            )
        else:
            return None
        wrong = right._replace(text=text)
        slots = {"new": _as_said(right, rng), "old": _as_said(wrong, rng)._replace(sign="denied")}
        return Mistake(wrong, slots) if text != right.text else None

    def character(self, right: Piece, rng: Random) -> Mistake | None:
        text = self._homophones.misheard(right.text, rng)
        pairs = enumerate(zip(right.text, text, strict=True))
        if right.label not in SPELLED or (at := next((i for i, (a, b) in pairs if a != b), -1)) < 0:
            return None
        own = [right.text[start : start + 2] for start in (max(at - 1, 0), at)]
        known = self._words.get(right.text[at])
        word = rng.choice(known if known and rng.random() > _CHANCE_OF_ITS_OWN_WORD else own)
        slots = {"character": Piece(right.text[at], "char"), "word": Piece(word)}
        slots |= {"wrong": Piece(text[at], "char", "denied"), "name": right._replace(text=text)}
        return Mistake(slots["name"], slots)

    def described(self, part: Piece, rng: Random) -> Mistake | None:
        """The name gets a first character that has a set description, such as 木子李."""
        character, description = rng.choice(list(speech()["by_parts"].items()))
        heard = self._homophones.misheard(character, rng)
        if part.label not in SPELLED or heard == character:
            return None
        slots = {"description": Piece(description[:-1]), "character": Piece(character, "char")}
        return Mistake(part._replace(text=heard + part.text[1:]), slots)

    def digits(self, right: Piece, rng: Random) -> Mistake | None:
        if right.label not in NUMBERED or not (found := re.search("[0-9]{3,4}", right.text)):
            return None
        where, start, end = rng.choice(speech()["digit_places"])
        start, end, _ = slice(start, end).indices(len(found[0]))
        wrong = _with_another_digit(found[0], rng.randrange(start, end), rng)
        table = str.maketrans("0123456789", rng.choice(speech()["digit_names"]))
        slots = {
            "where": Piece(where, "where"),
            "piece": Piece(found[0][start:end].translate(table), right.label, "piece"),
            "old": Piece(wrong[start:end].translate(table), right.label, "denied"),
        }
        return Mistake(right._replace(text=right.text.replace(found[0], wrong, 1)), slots)

    def ending(self, part: Piece, rng: Random) -> Mistake | None:
        if not (endings := speech()["endings_of"].get(part.label)):
            return None
        right, wrong = rng.sample(rng.choice(endings), 2)
        slots = {
            "piece": Piece(right, part.label, "piece"),
            "old": Piece(wrong, part.label, "denied"),
        }
        return Mistake(part._replace(text=part.text[:2] + wrong), slots)


def _with_another_digit(digits: str, at: int, rng: Random) -> str:
    return digits[:at] + rng.choice("123456789".replace(digits[at], "")) + digits[at + 1 :]


def _as_said(part: Piece, rng: Random) -> Piece:
    if part.label not in NUMBERED:
        return part
    if rng.random() < (0.6 if part.label == "roomno" else 0.2):
        part = part._replace(text=re.sub("(?<=[0-9])[^0-9A-Z]+$", "", part.text))
    return spoken(part, rng) if rng.random() < 0.6 else part
