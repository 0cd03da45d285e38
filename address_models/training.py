"""What the two trainers share: the run folder, the schedule and the progress bar."""

import hashlib
import json
import time
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TimeElapsedColumn

from address_models.replacing import replacing

CHECKPOINT_SECONDS = 240
WARM_UP_SHARE = 0.05
# A model that stalled scores next to nothing, and one that learnt at all far more.
LEAST_F1 = 20


class RunError(ValueError):
    """A run that can't start or go on as asked."""


class Run:
    """A folder that holds one training run's settings and latest checkpoint."""

    def __init__(self, folder: Path, settings: Mapping[str, object]) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.name = folder.name
        self.checkpoint = folder / "checkpoint"
        self._saved_at = time.monotonic()
        record = folder / "settings.json"
        if self.checkpoint.exists():
            before = json.loads(record.read_text("utf-8"))
            now = json.loads(json.dumps(dict(settings)))
            if changed := [name for name in now if before.get(name) != now[name]]:
                raise RunError(
                    f"{folder} holds a run with other settings ({', '.join(changed)}). "
                    "Repeat its settings to resume it, or choose another folder."
                )
        else:
            record.write_text(json.dumps(dict(settings), indent=1), "utf-8")

    def checkpoint_due(self) -> bool:
        return time.monotonic() - self._saved_at > CHECKPOINT_SECONDS

    @contextmanager
    def new_checkpoint(self) -> Iterator[Path]:
        with replacing(self.checkpoint) as draft:
            yield draft
        self._saved_at = time.monotonic()

    def new_weights(self, model: str) -> AbstractContextManager[Path]:
        """Where a finished run leaves its float weights, for another run to start from."""
        return replacing(self.checkpoint.with_name(f"{model}.weights"))

    @staticmethod
    def weights_of(folder: Path, model: str) -> Path:
        if not (path := folder / f"{model}.weights").is_file():
            raise RunError(f"{folder} holds no finished run of the {model}: it has no {path.name}")
        return path


def check_learnt(dev_f1: float, model: str) -> None:
    if dev_f1 < LEAST_F1:
        raise RunError(
            f"the {model} has not learnt: its dev F1 is {dev_f1:.2f}, so nothing was exported. "
            "Train in a new folder, with more epochs or more data, and a dev set of the same kind."
        )


def fingerprint(*data: object) -> str:
    """Stands for a run's data among its settings, so that it never resumes on other data."""
    return hashlib.sha256(repr(data).encode()).hexdigest()[:16]


def rate_factor(step: int, steps: int) -> float:
    """The share of the peak learning rate: a linear rise, then a linear fall to zero."""
    return min(
        (step + 1) / (WARM_UP_SHARE * steps), 1.0, (steps - step) / steps / (1 - WARM_UP_SHARE)
    )


def progress_bar() -> Progress:
    columns = (*Progress.get_default_columns(), MofNCompleteColumn(), TimeElapsedColumn())
    return Progress(*columns, console=Console(stderr=True), speed_estimate_period=300)
