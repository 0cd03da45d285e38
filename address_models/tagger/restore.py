"""A tagger to train further: from a finished run's float weights, or from an exported file."""

from pathlib import Path

import numpy as np
import paddle
from paddlenlp.transformers import ErnieConfig, ErnieModel

from address_models.quantise import dequantised
from address_models.tagger.characters import Characters
from address_models.tagger.decode import Chain
from address_models.tagger.network import ErnieCrf
from address_models.tagger.runner import FORMAT, load_checked
from address_models.training import Run, RunError


def restore(folder: Path) -> tuple[ErnieCrf, Characters]:
    if (exported := folder / "tagger.onnx").is_file() and not (folder / "tagger.weights").exists():
        return _from_int8(exported)
    saved = paddle.load(str(Run.weights_of(folder, "tagger")))
    if saved.get("format") != FORMAT:
        raise RunError(f"{folder} was trained by another release; train without --start-from")
    network = ErnieCrf(ErnieModel(ErnieConfig.from_dict(saved["config"])))
    network.set_state_dict(saved["network"])
    return network, Characters(**saved["characters"])


def _from_int8(path: Path) -> tuple[ErnieCrf, Characters]:
    _, metadata = load_checked(path)
    network = ErnieCrf(ErnieModel(ErnieConfig(**metadata["encoder"])))
    weights = dequantised(path) | {"recency": np.array(metadata["recency"], np.float32)}
    for name, parameter in network.named_parameters():
        if not name.startswith(("crfs.", "encoder.pooler.")):
            parameter.set_value(weights[name])
    for head, crf in network.crfs.items():
        crf.set_chain(Chain(*map(np.array, metadata["chains"][head])))
    return network, Characters(**metadata["characters"])
