"""The batches of a whole run of the tagger, in order."""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import NamedTuple, TypeVar

from address_models.labels import Dialogue, Mark, Span, Utterance
from address_models.settings import TaggerSettings
from address_models.tagger.context import WINDOW, extended, pieces, tokens

# Most calls are short, and the end of a window must be learnt too.
_CHANCE_OF_AN_OFFSET = 0.3

_Stretch = TypeVar("_Stretch", Span, Mark)


class Batch(NamedTuple):
    stage: str
    epoch: int
    windows: list[Dialogue]
    # The position of each window's first token.
    offsets: list[int]


def schedule(
    draw: Callable[[Random], Sequence[Dialogue]],
    generated: Sequence[Dialogue],
    settings: TaggerSettings,
) -> Iterator[Batch]:
    """Each epoch has all that `draw` gives, and its own share of `generated`."""
    stages = ["psl"] * settings.psl_epochs + ["crf"] * settings.crf_epochs
    for epoch, stage in enumerate(stages):
        rng = Random(settings.seed * 1000 + epoch)
        dialogues = [*draw(rng), *generated[epoch :: len(stages)]]
        pool = [window for dialogue in dialogues for window in in_windows(dialogue)]
        rng.shuffle(pool)
        batch = Batch(stage, epoch, [], [])
        for window in filter(_has_labels, pool):
            room = WINDOW - tokens(window) if rng.random() < _CHANCE_OF_AN_OFFSET else 0
            batch.windows.append(window)
            batch.offsets.append(rng.randint(0, room))
            if sum(map(tokens, batch.windows)) >= settings.batch_characters:
                yield batch
                batch = Batch(stage, epoch, [], [])
        if batch.windows:
            yield batch


def in_windows(dialogue: Dialogue) -> Iterator[Dialogue]:
    """The windows that serving would read it in. A turn has labels only in its first."""
    window: Dialogue = []
    for piece in (piece for turn in dialogue for piece in _in_pieces(turn)):
        *kept, _ = extended(window, piece)
        if len(kept) < len(window):
            yield window
            kept = [Utterance(turn.text, speaker=turn.speaker) for turn in kept]
        window = [*kept, piece]
    if window:
        yield window


def _has_labels(window: Dialogue) -> bool:
    return any(t.well_formed or t.spans or t.marks is not None or t.acts for t in window)


def _in_pieces(turn: Utterance) -> Iterator[Utterance]:
    stretches = list(pieces(turn.text))
    for start, end in stretches:
        yield turn._replace(
            text=turn.text[start:end],
            spans=_within(turn.spans, start, end),
            voices=_within(turn.voices, start, end),
            marks=None if turn.marks is None else _within(turn.marks, start, end),
            unknown=_within(turn.unknown, start, end),
            # Any one piece may lack the turn's act.
            acts=(*turn.acts, "inform") if turn.acts and len(stretches) > 1 else turn.acts,
        )


def _within(spans: Sequence[_Stretch], start: int, end: int) -> tuple[_Stretch, ...]:
    return tuple(
        span._replace(start=max(span.start, start) - start, end=min(span.end, end) - start)
        for span in spans
        if span.start < end and start < span.end
    )
