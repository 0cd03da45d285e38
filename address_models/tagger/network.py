"""ERNIE with a linear layer (Equation 2) and a CRF."""

from collections.abc import Sequence

import numpy as np
import paddle
from paddle import Tensor, nn
from paddlenlp.transformers import ErnieModel

from address_models.tagger.crf import Crf
from address_models.tagger.tags import MAY_END, MAY_FOLLOW, MAY_START, TAGS

_NARROWEST_ROW = 48


class ErnieCrf(nn.Layer):
    def __init__(self, encoder: ErnieModel) -> None:
        super().__init__()
        self.encoder = encoder
        self.dropout = nn.Dropout(0.1)
        self.classifier = nn.Linear(encoder.config.hidden_size, len(TAGS))
        self.crf = Crf(MAY_START, MAY_FOLLOW, MAY_END)

    def forward(self, ids: Tensor) -> Tensor:
        """[batch, length] ids to [batch, length, tags] emissions, [CLS] and [SEP] included."""
        return self.classifier(self.encoder(ids)[0])

    def emissions(self, turns: Sequence[Sequence[int]]) -> Tensor:
        """[turns, longest, tags] for the characters of encoded turns, each as if run alone.

        Turns differ in length by twenty times, so padding would take most of the work. They are
        packed into full rows, and each attends only to itself.
        """
        longest = max(map(len, turns))
        width = max(longest, _NARROWEST_ROW)
        ids, positions, owners = np.zeros((3, len(turns), width), np.int64)
        places = np.zeros((len(turns), longest - 2), np.int64)
        used = np.zeros(len(turns), np.int64)
        for index in sorted(range(len(turns)), key=lambda i: -len(turns[i])):
            length = len(turns[index])
            row = int(np.argmax(used + length <= width))
            cells = np.s_[row, used[row] : used[row] + length]
            ids[cells], positions[cells], owners[cells] = turns[index], range(length), index + 1
            places[index, : length - 2] = row * width + used[row] + np.arange(1, length - 1)
            used[row] += length
        ids, positions, owners = (table[used > 0] for table in (ids, positions, owners))
        apart = owners[:, None, :, None] != owners[:, None, None, :]
        hidden = self.encoder(
            paddle.to_tensor(ids),
            position_ids=paddle.to_tensor(positions),
            attention_mask=paddle.to_tensor(-1e4 * apart, "float32"),
        )[0]
        packed = self.classifier(self.dropout(hidden)).flatten(0, 1)
        unpacked = paddle.index_select(packed, paddle.to_tensor(places.ravel()))
        return unpacked.reshape([*places.shape, len(TAGS)])
