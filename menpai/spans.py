"""Stretches of one text, of any type that has a start and an end."""

from collections.abc import Iterable
from typing import Protocol


class Stretch(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


def overlap(first: Stretch, second: Stretch) -> bool:
    return first.start < second.end and second.start < first.end


def blanked(text: str, stretches: Iterable[Stretch]) -> str:
    """`text` with spaces in their place, so that offsets stay as they were."""
    for stretch in stretches:
        text = text[: stretch.start] + " " * (stretch.end - stretch.start) + text[stretch.end :]
    return text
