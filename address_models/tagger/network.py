"""ERNIE with a linear layer (Equation 2) and a CRF."""

from collections.abc import Sequence

import numpy as np
import paddle
from paddle import Tensor, nn
from paddlenlp.transformers import ErnieModel

from address_models.lexicon import NAME_MARKS
from address_models.tagger.characters import Encoded
from address_models.tagger.crf import Crf
from address_models.tagger.tags import MAY_END, MAY_FOLLOW, MAY_START, TAGS

_NARROWEST_ROW = 48


class ErnieCrf(nn.Layer):
    def __init__(self, encoder: ErnieModel) -> None:
        super().__init__()
        self.encoder = encoder
        # Zero at first, so that the encoder starts out as it was pretrained.
        zeros = nn.initializer.Constant(0)
        self.marks = nn.Linear(NAME_MARKS, encoder.config.hidden_size, zeros, bias_attr=False)
        self.dropout = nn.Dropout(0.1)
        self.classifier = nn.Linear(encoder.config.hidden_size, len(TAGS))
        self.crf = Crf(MAY_START, MAY_FOLLOW, MAY_END)

    def forward(
        self,
        ids: Tensor,
        marks: Tensor,
        positions: Tensor | None = None,
        mask: Tensor | None = None,
    ) -> Tensor:
        """[batch, length, tags] emissions, [CLS] and [SEP] included."""
        embeddings = self.encoder.embeddings
        words = embeddings.word_embeddings(ids) + self.marks(marks)
        inputs = embeddings(inputs_embeds=words, position_ids=positions)
        return self.classifier(self.dropout(self.encoder.encoder(inputs, src_mask=mask)))

    def emissions(self, turns: Sequence[Encoded]) -> Tensor:
        """[turns, longest, tags] for the characters of encoded turns, each as if run alone.

        Turns differ in length by twenty times, so padding would take most of the work. They are
        packed into full rows, and each attends only to itself.
        """
        lengths = [len(turn.ids) for turn in turns]
        width = max(*lengths, _NARROWEST_ROW)
        ids, positions, owners = np.zeros((3, len(turns), width), np.int64)
        marks = np.zeros((len(turns), width, NAME_MARKS), np.float32)
        places = np.zeros((len(turns), max(lengths) - 2), np.int64)
        used = np.zeros(len(turns), np.int64)
        for index, length in sorted(enumerate(lengths), key=lambda pair: -pair[1]):
            row = int(np.argmax(used + length <= width))
            cells = np.s_[row, used[row] : used[row] + length]
            ids[cells], marks[cells] = turns[index]
            positions[cells], owners[cells] = range(length), index + 1
            places[index, : length - 2] = row * width + used[row] + np.arange(1, length - 1)
            used[row] += length
        owners = owners[used > 0]
        apart = owners[:, None, :, None] != owners[:, None, None, :]
        inputs = (paddle.to_tensor(table[used > 0]) for table in (ids, marks, positions))
        packed = self(*inputs, paddle.to_tensor(-1e4 * apart, "float32")).flatten(0, 1)
        unpacked = paddle.index_select(packed, paddle.to_tensor(places.ravel()))
        return unpacked.reshape([*places.shape, len(TAGS)])
