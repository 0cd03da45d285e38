"""Stretches of one text, of any type that has a start and an end."""

from typing import Protocol


class Stretch(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


def overlap(first: Stretch, second: Stretch) -> bool:
    return first.start < second.end and second.start < first.end
