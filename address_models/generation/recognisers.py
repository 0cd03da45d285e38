"""A marked call as another recogniser would write it."""

import re
from collections.abc import Sequence
from random import Random

import cn2an

from address_models.generation.addresses import DIVISIONS
from address_models.generation.homophones import Homophones
from address_models.generation.numbers import NUMBERED, spoken
from address_models.generation.pieces import Line, Piece, speech
from address_models.generation.refilling import is_hamlet
from address_models.labels import UNKNOWN

_PUNCTUATION = re.compile("[，。？！、：；,?!]")
_NUMBER = re.compile("[零幺一二两三四五六七八九十百千]+")
# Outside a mark, one numeral is more often part of a word: 一下, 两个.
_NUMBER_IN_TALK = re.compile(
    "[零幺一二两三四五六七八九十百千]{2,}|[二三四五六七八九十](?=[号点块元楼层栋])"
)
_AS_DIGITS = str.maketrans("零幺一二两三四五六七八九", "011223456789")
_MISHEARD = (*DIVISIONS, "devzone", "community", "road", "poi")


class Recogniser:
    """One call's way of being written down."""

    def __init__(self, call: Sequence[Line], homophones: Homophones, rng: Random) -> None:
        self._homophones, self._rng = homophones, rng
        pieces = [piece for line in call for piece in line.pieces]
        is_cut = any(piece.sign in ("continued", None) for piece in pieces)
        is_spelled = any(piece.label == "char" or piece.sign == "piece" for piece in pieces)
        self._numbers = "" if is_cut else rng.choices(["", "digits", "spoken"], (55, 28, 17))[0]
        self._pause = rng.choices([None, "", " "], (75, 18, 7))[0]
        self._errors = 0 if is_spelled else rng.choice([0, 0, 0.03, 0.12])
        self._hesitancy = rng.choice([0, 0, 0, 0.1, 0.2, 0.4])
        self._stutter = 0.2 * (rng.random() < 0.06)

    def written(self, line: Line) -> Line:
        pieces: list[Piece] = []
        # A bot's lines never pass through a recogniser.
        is_bot = line.speaker == "agent" and line.text.endswith("对吗？")
        for piece in line.pieces:
            are_marks = pieces and {piece.label, pieces[-1].label}.isdisjoint((None, UNKNOWN))
            if are_marks and self._happens(self._hesitancy):
                pieces.append(Piece(self._rng.choice(speech()["pauses"])))
            text = self._text(piece)
            if piece.label in _MISHEARD and len(text) > 2 and self._happens(self._stutter):
                pieces.append(Piece(text[: self._rng.choice([1, 1, 2])]))
            pieces.append(piece._replace(text=text))
        return line if is_bot and self._happens(0.8) else line._replace(pieces=pieces)

    def _happens(self, chance: float) -> bool:
        return self._rng.random() < chance

    def _text(self, piece: Piece) -> str:
        text, is_number = piece.text, piece.label in (*NUMBERED, "phone") and not is_hamlet(piece)
        # An unknown number is written as the call's others are, or its script would give it away.
        is_talk = piece.label in (None, UNKNOWN)
        if self._numbers == "digits" and (is_number or is_talk):
            text = (_NUMBER if is_number else _NUMBER_IN_TALK).sub(_in_digits, text)
            text = "-" if text == "杠" and self._happens(0.7) else text
        elif self._numbers == "spoken" and (is_number or is_talk):
            text = spoken(piece, self._rng).text
        if (piece.label in _MISHEARD or not piece.label) and len(text) > 1:
            text = (
                self._homophones.misheard(text, self._rng) if self._happens(self._errors) else text
            )
        return text if self._pause is None else _PUNCTUATION.sub(self._pause, text)


def _in_digits(found: re.Match[str]) -> str:
    if not re.search("[十百千]", found[0]):
        return found[0].translate(_AS_DIGITS)
    try:
        return str(cn2an.cn2an(found[0], "strict"))
    except (ValueError, KeyError):
        return found[0]
