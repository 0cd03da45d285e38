"""A turn under construction is a list of pieces, so no edit can move a label off its text."""

from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from itertools import groupby
from random import Random
from typing import Any, NamedTuple

import msgspec

from address_models.labels import (
    ACTS,
    CALL_LABELS,
    UNKNOWN,
    Act,
    Mark,
    Sign,
    Span,
    Speaker,
    Utterance,
)

# A turn that holds such a piece gets no marks.
UNSURE = "unsure"


class Piece(NamedTuple):
    text: str
    label: str | None = None
    sign: Sign | None = "stated"
    # What it is to the call, where its label does not say: one of CALL_LABELS, or UNSURE.
    role: str | None = None


class Line(NamedTuple):
    """What one speaker says at a stretch. Its act is one of `acts`, if any are given."""

    speaker: Speaker
    pieces: Sequence[Piece]
    acts: tuple[Act, ...] = ()

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)


def tagged_turn(*lines: Line, told: bool) -> Utterance:
    """A marked turn that also has the pieces' labels as its entities."""
    start, spans = 0, []
    for piece in (piece for line in lines for piece in line.pieces):
        if piece.label and piece.text:
            spans.append(Span(start, start + len(piece.text), piece.label))
        start += len(piece.text)
    return marked_turn(*lines, told=told)._replace(spans=tuple(spans), well_formed=True)


def marked_turn(*lines: Line, told: bool) -> Utterance:
    """The lines as one turn, with marks. If the model is not `told` the speaker, it must say."""
    text, marks, unknown, voices = "", [], [], []
    for line in lines:
        voices.append(Span(len(text), len(text) + len(line.text), line.speaker))
        for role, run in groupby(line.pieces, lambda piece: piece.role):
            pieces = list(run)
            whole = Piece("".join(piece.text for piece in pieces), role, pieces[0].sign)
            for words, label, sign, _ in [whole] if role else pieces:
                if words and label in CALL_LABELS:
                    marks.append(Mark(len(text), len(text) + len(words), str(label), sign))
                elif words and label == UNKNOWN:
                    unknown.append(Span(len(text), len(text) + len(words), UNKNOWN))
                text += words
    said = [line.acts or ACTS for line in lines if line.speaker == "caller"]
    known = None if any(p.role == UNSURE for line in lines for p in line.pieces) else tuple(marks)
    turn = Utterance(text, marks=known, unknown=tuple(unknown))
    if told:
        return turn._replace(speaker=lines[0].speaker, acts=lines[0].acts)
    least = max((min(map(ACTS.index, each)) for each in said), default=0)
    acts = tuple(act for act in ACTS[least:] if any(act in each for each in said)) or ("inform",)
    heard = tuple(voice for voice in voices if voice.end > voice.start)
    return turn._replace(voices=heard, acts=acts)


def as_line(turn: Utterance) -> Line:
    pieces, reached = [], 0
    unknown = (Mark(*stretch) for stretch in turn.unknown)
    for start, end, label, sign in sorted([*(turn.marks or ()), *unknown]):
        pieces += [Piece(turn.text[reached:start]), Piece(turn.text[start:end], label, sign)]
        reached = end
    pieces.append(Piece(turn.text[reached:]))
    return Line(turn.speaker or "caller", [piece for piece in pieces if piece.text], turn.acts)


def run_together(lines: Sequence[Line], rng: Random) -> Iterator[list[Line]]:
    """The lines of each turn of a one-channel recording, where a turn may hold both speakers."""
    turn: list[Line] = []
    for line in lines:
        if turn and rng.random() < 0.5:
            yield turn
            turn = []
        pause = rng.choice(["", "，"]) if turn and turn[-1].text[-1:].isalnum() else ""
        turn.append(line._replace(pieces=[Piece(pause), *line.pieces]))
    yield turn


@cache
def speech() -> dict[str, Any]:
    words: dict[str, Any] = msgspec.yaml.decode(
        files("address_models").joinpath("data/speech.yaml").read_bytes()
    )
    return words


@cache
def word_lists(file: str) -> dict[str, list[str]]:
    data = files("address_models").joinpath(f"data/{file}").read_bytes()
    return msgspec.yaml.decode(data, type=dict[str, list[str]])


def person(rng: Random) -> str:
    given = rng.choices(speech()["given_names"], k=rng.randint(1, 2))
    return "".join([rng.choice(speech()["surnames"]), *given])
