"""A frame: what the tagger makes of one turn, and how its scores become one."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from address_models.labels import ACTS, ADDRESS_LABELS, SIGNS, SPEAKERS, Act, Sign, Span, Speaker
from address_models.tagger.decode import Array, Chain, Posterior, viterbi
from address_models.tagger.tags import COLUMNS, ENTITY_TAGS, MARK_TAGS

_IN_ADDRESS = np.array([tag[2:] in ADDRESS_LABELS for tag in MARK_TAGS.names])


class Marked(NamedTuple):
    """`probability` is that of these very edges, this label and this sign."""

    start: int
    end: int
    label: str
    sign: Sign = "stated"
    probability: float = 1
    speaker: Speaker = "caller"


class Frame(NamedTuple):
    text: str
    marks: Sequence[Marked] = ()
    # The probability of each act, if the caller speaks.
    acts: Mapping[Act, float] = {"inform": 1}
    # Who says most of it.
    speaker: Speaker = "caller"
    # Every address-like span, whether or not it bears on the call.
    entities: Sequence[Span] = ()
    # The highest probability that a character left out of the address belongs in it.
    overlooked: float = 0
    # For each character, the probability that it lies in a part of the address, and in any mark.
    in_address: Sequence[float] = ()
    in_a_mark: Sequence[float] = ()

    @property
    def act(self) -> Act:
        return max(self.acts, key=self.acts.__getitem__)


def to_frame(
    text: str, speaker: Speaker | None, pieces: Sequence[Array], chains: Mapping[str, Chain]
) -> Frame:
    """`pieces` has the scores of each piece of the text, with those of [CLS] and [SEP]."""
    if not text:
        return Frame(text, speaker=speaker or "caller")
    scores = np.concatenate([piece[1:-1] for piece in pieces])
    heads = {head: scores[:, columns] for head, columns in COLUMNS.items()}
    entities = ENTITY_TAGS.decode(viterbi(heads["entities"], chains["entities"]))
    tags = viterbi(heads["marks"], chains["marks"])
    posterior = Posterior(heads["marks"], chains["marks"])
    marginals = posterior.marginals()
    in_address = marginals[:, _IN_ADDRESS].sum(1)
    return Frame(
        text,
        list(_marks(MARK_TAGS.decode(tags), posterior, heads, speaker)),
        {"inform": 1} if speaker == "agent" else _acts(pieces),
        speaker or SPEAKERS[_chances(heads["speakers"]).argmax()],
        entities,
        float(in_address[~_IN_ADDRESS[tags]].max(initial=0)),
        in_address.tolist(),
        marginals[:, 1:].sum(1).tolist(),
    )


def _marks(
    spans: Sequence[Span], posterior: Posterior, heads: Mapping[str, Array], speaker: Speaker | None
) -> Iterator[Marked]:
    for span in spans:
        signs, speakers = (_chances(heads[h][span.start : span.end]) for h in ("signs", "speakers"))
        chance = posterior.probability(span.start, MARK_TAGS.of_span(span)) * float(signs.max())
        yield Marked(*span, SIGNS[signs.argmax()], chance, speaker or SPEAKERS[speakers.argmax()])


def _acts(pieces: Sequence[Array]) -> dict[Act, float]:
    """Of a long turn's pieces, the one that most likely has an act speaks for it."""
    each = (_chances(piece[:, COLUMNS["acts"]]) for piece in pieces)
    chances = min(each, key=lambda chances: chances[ACTS.index("inform")])
    return dict(zip(ACTS, chances.tolist(), strict=True))


def _chances(scores: Array) -> Array:
    """The softmax of the mean over tokens."""
    mean = scores.mean(0)
    return np.exp(mean - np.logaddexp.reduce(mean))
