"""The five noises of Section 4.2, and what else a telephone and a recogniser do to a turn."""

import re
from collections.abc import Callable, Sequence
from random import Random

from address_models.generation.addresses import DIVISIONS, Addresses
from address_models.generation.homophones import Homophones
from address_models.generation.numbers import NUMBERED, number, spoken
from address_models.generation.pieces import Piece, speech
from address_models.labels import TAGGER_RELATIONS

_STEM = re.compile("(..+?)(?:街道|小区|[省市区县镇乡])")
_TRIES = 8
_DIGIT_FOR_NUMERAL = str.maketrans("一二三四五六七八九", "123456789")


class Noise:
    """One dialogue's way of speaking. `level` scales every chance: 0 is clean, and 1 is usual."""

    def __init__(
        self, addresses: Addresses, homophones: Homophones, level: float, rng: Random
    ) -> None:
        self._addresses, self._homophones, self._level = addresses, homophones, level
        self._rng = rng
        self._hesitancy = rng.choice([0, 0, 0.25, 0.6])
        self._says_numbers = self.happens(0.4)
        self._drops_punctuation = self.happens(0.15)

    def happens(self, chance: float) -> bool:
        return self._rng.random() < self._level * chance

    def applied(self, turn: Sequence[Piece]) -> list[Piece]:
        noisy: list[Piece] = []
        for piece in turn:
            if piece.label and noisy and noisy[-1].label and self.happens(self._hesitancy):
                role = piece.role if piece.role == noisy[-1].role else None
                noisy += [pause._replace(role=role) for pause in self.pause()]
            is_plain = piece.label and not piece.role and piece.sign == "stated"
            disfluency = self._disfluency() if is_plain else None
            noisy += disfluency(piece) if disfluency else [piece]
        if any(piece.label for piece in turn):
            noisy = self._word("fillers", 0.15) + noisy
            noisy += self._word("endings", 0.35 if noisy[-1].label else 0)
        return [self._transcribed(piece) for piece in self._glued(noisy)]

    def pause(self) -> list[Piece]:
        return self._word("pauses")

    def repeat(self, part: Piece) -> list[Piece]:
        """The part said twice, each time as an entity: 西湖，西湖区."""
        stem = _STEM.fullmatch(part.text) if self._rng.random() < 0.5 else None
        return [Piece(stem[1], part.label) if stem else part, *self._word("pauses", 0.6), part]

    def restart(self, part: Piece) -> list[Piece]:
        """The part after a false start, which is no entity: 西，西湖区."""
        if part.label in NUMBERED:
            return [part]
        return [Piece(part.text[0]), *self._word("pauses", 0.4), part]

    def insert(self, part: Piece) -> list[Piece]:
        comma = self._rng.choice(["，", "，", ""])
        return [Piece(comma + self._word("insertions")[0].text + comma), part]

    def repair(self, part: Piece) -> list[Piece]:
        """A slip and then the part, both as entities: 三栋，啊不，五栋."""
        return [self.mistaken(part), *self._word("repairs"), part]

    def mistaken(self, part: Piece) -> Piece:
        """Another value, unless several tries find none: a name may have no homophone."""
        tries = (self._another(part) for _ in range(_TRIES))
        return next((each for each in tries if each.text != part.text), part)

    def _another(self, part: Piece) -> Piece:
        if part.label in NUMBERED:
            return number(str(part.label), self._rng)._replace(role=part.role)
        if part.label in DIVISIONS and self._rng.random() < 0.5:
            return self._addresses.division(str(part.label), self._rng)
        return part._replace(text=self._homophones.misheard(part.text, self._rng))

    def _disfluency(self) -> Callable[[Piece], list[Piece]] | None:
        chances = {self.repeat: 0.02, self.restart: 0.015, self.insert: 0.015, self.repair: 0.025}
        return next((noise for noise, chance in chances.items() if self.happens(chance)), None)

    def _word(self, kind: str, chance: float | None = None) -> list[Piece]:
        said = chance is None or self.happens(chance)
        return [Piece(self._rng.choice(speech()[kind]))] if said else []

    def _glued(self, turn: list[Piece]) -> list[Piece]:
        """Two numbers with no suffix between them: 183栋 for 18号3栋."""
        labels = [piece.label for piece in turn]
        at = labels.index("houseno") if "houseno" in labels else 0
        if at and labels[at - 1] == "roadno" and self.happens(0.03):
            glued = turn[at]._replace(text=turn[at - 1].text.removesuffix("号") + turn[at].text)
            return [*turn[: at - 1], glued, *turn[at + 1 :]]
        return turn

    def _transcribed(self, piece: Piece) -> Piece:
        text, label = piece.text, piece.label
        if label is None and self._drops_punctuation:
            text = re.sub("[，。？！、]", "", text)
        if label in (None, "distance", *NUMBERED):
            piece = piece._replace(text=text)
            return spoken(piece, self._rng) if self._says_numbers else piece
        if label not in TAGGER_RELATIONS and self.happens(0.07):
            text = self._homophones.misheard(text, self._rng)
        return piece._replace(
            text=text.translate(_DIGIT_FOR_NUMERAL) if self.happens(0.04) else text
        )
