"""From paths to printed results, a report and the counts."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path

from menpai.io.transcripts.calls import Fault
from menpai.io.transcripts.folders import files_in
from menpai.io.transcripts.reading import Choices, TranscribedCall, read_calls
from menpai.result import CallResult
from menpai_cli.output import Tally, complain, counting, print_result, shows_progress
from menpai_cli.replaying.report import reporting

Outcome = tuple[TranscribedCall, CallResult] | Fault
Replayer = Callable[[Iterator[TranscribedCall | Fault]], Iterator[Outcome]]


def replay_files(
    paths: Sequence[Path],
    choices: Choices,
    replayer: Replayer,
    page: Path | None,
    as_json: bool,
    review_url: str | None = None,
) -> None:
    """`review_url` is that of the server which has the calls, if one has."""
    files = list(files_in(paths))
    tally, begun = Tally(), 0

    def calls() -> Iterator[TranscribedCall | Fault]:
        nonlocal begun
        for file in files:
            begun += 1
            yield from [file] if isinstance(file, Fault) else read_calls(file, choices)

    with (
        reporting(page, review_url) if page else nullcontext() as report,
        counting(shows_progress()) as show,
    ):
        for outcome in replayer(calls()):
            if isinstance(outcome, Fault):
                tally.faults += 1
                complain(str(outcome))
                if report:
                    report.add_fault(outcome)
                continue
            call, result = outcome
            remarks = [*call.remarks, *_renamed(call, result)]
            for remark in remarks:
                complain(f"{call.place}: {remark}")
            print_result(result, as_json)
            tally.verdicts[result["verdict"]] += 1
            if report:
                report.add_call(call.place, result, remarks)
            show(f"Replayed {tally.verdicts.total():,} calls; file {begun:,} of {len(files):,}")
        if tally.faults and not tally.verdicts:
            # It exits, and the last page stays.
            tally.finish("Calls")
    tally.finish("Calls")


def _renamed(call: TranscribedCall, result: CallResult) -> list[str]:
    if result["call_id"] not in call.ids[1:]:
        return []
    return [f"a different call is stored as {call.ids[0]}, so this one is {result['call_id']}"]
