"""The tagger in use against a 12 × 768 encoder in Paddle, on a 32-character turn.

    python benchmarks/tagger_speed.py

Each has one thread, and they take turns so that a busy machine slows both. The tagger's time is
from text to a whole frame, after four earlier turns whose keys and values it holds, as in a live
call. The encoder's is one forward pass over the turn alone; its weights are random, which costs the
same as trained ones and needs no download.
"""

import os

# Read when Paddle loads. Without the last, MKL takes its slow path on AMD, to our advantage.
os.environ.update(OMP_NUM_THREADS="1", MKL_NUM_THREADS="1", MKL_DEBUG_CPU_TYPE="5")

import sys
import time
from collections.abc import Callable
from statistics import median

import paddle
from paddlenlp.transformers import ErnieConfig, ErnieModel

from address_models.tagger.context import Said
from menpai import models

EARLIER = (
    Said("您好，请问有什么可以帮您", "agent"),
    Said("我家宽带断了两天了，想约个师傅上门", "caller"),
    Said("好的，麻烦您说一下详细地址", "agent"),
    Said("你等一下啊", "caller"),
)
TURN = Said("嗯我在杭州市余杭区五常街道文一西路969号翠竹苑三栋二单元幺零二", "caller")
ROUNDS, CALLS_A_ROUND = 15, 4
TARGET = 5


def milliseconds(work: Callable[[], object]) -> float:
    """CPU time, in which a second thread would count too."""
    work()
    start = time.process_time()
    for _ in range(CALLS_A_ROUND):
        work()
    return 1000 * (time.process_time() - start) / CALLS_A_ROUND


def main() -> int:
    paddle.set_device("cpu")
    encoder = ErnieModel(ErnieConfig(num_hidden_layers=12, hidden_size=768))
    encoder.eval()
    ids = paddle.randint(1, encoder.config.vocab_size, [1, len(TURN.text) + 2])
    tagger = models.tagger()
    with paddle.no_grad():
        rounds = [
            (milliseconds(lambda: tagger.read(TURN, EARLIER)), milliseconds(lambda: encoder(ids)))
            for _ in range(ROUNDS)
        ]
    ours, theirs = map(median, zip(*rounds, strict=True))
    ratios = [slow / fast for fast, slow in rounds]
    print(f"{len(TURN.text)} characters: the tagger {ours:.1f} ms, the encoder {theirs:.1f} ms")
    print(f"{median(ratios):.1f} times as fast ({min(ratios):.1f} to {max(ratios):.1f})")
    return int(median(ratios) < TARGET)


if __name__ == "__main__":
    sys.exit(main())
