"""The training loop of the PyTorch networks, with a checkpoint after each epoch."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast

import torch
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from address_models.metrics import Pair, micro_f1
from address_models.parser.chart import Node
from address_models.parser.sentences import Batch, Sentence, batches
from address_models.parser.tokens import to_spans
from address_models.settings import ParserSettings
from address_models.training import Run, progress_bar, rate_factor

# The weights that are scored and exported average the steps of about this share of the run.
_AVERAGED_SHARE = 0.03
_STEPS_AN_AVERAGE = 8


class Chunker(nn.Module, ABC):
    @abstractmethod
    def loss(self, batch: Batch) -> Tensor:
        """The sum over the batch's sentences."""

    @abstractmethod
    def chunks(self, batch: Batch) -> list[list[Node]]: ...

    def groups(self) -> list[dict[str, Any]]:
        """The parameters to train, each group with its `share` of the learning rate."""
        return [{"params": self.parameters(), "share": 1.0}]


Network = TypeVar("Network", bound=Chunker)


def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def mixed_precision() -> torch.autocast:
    """bfloat16 where the processor has it: elsewhere it is emulated, and slower than float32."""
    kind = device().type
    native = torch.cuda.is_bf16_supported if kind == "cuda" else torch.cpu._is_avx512_bf16_supported
    return torch.autocast(kind, torch.bfloat16, enabled=native())


def fit(
    network: Network,
    epoch_of: Callable[[int], Sequence[Sentence]],
    dev: Sequence[Sentence],
    run: Run,
    settings: ParserSettings,
) -> Network:
    """Train or resume, and return the averaged network. `epoch_of` gives an epoch's sentences."""
    seeds = [settings.seed * 1000 + epoch for epoch in range(settings.epochs)]
    epochs = [batches(epoch_of(i), settings.batch_size, seed) for i, seed in enumerate(seeds)]
    steps = sum(map(len, epochs))
    network.to(device())
    decay = max(0.0, 1 - _STEPS_AN_AVERAGE / (_AVERAGED_SHARE * steps))
    average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(decay))
    averaged = cast(Network, average.module)
    optimiser = torch.optim.Adam(network.groups(), fused=True)
    parts: dict[str, nn.Module | torch.optim.Optimizer] = {
        "network": network,
        "average": average,
        "optimiser": optimiser,
    }
    done = 0
    if run.checkpoint.exists():
        saved = torch.load(run.checkpoint, device())
        done = saved["epochs"]
        for name, part in parts.items():
            part.load_state_dict(saved[name])

    step = sum(map(len, epochs[:done]))
    with progress_bar() as bar:
        task = bar.add_task(run.name, total=steps, completed=step)
        for epoch in range(done, settings.epochs):
            # Seeded by epoch, so that a resumed run ends as an unbroken one would.
            torch.manual_seed(seeds[epoch])
            network.train()
            total_loss = 0.0
            for batch in epochs[epoch]:
                rate = settings.learning_rate * rate_factor(step, steps)
                for group in optimiser.param_groups:
                    group["lr"] = group["share"] * rate
                with mixed_precision():
                    loss = network.loss(batch)
                optimiser.zero_grad()
                # A rare length makes a small batch, which must not count as a full one.
                (loss / settings.batch_size).backward()
                nn.utils.clip_grad_norm_(network.parameters(), 5.0, foreach=True)
                optimiser.step()
                step += 1
                if (steps - step) % _STEPS_AN_AVERAGE == 0:
                    average.update_parameters(network)
                total_loss += loss.item()
                bar.advance(task)
            mean_loss = total_loss / sum(map(len, epochs[epoch]))
            f1 = micro_f1(predict(averaged.eval().chunks, dev))
            bar.console.print(f"epoch {epoch + 1}: loss {mean_loss:.3f}, dev F1 {f1:.2f}")
            with run.new_checkpoint() as draft:
                states = {name: part.state_dict() for name, part in parts.items()}
                torch.save({"epochs": epoch + 1, **states}, draft)
    return averaged.eval()


@torch.no_grad()
def predict(
    chunks: Callable[[Batch], list[list[Node]]], sentences: Sequence[Sentence]
) -> list[Pair]:
    with mixed_precision():
        return [
            (sentence.example.spans, to_spans(found, sentence.tokens))
            for batch in batches(sentences, 64)
            for sentence, found in zip(batch, chunks(batch), strict=True)
        ]
