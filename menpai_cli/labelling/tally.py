"""How much of the calls was labelled."""

from dataclasses import dataclass

import typer

from menpai.labelling.aligning import Labelled
from menpai_cli.output import complain


@dataclass
class Tally:
    calls: int = 0
    skipped: int = 0
    parts: int = 0
    lost: int = 0
    marks: int = 0
    new: int = 0
    characters: int = 0
    marked: int = 0
    unknown: int = 0

    def skip(self, cause: str, count: int = 1) -> None:
        self.skipped += count
        complain(cause)

    def add(self, call: Labelled) -> None:
        self.calls += 1
        self.parts += call.parts
        self.lost += call.lost
        self.new += call.new
        for turn in call.turns:
            self.marks += len(turn.marks or ())
            self.characters += len(turn.text)
            self.marked += sum(mark.end - mark.start for mark in turn.marks or ())
            self.unknown += sum(each.end - each.start for each in turn.unknown)

    def finish(self) -> None:
        """Prints the counts, and exits with status 1 if anything was skipped."""
        skipped = f"; {self.skipped:,} calls or rows were skipped" if self.skipped else ""
        outside = self.characters - self.marked - self.unknown
        shares = (f"{n / self.characters:.1%}" for n in (self.marked, outside, self.unknown))
        lines = (
            f"Calls: {self.calls:,}{skipped}",
            f"Parts below the town: {self.parts:,} ({self.lost:,} could not be aligned)",
            f"Marks: {self.marks:,} ({self.new:,} that the tagger misses today)",
            "Characters: {:,} ({} marked, {} outside, {} left unlabelled)".format(
                self.characters, *shares
            ),
        )
        typer.echo("\n".join(lines), err=True)
        if self.skipped:
            raise typer.Exit(1)
