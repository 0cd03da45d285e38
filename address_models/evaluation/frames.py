"""How well a tagger's frames match labelled turns, head by head."""

from collections.abc import Iterable, Iterator

from address_models.labels import Dialogue, Span, Utterance
from address_models.metrics import Pair, micro_f1
from address_models.tagger.context import Said, after
from address_models.tagger.frames import Frame
from address_models.tagger.runner import Tagger

Read = tuple[Utterance, Frame]


def read_through(tagger: Tagger, dialogue: Dialogue, tell_speakers: bool = True) -> Iterator[Read]:
    window: tuple[Said, ...] = ()
    for turn in dialogue:
        said = Said(turn.text, turn.speaker if tell_speakers else None)
        yield turn, tagger.read(said, window)
        window = after(window, said)


def speaker_score(tagger: Tagger, dialogues: Iterable[Dialogue]) -> dict[str, float]:
    """The share of turns whose speaker it finds untold, if any turn's is labelled."""
    hits = [
        frame.speaker == speaker
        for dialogue in dialogues
        if any(map(_true_speaker, dialogue))
        for turn, frame in read_through(tagger, dialogue, tell_speakers=False)
        if (speaker := _true_speaker(turn))
    ]
    return {"speakers": 100 * sum(hits) / len(hits)} if hits else {}


def _true_speaker(turn: Utterance) -> str | None:
    return turn.speaker or (turn.voices[0].label if len(turn.voices) == 1 else None)


def head_scores(reads: Iterable[Read]) -> dict[str, float]:
    """Percentages, for each head that the turns label: F1 for spans, and accuracy for the rest.

    Signs are scored on the marks that were found. A label that the turns never use, such as
    roomno in Log-FGAER's, can't be judged by them.
    """
    reads = list(reads)
    tagged = [(turn.spans, frame.entities) for turn, frame in reads if turn.well_formed]
    used = {span.label for spans, _ in tagged for span in spans}
    marked = [
        (
            {Span(*m[:3]): m.sign for m in turn.marks},
            {Span(*m[:3]): m.sign for m in frame.marks if turn.can_judge(m.start, m.end)},
        )
        for turn, frame in reads
        if turn.marks is not None
    ]
    spans: dict[str, list[Pair]] = {
        "entities": [(gold, [s for s in found if s.label in used]) for gold, found in tagged],
        "marks": [(list(gold), list(found)) for gold, found in marked],
    }
    hits = {
        "signs": [gold[s] == found[s] for gold, found in marked for s in found if gold.get(s)],
        "acts": [frame.act in turn.acts for turn, frame in reads if turn.acts],
    }
    return {head: micro_f1(pairs) for head, pairs in spans.items() if pairs} | {
        head: 100 * sum(each) / len(each) for head, each in hits.items() if each
    }
