"""The report. Calls wait on disk by verdict, so that memory stays flat."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import datetime
from pathlib import Path
from typing import IO, Any

from menpai.io.files import writing
from menpai.io.transcripts.calls import Fault
from menpai.result import CallResult, Turn, voice_of
from menpai_cli.labels import labels
from menpai_cli.options import DEFAULT_HOST, DEFAULT_PORT
from menpai_cli.replaying.causes import cause_in_chinese, place_in_chinese
from menpai_cli.result_rows import status_name

_FAULTS, _CANCELLED = "faults", "cancelled"
_OWN_REVIEW = f"http://{DEFAULT_HOST}:{DEFAULT_PORT}/review"


class Report:
    def __init__(self, parts: dict[str, IO[str]], review_url: str | None) -> None:
        from jinja2 import Environment, PackageLoader, StrictUndefined

        self._pages = Environment(
            loader=PackageLoader("menpai_cli.replaying", "."),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        self._pages.globals.update(
            labels(), pieces=_pieces, voice_of=voice_of, status_name=status_name
        )
        self._pages.globals.update(review_url=review_url or _OWN_REVIEW, is_served=bool(review_url))
        self._macros: Any = self._pages.get_template("report_parts.html").module
        self._parts = parts
        self._counts: Counter[str] = Counter()

    def add_call(self, place: str, result: CallResult, remarks: Sequence[str]) -> None:
        part = _CANCELLED if result["status"] == _CANCELLED else result["verdict"]
        said = list(map(cause_in_chinese, remarks))
        self._add(part, self._macros.card(place_in_chinese(place), result, said))

    def add_fault(self, fault: Fault) -> None:
        # A fault of a whole file has its place in its message.
        place, _, cause = str(fault).partition(": ")
        place, cause = (fault.place, fault.cause) if fault.place or not cause else (place, cause)
        self._add(_FAULTS, self._macros.fault(place_in_chinese(place), cause_in_chinese(cause)))

    def _add(self, part: str, markup: str) -> None:
        self._parts[part].write(markup)
        self._counts[part] += 1

    def page(self) -> Iterator[str]:
        for part in self._parts.values():
            part.seek(0)
        page = self._pages.get_template("report.html")
        return page.generate(written=self._parts, counts=self._counts, now=datetime.now())


@contextmanager
def reporting(path: Path, review_url: str | None) -> Iterator[Report]:
    with writing(path) as draft, ExitStack() as stack:

        def opened(file: Path) -> IO[str]:
            return stack.enter_context(file.open("w+", encoding="utf-8", errors="replace"))

        names = (_FAULTS, _CANCELLED, *labels()["verdicts"])
        report = Report({name: opened(draft.with_name(name)) for name in names}, review_url)
        yield report
        opened(draft).writelines(report.page())


def _pieces(result: CallResult, index: int) -> Iterator[tuple[str, str | None, str]]:
    """A turn's whole text as (words, label, kind).

    The words that a field came from are `used` or `doubted`, and other entities are `unused`.
    """
    turn: Turn = result["turns"][index]
    marks = [
        (span["start"], span["end"], key, "doubted" if field["doubted"] else "used")
        for key, field in result["fields"].items()
        for span in field["spans"]
        if span["turn"] == index
    ]
    marks += [
        (entity["start"], entity["end"], entity["label"], "unused")
        for entity in turn["entities"]
        if not any(start < entity["end"] and entity["start"] < end for start, end, *_ in marks)
    ]
    reached = 0
    for start, end, label, kind in sorted(marks, key=lambda mark: mark[0]):
        if start >= reached:
            yield turn["text"][reached:start], None, ""
            yield turn["text"][start:end], label, kind
            reached = end
    yield turn["text"][reached:], None, ""
