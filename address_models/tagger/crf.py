"""The CRF layer of Log-FGAER's second stage.

PaddleNLP's LinearChainCrfLoss costs about as much as the encoder on a CPU, so the forward
algorithm here takes each step as one matrix product.
"""

import numpy as np
import paddle
from numpy.typing import NDArray
from paddle import Tensor, nn

from address_models.tagger.decode import Chain

FORBIDDEN = -1e4
# In place of a tag that is not known.
ANY_TAG = -1


class Crf(nn.Layer):
    def __init__(
        self,
        may_start: NDArray[np.bool_],
        may_follow: NDArray[np.bool_],
        may_end: NDArray[np.bool_],
    ) -> None:
        super().__init__()
        masks = (may_start, may_follow, may_end)
        self._penalties = [paddle.to_tensor(FORBIDDEN * ~mask, "float32") for mask in masks]
        zeros = nn.initializer.Constant(0)
        self.scores = nn.ParameterList(
            [self.create_parameter(mask.shape, default_initializer=zeros) for mask in masks]
        )

    def _chain(self) -> list[Tensor]:
        return [s + penalty for s, penalty in zip(self.scores, self._penalties, strict=True)]

    def chain(self) -> Chain:
        return Chain(*(scores.numpy().astype(np.float64) for scores in self._chain()))

    def set_chain(self, chain: Chain) -> None:
        for own, penalty, scores in zip(self.scores, self._penalties, chain, strict=True):
            own.set_value((scores - penalty.numpy()).astype(np.float32))

    def forward(self, emissions: Tensor, tags: Tensor, mask: Tensor) -> Tensor:
        """-log P(tags) [batch], of emissions [batch, length, tags] where mask is true.

        Where a tag is ANY_TAG, P is the sum over every tag that could stand there.
        """
        given = tags.unsqueeze(-1)
        barred = (given != ANY_TAG) & (given != paddle.arange(emissions.shape[-1]))
        agreeing = emissions + FORBIDDEN * barred.astype("float32")
        # A sweep's cost is mostly that of its steps, so one serves both sums.
        both = self._log_total(paddle.concat([emissions, agreeing]), paddle.concat([mask, mask]))
        of_all, of_agreeing = both.chunk(2)
        return of_all - of_agreeing

    def _log_total(self, emissions: Tensor, mask: Tensor) -> Tensor:
        """[batch]: the log of the sum over all paths."""
        start, transitions, end = self._chain()
        factors = transitions.exp()
        first, *rest = emissions.unbind(1)
        sums = start + first
        for emission, active in zip(rest, mask.unbind(1)[1:], strict=True):
            peak = sums.max(-1, keepdim=True).detach()
            reached = ((sums - peak).exp() @ factors + 1e-30).log() + peak + emission
            sums = paddle.where(active.unsqueeze(-1).expand(sums.shape), reached, sums)
        return paddle.logsumexp(sums + end, -1)
