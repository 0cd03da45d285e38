"""Drills: the bot reads an address back, and the caller replies in wording filled from it."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from random import Random

import msgspec

from address_models.generation.homophones import Homophones
from address_models.generation.numbers import NUMBERED, number, spoken
from address_models.generation.pieces import Line, Piece, speech
from address_models.generation.templates import SLOT
from address_models.labels import ADDRESS_LABELS, Act

_FIELDS = {
    "road": ("路名", "那条路"), "roadno": ("门牌号", "门牌"), "poi": ("小区", "小区名"),
    "community": ("村名", "村"), "houseno": ("楼栋", "楼号"), "cellno": ("单元",),
    "floorno": ("楼层",), "roomno": ("房间号", "房号"), "district": ("区", "区县"),
}  # fmt: skip
_SPELLED = ("community", "road", "poi")
_KINDS = {
    "corrections": 28,
    "spellings": 22,
    "additions": 12,
    "removals": 4,
    "agreements": 14,
    "talk": 20,
}
_MOST_PARTS = 6


@cache
def _wording() -> dict[str, list[str]]:
    data = files("address_models").joinpath("data/drills.yaml").read_bytes()
    return msgspec.yaml.decode(data, type=dict[str, list[str]])


class Drills:
    def __init__(self, names: Mapping[str, Sequence[str]], homophones: Homophones) -> None:
        self._names, self._homophones = names, homophones
        self._words: dict[str, list[str]] = defaultdict(list)
        starts = (name[:2] for label in _SPELLED for name in names[label])
        for word in dict.fromkeys([*speech()["spelling_words"], *starts]):
            for character in word:
                self._words[character].append(word)

    def drill(self, read: Sequence[Piece], talk: Line, rng: Random) -> list[Line]:
        """`read` is a line that holds an address. `talk` is a reply that is not about it."""
        parts = [piece for piece in read if piece.label in ADDRESS_LABELS][-_MOST_PARTS:]
        (kind,) = rng.choices(list(_KINDS), list(_KINDS.values()))
        aside = Line("caller", [Piece(rng.choice(_wording()["asides"]))], ("inform",))
        if kind == "talk":
            replies = rng.sample([aside, talk], 2)
        elif kind == "agreements":
            replies = [Line("caller", [Piece(rng.choice(_wording()[kind]))], ("yes",))]
        else:
            parts, replies = self._change(kind, parts, rng)
        short = speech()["short_read_back"] * all(part.label != "roomno" for part in parts)
        opening, closing = speech()["read_back"]
        return [Line("agent", [Piece(opening), *parts, Piece(closing + short)]), *replies]

    def _change(self, kind: str, parts: list[Piece], rng: Random) -> tuple[list[Piece], list[Line]]:
        """The parts as the bot has them, and the reply that puts them right."""
        labels = _SPELLED if kind == "spellings" else (*_SPELLED, *NUMBERED)
        if not (places := [at for at, part in enumerate(parts) if part.label in labels]):
            return parts, []
        right = parts[at := rng.choice(places[-3:])]
        wrong = self._mistaken(right, kind == "spellings", rng)
        if wrong.text == right.text:
            return parts, []
        slots = {
            "new": _as_said(right, rng),
            "old": _as_said(wrong, rng)._replace(sign="denied"),
            "field": Piece(rng.choice(_FIELDS.get(right.label or "", ("那个",)))),
        }
        if kind == "spellings":
            slots |= self._spelling(right, wrong, rng)
        read = [*parts[:at], *([] if kind == "additions" else [wrong]), *parts[at + 1 :]]
        objects = rng.random() < (0.2 if kind == "additions" else 0.5)
        lead = rng.choice(_wording()["objections"]) + rng.choice(["", "，"]) if objects else ""
        cut = SLOT.split(lead + rng.choice(_wording()[kind]))
        pieces = [slots[text] if index % 2 else Piece(text) for index, text in enumerate(cut)]
        acts: tuple[Act, ...] = ("inform", "no") if kind == "additions" else ("no",)
        return read, [Line("caller", _spelled_once(pieces), acts)]

    def _mistaken(self, part: Piece, by_sound: bool, rng: Random) -> Piece:
        if part.label in NUMBERED and (digits := re.search("[0-9]+", part.text)):
            other = re.sub("[^0-9]", "", number(str(part.label), rng).text) or "2"
            at = rng.randrange(len(digits[0]))
            near = f"{digits[0][:at]}{rng.randint(1, 9)}{digits[0][at + 1 :]}"
            return part._replace(text=part.text.replace(digits[0], rng.choice([other, near]), 1))
        if part.label in NUMBERED:
            return part
        if by_sound or rng.random() < 0.5:
            return part._replace(text=self._homophones.misheard(part.text, rng))
        return part._replace(text=rng.choice(self._names[str(part.label)]))

    def _spelling(self, right: Piece, wrong: Piece, rng: Random) -> dict[str, Piece]:
        at = next(i for i, (a, b) in enumerate(zip(right.text, wrong.text, strict=True)) if a != b)
        character = right.text[at]
        return {
            "character": Piece(character, "char"),
            "word": Piece(rng.choice(self._words.get(character) or [right.text[at : at + 2]])),
            "wrong": Piece(wrong.text[at], "char", "denied"),
            "name": wrong,
        }


def _as_said(part: Piece, rng: Random) -> Piece:
    if part.label not in NUMBERED:
        return part
    if rng.random() < (0.6 if part.label == "roomno" else 0.2):
        part = part._replace(text=re.sub("(?<=[0-9])[^0-9A-Z]+$", "", part.text))
    return spoken(part, rng) if rng.random() < 0.6 else part


def _spelled_once(pieces: Sequence[Piece]) -> list[Piece]:
    """Where the wording has the character twice, its last copy is the one that is marked."""
    copies = [at for at, p in enumerate(pieces) if p.label == "char" and p.sign == "stated"]
    return [Piece(piece.text) if at in copies[:-1] else piece for at, piece in enumerate(pieces)]
