"""ERNIE with a linear layer (Equation 2) and a CRF for each tag head.

A turn attends to itself and to earlier turns. So training reads a window in one pass, and serving
reads one turn against the keys and values that the earlier ones left.
"""

from collections.abc import Callable, Sequence

import numpy as np
import paddle
from paddle import Tensor, nn
from paddle.nn import functional
from paddlenlp.transformers import ErnieModel

from address_models.tagger.characters import FEATURES, Characters
from address_models.tagger.context import DISTANCES, Said, distances, tokens
from address_models.tagger.crf import FORBIDDEN, Crf
from address_models.tagger.tags import ENTITY_TAGS, MARK_TAGS, SCORES

# From a layer's number and its queries, keys and values, each [heads, tokens, size].
_Attend = Callable[[int, Tensor, Tensor, Tensor], Tensor]


class ErnieCrf(nn.Layer):
    def __init__(self, encoder: ErnieModel) -> None:
        super().__init__()
        self.encoder, config = encoder, encoder.config
        # Zero at first, so that the encoder starts out as it was pretrained.
        zeros = nn.initializer.Constant(0)
        self.features = nn.Linear(FEATURES, config.hidden_size, zeros, bias_attr=False)
        # What each attention head adds for a token of each earlier turn. Some start deaf to them.
        shape = [config.num_hidden_layers, config.num_attention_heads, DISTANCES]
        slopes = (
            np.linspace(0, 3, config.num_attention_heads)[:, None] * np.arange(DISTANCES) ** 0.5
        )
        start = nn.initializer.Assign(np.broadcast_to(-slopes, shape).astype("float32"))
        self.recency = self.create_parameter(shape, default_initializer=start)
        self.dropout = nn.Dropout(0.1)
        self.classifier = nn.Linear(config.hidden_size, SCORES)
        self.crfs = nn.LayerDict(
            {
                head: Crf(tags.may_start, tags.may_follow, tags.may_end)
                for head, tags in (("entities", ENTITY_TAGS), ("marks", MARK_TAGS))
            }
        )

    def forward(
        self,
        ids: Tensor,
        features: Tensor,
        positions: Tensor,
        scored: Tensor,
        distance: Tensor,
        past: Tensor,
    ) -> tuple[Tensor, Tensor]:
        """The scores [scored, SCORES] of one turn's tokens at `scored`, and its keys and values.

        Those, like `past`, are [layers, 2, heads, tokens, size]. `distance` is one-hot,
        [DISTANCES, earlier tokens + tokens].
        """
        present = []

        def attend(layer: int, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
            present.append(paddle.stack([keys, values]))
            keys = paddle.concat([past[layer, 0], keys], 1)
            values = paddle.concat([past[layer, 1], values], 1)
            return _attention(queries, keys, values, (self.recency[layer] @ distance).unsqueeze(1))

        scores = self._scores(ids, features, positions, attend, scored)
        return scores, paddle.stack(present)

    def read(
        self, characters: Characters, windows: Sequence[Sequence[Said]], offsets: Sequence[int] = ()
    ) -> Tensor:
        """[tokens, SCORES] for every turn of every window, end to end and with no padding.

        A window's positions start at its offset.
        """
        turns = [characters.encode(w[i], w[:i]) for w in windows for i in range(len(w))]
        lengths = list(map(tokens, windows))
        starts = offsets or [0] * len(windows)
        positions = [np.arange(a, a + n) for a, n in zip(starts, lengths, strict=True)]
        apart = list(map(_one_hot_distances, windows))
        ahead = paddle.full([self.recency.shape[1], 1], FORBIDDEN)

        def attend(layer: int, *projected: Tensor) -> Tensor:
            biases = paddle.concat([self.recency[layer], ahead], 1)
            each = zip(apart, lengths, *(x.split(lengths, 1) for x in projected), strict=True)
            mixed = [
                _attention(q, k, v, (biases @ one_hot).reshape([-1, n, n]))
                for one_hot, n, q, k, v in each
            ]
            return paddle.concat(mixed, 1)

        columns = (*zip(*turns, strict=True), positions)
        ids, features, places = (paddle.to_tensor(np.concatenate(each)) for each in columns)
        return self._scores(ids, features, places, attend)

    def _scores(
        self,
        ids: Tensor,
        features: Tensor,
        positions: Tensor,
        attend: _Attend,
        scored: Tensor | None = None,
    ) -> Tensor:
        embeddings, config = self.encoder.embeddings, self.encoder.config
        heads = config.num_attention_heads
        # The layer itself masks its padding row, and the exported table would lose its name.
        words = functional.embedding(ids, embeddings.word_embeddings.weight)
        words = (words + self.features(features)).unsqueeze(0)
        x = embeddings(inputs_embeds=words, position_ids=positions.unsqueeze(0)).squeeze(0)
        for number, layer in enumerate(self.encoder.encoder.layers):
            own, every = layer.self_attn, x
            # Later turns need only the last layer's keys and values.
            if scored is not None and number == config.num_hidden_layers - 1:
                x = paddle.gather(x, scored)
            queries, keys, values = (
                projected.reshape([-1, heads, own.head_dim]).transpose([1, 0, 2])
                for projected in (own.q_proj(x), own.k_proj(every), own.v_proj(every))
            )
            mixed = attend(number, queries * own.head_dim**-0.5, keys, values)
            mixed = mixed.transpose([1, 0, 2]).reshape([-1, config.hidden_size])
            x = layer.norm1(x + own.out_proj(mixed))
            x = layer.norm2(x + layer.dropout2(layer.linear2(layer.activation(layer.linear1(x)))))
        return self.classifier(self.dropout(x))


def _attention(queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor) -> Tensor:
    return functional.softmax(paddle.matmul(queries, keys, transpose_y=True) + bias) @ values


def _one_hot_distances(window: Sequence[Said]) -> Tensor:
    """[DISTANCES + 1, tokens * tokens], with the last row for tokens that are ahead."""
    by_token = np.repeat(distances(window), [len(turn.text) + 2 for turn in window], 0)
    return paddle.to_tensor((by_token.ravel() == np.arange(DISTANCES + 1)[:, None]).astype("f"))
