"""The embeddings and two-layer BiLSTM that APLT, its baseline and its teacher all stand on."""

from collections.abc import Sequence

import torch
from gensim.models import Word2Vec
from torch import Tensor, nn

from address_models.parser.features import MARKS, Features, bigrams
from address_models.parser.tokens import tokenise

TOKEN_SIZE, BIGRAM_SIZE, MARK_SIZE = 100, 32, 28
DROPOUT = 0.4
_SPREAD = 0.3


class Reader(nn.Module):
    def __init__(self, features: Features, hidden_size: int, context_size: int = 0) -> None:
        super().__init__()
        self.tokens = nn.Embedding(len(features.forms), TOKEN_SIZE)
        self.bigrams = nn.Embedding(len(features.pairs), BIGRAM_SIZE)
        self.marks = nn.Linear(MARKS, MARK_SIZE, bias=False)
        for layer in (self.tokens, self.bigrams, self.marks):
            nn.init.normal_(layer.weight, std=_SPREAD)
        size = TOKEN_SIZE + 2 * BIGRAM_SIZE + MARK_SIZE + context_size
        self.edges = nn.Parameter(_SPREAD * torch.randn(2, 1, 1, size))
        self.dropout = nn.Dropout(DROPOUT)
        self.lstm = nn.LSTM(
            size, hidden_size, 2, batch_first=True, bidirectional=True, dropout=DROPOUT
        )

    def forward(self, tokens: Tensor, bigrams: Tensor, marks: Tensor, *context: Tensor) -> Tensor:
        """[batch, n + 2, 2 * hidden]: each token, and a place before and after them all."""
        pairs = self.bigrams(bigrams)
        parts = [self.tokens(tokens), pairs[:, :-1], pairs[:, 1:], self.marks(marks.float())]
        before, after = self.edges.expand(-1, tokens.shape[0], -1, -1)
        inputs = torch.cat([before, torch.cat([*parts, *context], -1), after], 1)
        states: Tensor = self.dropout(self.lstm(self.dropout(inputs))[0])
        return states

    def pretrain(self, features: Features, texts: Sequence[str], seed: int) -> None:
        """Start both embeddings from skip-gram with hierarchical softmax, as the paper does."""
        forms = [[token.form for token in tokenise(text)] for text in texts]
        _skip_gram(self.tokens, features.forms, forms, seed)
        _skip_gram(self.bigrams, features.pairs, list(map(bigrams, forms)), seed)


@torch.no_grad()
def _skip_gram(
    table: nn.Embedding, vocabulary: Sequence[str], sentences: list[list[str]], seed: int
) -> None:
    # A second worker would make the result depend on timing.
    vectors = Word2Vec(
        sentences,
        vector_size=table.embedding_dim,
        sg=1,
        hs=1,
        negative=0,
        window=3,
        min_count=1,
        epochs=3,
        workers=1,
        seed=seed,
    ).wv
    known = [index for index, word in enumerate(vocabulary) if word in vectors]
    if known:
        rows = torch.tensor(vectors[[vocabulary[index] for index in known]])
        table.weight[known] = _SPREAD * rows / rows.std()
