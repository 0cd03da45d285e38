"""The settings of a training run. The defaults are those of the shipped models."""

from dataclasses import dataclass

BERT = "google-bert/bert-base-chinese"


@dataclass(frozen=True)
class TaggerSettings:
    encoder: str = BERT
    layers: int = 4
    psl_epochs: int = 2
    crf_epochs: int = 1
    logic_weight: float = 0.15
    batch_characters: int = 700
    learning_rate: float = 1.5e-4
    seed: int = 1


@dataclass(frozen=True)
class ParserSettings:
    epochs: int = 30
    sp: int = 7
    hidden_size: int = 200
    batch_size: int = 16
    learning_rate: float = 2e-3
    seed: int = 1
