"""From calls and their final addresses to a file of marked calls."""

from collections.abc import Iterable
from pathlib import Path

from address_models.marked import MarkedCall, written
from menpai.io.files import writing
from menpai.labelling.aligning import Labelled, label_call
from menpai.limits import InputError
from menpai_cli.labelling.sources import Settled
from menpai_cli.labelling.tally import Tally
from menpai_cli.output import counting, shows_progress
from menpai_cli.workers import Workers

_BATCH = 8


def write_marked(calls: Iterable[Settled], out: Path, workers: Workers, tally: Tally) -> None:
    with (
        writing(out) as draft,
        draft.open("w", encoding="utf-8", newline="\n") as file,
        counting(shows_progress(prints_results=False)) as show,
    ):
        for call, outcome in workers.map(_label_all, ((call, call) for call in calls), _BATCH):
            if isinstance(outcome, Labelled):
                file.write(written(MarkedCall(outcome.turns, call.address), call.call_id))
                tally.add(outcome)
            else:
                tally.skip(": ".join(filter(None, (call.place, call.call_id, outcome))))
            show(f"Labelled {tally.calls:,} calls")
        if not tally.marks:
            raise InputError("no address could be aligned with its call, so nothing was written")


def _label_all(calls: list[Settled]) -> list[Labelled | str]:
    return list(map(_labelled, calls))


def _labelled(call: Settled) -> Labelled | str:
    """The marked call, or why there is none."""
    try:
        return label_call(call.turns, call.address)
    except InputError as error:
        return str(error)
