"""The settings of a training run. The defaults are those of the shipped models."""

from dataclasses import dataclass

BERT = "google-bert/bert-base-chinese"
_FEWEST_REHEARSED = 200


@dataclass(frozen=True)
class TaggerSettings:
    encoder: str = BERT
    layers: int = 4
    psl_epochs: int = 2
    crf_epochs: int = 1
    logic_weight: float = 0.15
    learning_rate: float = 1.5e-4
    batch_characters: int = 1200
    seed: int = 1
    # The share of our marked calls that each epoch has.
    marked_share: float = 1


def going_on(own_calls: int, our_calls: int) -> TaggerSettings:
    """For a tagger that is trained already. It rehearses our calls, so as not to forget them."""
    share = min(1, max(own_calls, _FEWEST_REHEARSED) / our_calls)
    return TaggerSettings(psl_epochs=0, crf_epochs=3, learning_rate=5e-5, marked_share=share)


@dataclass(frozen=True)
class ParserSettings:
    epochs: int = 7
    sp: int = 7
    learning_rate: float = 2e-3
    hidden_size: int = 200
    batch_size: int = 32
    seed: int = 1


@dataclass(frozen=True)
class TeacherSettings:
    bert: str = BERT
    layers: int = 8
    berts: int = 1
    bert_epochs: int = 4
    lstms: int = 3
    lstm_epochs: int = 7
    seed: int = 1
