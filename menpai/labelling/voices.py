"""Each speaker's words run together, so that a name which was cut in two is whole again."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from address_models.labels import Speaker
from address_models.tagger.context import Said
from menpai.characters import fold
from menpai.language import cue

# A value is not taken up again after more turns than these.
_FURTHEST = 4


class Place(NamedTuple):
    turn: int
    start: int
    end: int


class Voice(NamedTuple):
    """Words without their pauses and fillers, and each character's turn and offset."""

    text: str
    sources: Sequence[tuple[int, int]]

    def is_break(self, at: int) -> bool:
        """Whether a pause, a filler or the end of a turn came just before this character."""
        if not 0 < at < len(self.text):
            return True
        turn, offset = self.sources[at - 1]
        return self.sources[at] != (turn, offset + 1)

    def places(self, start: int, end: int) -> list[Place]:
        """Where the stretch was said, piece by piece."""
        firsts = [start, *filter(self.is_break, range(start + 1, end))]
        return [
            Place(*self.sources[first], self.sources[last - 1][1] + 1)
            for first, last in zip(firsts, [*firsts[1:], end], strict=True)
        ]


def characters(places: Iterable[Place]) -> Iterator[tuple[int, int]]:
    """Each one's turn and offset."""
    return ((turn, at) for turn, start, end in places for at in range(start, end))


def voices(turns: Sequence[Said], address: str) -> Iterator[Voice]:
    """A filler that is in the address, as 哈 is in 哈尔滨, stays."""
    runs: dict[Speaker | None, list[tuple[int, int]]] = {}
    texts = [fold(turn.text) for turn in turns]

    def voice(sources: Sequence[tuple[int, int]]) -> Voice:
        return Voice("".join(texts[turn][offset] for turn, offset in sources), sources)

    for index, (text, (_, speaker)) in enumerate(zip(texts, turns, strict=True)):
        run = runs.setdefault(speaker, [])
        if run and index - run[-1][0] > _FURTHEST:
            yield voice(run)
            run = runs[speaker] = []
        pauses = (m for m in cue("<pause>|<filler>").finditer(text) if m[0] not in address)
        skipped = {offset for found in pauses for offset in range(*found.span())}
        run += [(index, offset) for offset in range(len(text)) if offset not in skipped]
    yield from map(voice, filter(None, runs.values()))
