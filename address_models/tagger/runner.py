"""The exported tagger."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnxruntime import InferenceSession

from address_models import onnx_model
from address_models.caches import IdleCache
from address_models.tagger.characters import Characters
from address_models.tagger.context import DISTANCES, Said, distances, extended, pieces, tokens
from address_models.tagger.decode import Array, Chain
from address_models.tagger.frames import Frame, to_frame
from address_models.tagger.tags import HEADS

FORMAT = 2
_CACHED_BYTES = 96 * 2**20

# A turn's keys and values: [layers, 2, heads, tokens, size].
_Memory = NDArray[np.float32]


def load_checked(path: Path) -> tuple[InferenceSession, dict[str, Any]]:
    session, metadata = onnx_model.load(path, "tagger")
    heads = {head: list(names) for head, names in HEADS.items()}
    if metadata.get("format") != FORMAT or metadata["heads"] != heads:
        raise onnx_model.ModelError(
            f"{path}: this tagger was trained by another release of menpai, and does not give "
            "the signs and acts that calls need. Run your `menpai train tagger` command again "
            "with a new --out, or remove the file to use the shipped tagger."
        )
    return session, metadata


class Tagger:
    def __init__(self, path: Path = onnx_model.SHIPPED / "tagger.onnx") -> None:
        self._session, metadata = load_checked(path)
        self._characters = Characters(**metadata["characters"])
        self._chains = {k: Chain(*map(np.array, v)) for k, v in metadata["chains"].items()}
        layers, _, attention_heads, _, size = self._session.get_inputs()[-1].shape
        self._no_past = np.zeros((layers, 2, attention_heads, 0, size), np.float32)
        self._memories: IdleCache[_Memory] = IdleCache(_CACHED_BYTES, lambda m: m.nbytes)

    def read(self, turn: Said, window: Sequence[Said] = ()) -> Frame:
        """The frame of `turn`, after the window that `context.after` gave for the turns before."""
        scores = []
        for start, end in pieces(turn.text):
            window = extended(window, Said(turn.text[start:end], turn.speaker))
            past: list[_Memory] = []
            for count in range(1, len(window)):
                if (memory := self._memories.get(_digest(window[:count]))) is None:
                    _, memory = self._run(window[:count], past, is_context=True)
                past.append(memory)
            scores.append(self._run(window, past)[0])
        return to_frame(turn.text, turn.speaker, scores, self._chains)

    def _run(
        self, window: Sequence[Said], past: Sequence[_Memory], is_context: bool = False
    ) -> tuple[Array, _Memory]:
        """The last turn's scores, which are cut short if it is only context, and its memory.

        Int8 scales depend on all that is run together. Each turn is run alone, even where its
        memory has to be made again, so that no result depends on the cache.
        """
        *earlier, turn = window
        inputs = self._characters.encode(turn, earlier)._asdict() | {
            "positions": np.arange(tokens(earlier), tokens(window)),
            "scored": np.arange(1 if is_context else tokens([turn])),
            "distance": (distances(window)[-1] == np.arange(DISTANCES)[:, None]).astype("f"),
            "past": np.concatenate([self._no_past, *past], 3),
        }
        scores, memory = self._session.run(None, inputs)
        self._memories.put(_digest(window), memory)
        return scores.astype(np.float64), memory


def _digest(window: Sequence[Said]) -> bytes:
    """So that the cache holds no caller's words."""
    return hashlib.blake2b(repr([tuple(turn) for turn in window]).encode()).digest()
