"""A BiLSTM-CRF (Lample et al. 2016): APLT's baseline and, with BERT beneath it, its teacher."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from address_models.labels import PARSER_LABELS
from address_models.parser.bert import Bert
from address_models.parser.chart import Node
from address_models.parser.features import Features
from address_models.parser.fitting import Chunker, device
from address_models.parser.reader import Reader
from address_models.parser.sentences import Batch, tensors
from address_models.tagger.decode import Chain, viterbi

# Tag 2l begins a chunk with label l, and 2l + 1 goes on with it.
_TAGS = np.arange(2 * len(PARSER_LABELS))
_BEGINS = _TAGS % 2 == 0
_FORBIDDEN = -1e4
_START = _FORBIDDEN * ~_BEGINS
_FOLLOW = _FORBIDDEN * ~(_BEGINS | (_TAGS[:, None] // 2 == _TAGS // 2))
_BERT_SHARE_OF_THE_RATE = 0.03


class ChainTagger(Chunker):
    def __init__(self, features: Features, hidden_size: int, bert: Bert | None = None) -> None:
        super().__init__()
        self.bert = bert
        self.reader = Reader(features, hidden_size, bert.size if bert else 0)
        self.output = nn.Linear(2 * hidden_size, len(_TAGS))
        self.transitions = nn.Parameter(torch.zeros(len(_TAGS), len(_TAGS)))

    def groups(self) -> list[dict[str, Any]]:
        own = [*self.reader.parameters(), *self.output.parameters(), self.transitions]
        groups = [{"params": own, "share": 1.0}]
        if self.bert:
            groups.append(
                {"params": self.bert.layers.parameters(), "share": _BERT_SHARE_OF_THE_RATE}
            )
        return groups

    def emissions(self, batch: Batch) -> Tensor:
        context = [self.bert(batch)] if self.bert else []
        states = self.reader(*tensors(batch, device(), self.training), *context)
        emissions: Tensor = self.output(states[:, 1:-1])
        return emissions.float()

    def loss(self, batch: Batch) -> Tensor:
        emissions = self.emissions(batch)
        tags = torch.tensor([_to_tags(sentence.chunks) for sentence in batch], device=device())
        gold = emissions.gather(2, tags[..., None]).sum()
        gold += self.transitions[tags[:, :-1], tags[:, 1:]].sum()
        with torch.autocast(device().type, enabled=False):
            factors = (self.transitions + emissions.new_tensor(_FOLLOW)).exp()
            first, *rest = emissions.unbind(1)
            sums = first + emissions.new_tensor(_START)
            for emission in rest:
                peak = sums.amax(-1, keepdim=True).detach()
                sums = ((sums - peak).exp() @ factors + 1e-30).log() + peak + emission
        return sums.logsumexp(-1).sum() - gold

    def chunks(self, batch: Batch) -> list[list[Node]]:
        return agreed_chunks([(self, 1.0)], batch)


def agreed_chunks(members: Sequence[tuple[ChainTagger, float]], batch: Batch) -> list[list[Node]]:
    """The best chunks under a weighted sum of the members' scores."""
    emissions = torch.stack([weight * member.emissions(batch) for member, weight in members])
    transitions = torch.stack([weight * member.transitions for member, weight in members])
    chain = Chain(_START, transitions.sum(0).numpy(force=True) + _FOLLOW, np.zeros(len(_TAGS)))
    return [_to_chunks(viterbi(rows, chain)) for rows in emissions.sum(0).numpy(force=True)]


def _to_tags(chunks: Sequence[Node]) -> list[int]:
    return [2 * label + (i > start) for start, end, label in chunks for i in range(start, end)]


def _to_chunks(tags: Sequence[int]) -> list[Node]:
    starts = [index for index, tag in enumerate(tags) if _BEGINS[tag]]
    ends = [*starts[1:], len(tags)]
    return [Node(start, end, tags[start] // 2) for start, end in zip(starts, ends, strict=True)]
