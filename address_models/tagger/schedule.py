"""The batches of a whole run of the tagger, in order."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from address_models.labels import Dialogue, Example, Span
from address_models.settings import TaggerSettings
from address_models.tagger.characters import windows

# Half of fgaer-dia's characters are the same 260 questions, asked over and over.
COPIES_OF_A_PLAIN_TURN = 2
# A batch holds whole dialogues, so a longer one is cut, to bound the memory of a step.
LONGEST_DIALOGUE = 1000


class Batch(NamedTuple):
    stage: str
    epoch: int
    dialogues: list[Dialogue]


def schedule(
    dialogues: Sequence[Dialogue], generated: Sequence[Dialogue], settings: TaggerSettings
) -> Iterator[Batch]:
    """Each epoch has all of `dialogues`, and its own share of `generated`."""
    stages = ["psl"] * settings.psl_epochs + ["crf"] * settings.crf_epochs
    for epoch, stage in enumerate(stages):
        whole = [*dialogues, *generated[epoch :: len(stages)]]
        pool = [part for dialogue in whole for part in _in_parts(dialogue)]
        random.Random(settings.seed * 1000 + epoch).shuffle(pool)
        seen: Counter[str] = Counter()
        batch: list[Dialogue] = []
        size = 0
        for dialogue in pool:
            seen.update(turn.text for turn in dialogue)
            kept = [t for t in dialogue if t.spans or seen[t.text] <= COPIES_OF_A_PLAIN_TURN]
            batch.append([piece for turn in kept for piece in in_windows(turn)])
            size += sum(len(turn.text) for turn in kept)
            if size >= settings.batch_characters:
                yield Batch(stage, epoch, batch)
                batch, size = [], 0
        if size:
            yield Batch(stage, epoch, batch)


def _in_parts(dialogue: Dialogue) -> Iterator[Dialogue]:
    first = size = 0
    for index, turn in enumerate(dialogue):
        if size and size + len(turn.text) > LONGEST_DIALOGUE:
            yield dialogue[first:index]
            first, size = index, 0
        size += len(turn.text)
    yield dialogue[first:]


def in_windows(turn: Example) -> Iterator[Example]:
    for start, end in windows(turn.text):
        inside = (span for span in turn.spans if start <= span.start and span.end <= end)
        spans = tuple(Span(s.start - start, s.end - start, s.label) for s in inside)
        yield Example(turn.text[start:end], spans)
