"""Turns made from written addresses, for what the dialogue corpus lacks.

That corpus has no room numbers and no spoken numbers, and nearly all of it is in Zhejiang.
"""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from typing import Any, NamedTuple

import cn2an
import msgspec

from address_models.labels import TAGGER_LABELS, Example, Span

# For each division level, the names that one real place goes by.
Place = Mapping[str, Sequence[str]]

_DIVISIONS = ("province", "city", "district", "town")
_INDOORS = ("houseno", "cellno", "floorno", "roomno")
_GROUP = re.compile(r"[\d一二三四五六七八九十]+[组队社]")
_CHAT_AN_ADDRESS = 0.3
_DISTRACTORS_AN_ADDRESS = 0.1


class Piece(NamedTuple):
    text: str
    label: str | None = None


class SpokenTurns:
    """Call it with a random source to get a fresh telling of every address."""

    def __init__(
        self, addresses: Sequence[Example], places: Sequence[Place], chat: Sequence[str]
    ) -> None:
        self._addresses, self._places, self._chat = addresses, places, chat
        source = files("address_models").joinpath("data/spoken_turns.yaml")
        self._words: dict[str, Any] = msgspec.yaml.decode(source.read_bytes())

    def __call__(self, rng: random.Random) -> list[Example]:
        turns = [turn for address in self._addresses for turn in self._tell(address, rng)]
        count = len(self._addresses)
        plain = rng.sample(self._chat, min(len(self._chat), int(_CHAT_AN_ADDRESS * count)))
        plain += [self._distractor(rng) for _ in range(int(_DISTRACTORS_AN_ADDRESS * count))]
        return turns + [Example(text, ()) for text in plain]

    def _tell(self, address: Example, rng: random.Random) -> Iterator[Example]:
        pieces = _pieces(address)
        if rng.random() < 0.7:
            pieces = self._moved(pieces, rng)
        if rng.random() < 0.6:
            pieces = self._renumbered(pieces, rng)
        if rng.random() < 0.45:
            pieces = [_spoken(piece, rng) for piece in pieces]
        gaps = [i for i in range(1, len(pieces)) if pieces[i - 1].label and pieces[i].label]
        cuts = sorted(rng.sample(gaps, min(len(gaps), rng.choice([0, 1, 1, 2]))))
        for start, end in zip([0, *cuts], [*cuts, len(pieces)], strict=True):
            # Whole runs of divisions are what the dialogue corpus already teaches.
            if rng.random() < 0.6 or any(p.label not in _DIVISIONS for p in pieces[start:end]):
                yield _joined(self._framed(pieces[start:end], rng))

    def _moved(self, pieces: list[Piece], rng: random.Random) -> list[Piece]:
        """The same address somewhere else in China."""
        place = rng.choice(self._places)
        said = {piece.label for piece in pieces}
        head = [Piece(rng.choice(place[level]), level) for level in place if level in said]
        lowest = max((i for i, p in enumerate(pieces) if p.label in _DIVISIONS), default=-1)
        return head + (pieces[lowest + 1 :] if head else pieces)

    def _renumbered(self, pieces: list[Piece], rng: random.Random) -> list[Piece]:
        """The corpus's numbers were scrambled for privacy; callers say likelier ones."""
        labels = [piece.label for piece in pieces]
        first = next((i for i, label in enumerate(labels) if label in _INDOORS), len(pieces))
        if labels[first - 1] == "community":
            levels = rng.choice([["village_group"], ["roadno"], ["village_group", "roadno"]])
        elif labels[first - 1] in ("poi", "subpoi"):
            chances = zip(_INDOORS, (0.8, 0.5, 0.2, 0.8), strict=True)
            levels = [level for level, chance in chances if rng.random() < chance]
        else:
            return pieces
        return pieces[:first] + [self._number(level, rng) for level in levels]

    def _number(self, level: str, rng: random.Random) -> Piece:
        highest = {"cellno": 6, "village_group": 15, "roadno": 300}.get(level, 33)
        number = str(min(rng.randint(1, highest), rng.randint(1, highest)))
        if level == "roomno":
            number += f"0{rng.randint(1, 9)}"
        suffix = rng.choice(self._words["suffixes"][level])
        if suffix in ("栋", "座") and rng.random() < 0.25:
            number = rng.choice("ABCDEFG")
        return Piece(number + suffix, level)

    def _framed(self, pieces: list[Piece], rng: random.Random) -> list[Piece]:
        def say(kind: str, chance: float) -> list[Piece]:
            return [Piece(rng.choice(self._words[kind]))] if rng.random() < chance else []

        hesitancy = rng.choice([0, 0, 0.3, 0.7])
        framed = self._aside(rng) + say("openings", 0.5)
        for index, piece in enumerate(pieces):
            if index and piece.label and pieces[index - 1].label:
                framed += say("pauses", hesitancy)
            if piece.label in self._words["suffixes"] and rng.random() < 0.04:
                framed += [_spoken(self._number(str(piece.label), rng), rng), *say("repairs", 1)]
            elif piece.label and rng.random() < 0.015:
                framed += [piece, *say("pauses", 0.7)]
            framed.append(piece)
        questions = self._words["questions"].get(pieces[-1].label)
        if questions and rng.random() < 0.12:
            return [*framed, *say("pauses", 0.3), Piece(rng.choice(questions))]
        return framed + say("closings", 0.55) + self._aside(rng)

    def _aside(self, rng: random.Random) -> list[Piece]:
        if rng.random() > 0.06:
            return []
        talk = rng.choice(self._chat) if self._chat and rng.random() < 0.7 else ""
        return [Piece((talk or self._distractor(rng)) + rng.choice(["", "，"]))]

    def _distractor(self, rng: random.Random) -> str:
        text: str = rng.choice(self._words["distractors"]).format(
            phone=rng.randrange(13 * 10**9, 19 * 10**9),
            digits=rng.randrange(100, 10 ** rng.randint(3, 6)),
            day=rng.randint(1, 31),
            place=[*rng.choice(self._places).values()][rng.randrange(2)][-1],
        )
        return _spoken(Piece(text), rng).text if rng.random() < 0.4 else text


def _pieces(address: Example) -> list[Piece]:
    pieces = []
    for start, end, label in address.spans:
        text = address.text[start:end]
        if label == "road" and _GROUP.fullmatch(text):
            label = "village_group"
        pieces.append(Piece(text, label if label in TAGGER_LABELS else None))
    return pieces


def _spoken(piece: Piece, rng: random.Random) -> Piece:
    def read(digits: str) -> str:
        by_digit = 0.9 if piece.label in ("roomno", None) else 0.25
        if len(digits) > 4 or (len(digits) > 2 and rng.random() < by_digit):
            names = "零" + rng.choice("一幺") + "二三四五六七八九"
            return "".join(names[int(digit)] for digit in digits)
        return re.sub("^二(?=[百千]|$)", rng.choice("二二两"), cn2an.an2cn(int(digits)))

    text = re.sub("[0-9]+", lambda found: read(found[0]), piece.text)
    return Piece(text.replace("-", "杠"), piece.label)


def _joined(pieces: Sequence[Piece]) -> Example:
    text, spans = "", []
    for piece in pieces:
        if piece.label:
            spans.append(Span(len(text), len(text) + len(piece.text), piece.label))
        text += piece.text
    return Example(text, tuple(spans))
