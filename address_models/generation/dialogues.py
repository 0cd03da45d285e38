"""Ontology-based enrichment (Section 4.1): templates, filled level by level."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random

from address_models.generation.addresses import Addresses
from address_models.generation.filling import Telling, Turn
from address_models.generation.homophones import Homophones
from address_models.generation.noise import Noise
from address_models.generation.pieces import Piece, joined, speech
from address_models.generation.templates import PLAIN_SLOTS, SLOT, Template
from address_models.labels import Dialogue

_BARE = Template("", "{next}")
_TRIES = 20


class Generator:
    def __init__(
        self,
        templates: Sequence[Template],
        addresses: Addresses,
        homophones: Homophones,
        chat: Sequence[str] = (),
        noise_level: float = 1,
    ) -> None:
        """`chat` is sentences that hold no address."""
        self._addresses, self._homophones = addresses, homophones
        self._chat, self._noise_level = chat, noise_level
        self._answering: dict[str | None, list[Template]] = defaultdict(list)
        self._reviews: list[Template] = []
        self._asides: list[Template] = []
        for template in templates:
            answered = dict.fromkeys(SLOT.findall(template.answer))
            asked = SLOT.findall(template.question)
            # An agent may be the one who says it, from an address on file.
            for slot in [*answered, *(slot for slot in asked if slot in ("next", "rest"))]:
                self._answering["next" if slot == "rest" else slot].append(template)
            slots = {*asked, *answered}.difference(PLAIN_SLOTS)
            if not slots & {"next", "rest"}:
                (self._reviews if slots else self._asides).append(template)

    def dialogue(self, rng: Random) -> Dialogue:
        noise = Noise(self._addresses, self._homophones, self._noise_level, rng)
        telling = Telling(self._addresses.draw(rng), self._addresses, noise, rng)
        turns = [noise.applied(turn) for turn in self._turns(telling, rng) if turn]
        if noise.happens(0.2):
            turns = _run_together(turns, rng)
        turns = [
            part for turn in turns for part in (_cut(turn, rng) if noise.happens(0.015) else [turn])
        ]
        return [example for example in map(joined, turns) if example.text.strip()]

    def _turns(self, telling: Telling, rng: Random) -> Iterator[Turn]:
        def exchange(templates: Sequence[Template]) -> list[Turn]:
            drawn = rng.choices(templates, k=_TRIES) if templates else []
            fitting = next(filter(telling.fits, drawn), None)
            return telling.exchange(fitting) if fitting else []

        while left := len(telling.unsaid):
            if rng.random() < 0.12:
                yield from exchange(self._asides)
            if self._chat and rng.random() < 0.12:
                yield [Piece(rng.choice(self._chat))]
            if rng.random() < 0.45:
                yield from exchange(self._answering[telling.unsaid[0].label])
            if len(telling.unsaid) == left:
                yield from exchange(self._answering["next"]) or telling.exchange(_BARE)
            if rng.random() < 0.2:
                yield from exchange(self._reviews)


def _run_together(turns: list[Turn], rng: Random) -> list[Turn]:
    """A one-channel recording puts both speakers in a turn."""
    merged = turns[:1]
    for turn in turns[1:]:
        if rng.random() < 0.5:
            merged[-1] = [*merged[-1], Piece(rng.choice(["", "，"])), *turn]
        else:
            merged.append(turn)
    return merged


def _cut(turn: Turn, rng: Random) -> list[Turn]:
    """The listener's 嗯 cuts an entity in two. Both halves keep its label."""
    long_enough = [index for index, piece in enumerate(turn) if piece.label and len(piece.text) > 2]
    if not long_enough:
        return [turn]
    index = rng.choice(long_enough)
    text, label = turn[index]
    at = rng.randrange(2, len(text))
    prompt = Piece(rng.choice(speech()["prompts"]))
    return [
        [*turn[:index], Piece(text[:at], label)],
        [prompt],
        [Piece(text[at:], label), *turn[index + 1 :]],
    ]
