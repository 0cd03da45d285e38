"""Ontology-based enrichment (Section 4.1): templates, filled level by level."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random

from address_models.generation.addresses import Addresses
from address_models.generation.filling import Telling
from address_models.generation.homophones import Homophones
from address_models.generation.noise import Noise
from address_models.generation.pieces import Line, Piece, run_together, speech, tagged_turn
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
        lines = [
            part
            for line in self._lines(telling, rng)
            for noisy in [line._replace(pieces=noise.applied(line.pieces))]
            for part in (_cut(noisy, rng) if noise.happens(0.015) else [noisy])
            if part.text.strip()
        ]
        if noise.happens(0.3):
            return [tagged_turn(*turn, told=False) for turn in run_together(lines, rng)]
        return [tagged_turn(line, told=True) for line in lines]

    def _lines(self, telling: Telling, rng: Random) -> Iterator[Line]:
        def exchange(templates: Sequence[Template]) -> list[Line]:
            drawn = rng.choices(templates, k=_TRIES) if templates else []
            fitting = next(filter(telling.fits, drawn), None)
            return telling.exchange(fitting) if fitting else []

        while left := len(telling.unsaid):
            if rng.random() < 0.12:
                yield from exchange(self._asides)
            if self._chat and rng.random() < 0.12:
                yield Line("caller", [Piece(rng.choice(self._chat))])
            if rng.random() < 0.45:
                yield from exchange(self._answering[telling.unsaid[0].label])
            if len(telling.unsaid) == left:
                yield from exchange(self._answering["next"]) or telling.exchange(_BARE)
            if rng.random() < 0.2:
                yield from exchange(self._reviews)


def _cut(line: Line, rng: Random) -> list[Line]:
    """The listener's 嗯 cuts an entity in two. Both halves keep its label."""
    pieces = line.pieces
    long_enough = [i for i, piece in enumerate(pieces) if piece.label and len(piece.text) > 2]
    if not long_enough or line.speaker == "agent":
        return [line]
    index = rng.choice(long_enough)
    whole = pieces[index]
    at = rng.randrange(2, len(whole.text))
    rest = whole._replace(text=whole.text[at:], sign="continued")
    return [
        Line("caller", [*pieces[:index], whole._replace(text=whole.text[:at])]),
        Line("agent", [Piece(rng.choice(speech()["prompts"]))]),
        Line("caller", [rest, *pieces[index + 1 :]]),
    ]
