"""An epoch of marked calls: each retold with other words, among real chat and replies."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from random import Random
from typing import NamedTuple

from address_models import marked
from address_models.corpora import read_settled
from address_models.generation.addresses import Place
from address_models.generation.afterthoughts import afterthought
from address_models.generation.drills import Drills
from address_models.generation.homophones import Homophones
from address_models.generation.pieces import Line, Piece, as_line, marked_turn, run_together
from address_models.generation.recognisers import Recogniser
from address_models.generation.refilling import NAMES, refilled
from address_models.labels import ACTS, Act, Dialogue, Example, Utterance

_CHANCE_OF_CHAT, _CHANCE_OF_NO_SPEAKERS, _CHANCE_OF_ONE_CHANNEL = 0.4, 0.08, 0.1
_REPLIES_TO_A_CALL, _LONGEST_CHAT, _LONGEST_READ_BACK, _SHORT_CHAT = 0.12, 40, 45, 8
# Nobody labelled the chat's acts. It may ask for many things, but it disowns no address.
_ACTS_OF_CHAT: tuple[Act, ...] = ("inform", "wait", "repeat", "cancel", "hand_over")
_ACTS_OF_REPLIES: dict[str, tuple[Act, ...]] = {"change": ("no", "inform"), "other": ("inform",)}
_DRILLS_TO_A_CALL, _AFTERTHOUGHTS_TO_A_CALL = 0.7, 0.3
_PLAIN_NAME = re.compile("[一-鿿]{3,12}")
_BORROWED = ("devzone", "community", "road", "poi")


class Material(NamedTuple):
    """What calls are retold with: real places, labelled addresses, and talk with no address."""

    places: Sequence[Place] = ()
    addresses: Sequence[Example] = ()
    chat: Sequence[str] = ()


@cache
def our_settled_calls() -> list[marked.MarkedCall]:
    return [call for path in sorted(marked.SHIPPED.glob("*.txt")) for call in read_settled(path)]


@cache
def our_calls() -> list[Dialogue]:
    return [call.turns for call in our_settled_calls()]


class Reteller:
    def __init__(self, material: Material) -> None:
        self._places = material.places
        numbered = [text for text in material.chat if re.search("[0-9]", text)]
        self._chats = [chat for chat in (material.chat, numbered) if chat]
        self._names: dict[str, list[str]] = defaultdict(list)
        for turn in (turn for call in our_calls() for turn in call):
            for start, end, label, sign in turn.marks or ():
                if label in NAMES and sign == "stated" and end - start > 2:
                    self._names[label].append(turn.text[start:end])
        for text, label in dict.fromkeys(
            (text[a:b], label) for text, spans in material.addresses for a, b, label in spans
        ):
            if label in _BORROWED and _PLAIN_NAME.fullmatch(text):
                self._names[label].append(text)
        self._homophones = Homophones(turn.text for call in our_calls() for turn in call)
        self._drills = Drills(self._names, self._homophones)

    def epoch(self, labelled: Sequence[Dialogue], share: float, rng: Random) -> list[Dialogue]:
        """All of `labelled`, and a share of our calls. What has marks alone is retold."""
        ours = rng.sample(our_calls(), round(share * len(our_calls())))
        calls = [self._retold(call, rng) for call in (*ours, *filter(_has_marks_alone, labelled))]
        replies = [*self._replies(calls[: len(ours)], rng), *self._drilled(calls[: len(ours)], rng)]
        return [*(call for call in labelled if not _has_marks_alone(call)), *calls, *replies]

    def _retold(self, call: Dialogue, rng: Random) -> Dialogue:
        lines = refilled(list(map(as_line, call)), self._places, self._names, rng)
        if self._chats and rng.random() < _CHANCE_OF_CHAT:
            # Between a question and its answer, chat would change what the answer means.
            gaps = [i for i, line in enumerate(lines) if i and line.speaker == "agent"]
            lines.insert(rng.choice([*gaps, *[len(lines)] * len(gaps)] or [0]), self._chat(rng))
        lines = list(map(Recogniser(lines, self._homophones, rng).written, lines))
        chance = rng.random()
        if chance < _CHANCE_OF_ONE_CHANNEL:
            return [marked_turn(*turn, told=False) for turn in run_together(lines, rng)]
        told = chance > _CHANCE_OF_ONE_CHANNEL + _CHANCE_OF_NO_SPEAKERS
        return [marked_turn(line, told=told) for line in lines]

    def _chat(self, rng: Random) -> Line:
        def likelier(found: re.Match[str]) -> str:
            return str(int(10 ** rng.uniform(0, 3.5))) if rng.random() < 0.6 else found[0]

        text = re.sub("[0-9]+", likelier, rng.choice(rng.choice(self._chats)))[:_LONGEST_CHAT]
        if rng.random() < 0.15:
            return Line("agent", [Piece(text)])
        return Line("caller", [Piece(text)], _ACTS_OF_CHAT if len(text) > _SHORT_CHAT else ())

    def _drilled(self, calls: Sequence[Dialogue], rng: Random) -> Iterator[Dialogue]:
        read_backs = [
            as_line(turn).pieces
            for call in calls
            for turn in call
            if turn.speaker == "agent"
            and len(turn.marks or ()) > 2
            and re.search("[0-9]", turn.text)
            if all(mark.sign == "stated" for mark in turn.marks or ())
        ]
        for _ in range(round(_DRILLS_TO_A_CALL * len(calls)) if read_backs else 0):
            talk = self._chat(rng)._replace(speaker="caller") if self._chats else Line("caller", [])
            lines = self._drills.drill(rng.choice(read_backs), talk, rng)
            if len(said := [marked_turn(line, told=True) for line in lines if line.text]) > 1:
                yield said
        for _ in range(round(_AFTERTHOUGHTS_TO_A_CALL * len(calls)) if read_backs else 0):
            if lines := afterthought(rng.choice(read_backs), rng.choice(read_backs), rng):
                heard = map(Recogniser(lines, self._homophones, rng).written, lines)
                yield [marked_turn(line, told=True) for line in heard]

    def _replies(self, calls: Sequence[Dialogue], rng: Random) -> Iterator[Dialogue]:
        """Read-backs from the calls, each with one of the replies whose act alone is labelled."""
        read_backs = [
            turn
            for call in calls
            for turn in call
            if turn.speaker == "agent" and turn.marks and turn.text.rstrip("？?").endswith("对吗")
            if len(turn.text) < _LONGEST_READ_BACK
        ]
        rows = marked.SHIPPED.with_name("replies.tsv").read_text("utf-8").splitlines()
        count = min(len(rows), round(_REPLIES_TO_A_CALL * len(calls))) if read_backs else 0
        for kind, text in (row.split("\t") for row in rng.sample(rows, count)):
            acts = _ACTS_OF_REPLIES.get(kind) or tuple(act for act in ACTS if act == kind)
            marks = None if kind in ("yes", "no", "change") else ()
            yield [
                rng.choice(read_backs),
                Utterance(text, speaker="caller", marks=marks, acts=acts),
            ]


def _has_marks_alone(call: Dialogue) -> bool:
    return all(turn.marks is not None and turn.speaker and not turn.well_formed for turn in call)
