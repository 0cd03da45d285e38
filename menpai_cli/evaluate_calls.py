"""menpai evaluate calls"""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from menpai import Call, InputError, read_calls
from menpai.scoring import Outcome, outcome, scores
from menpai_cli.options import Agents
from menpai_cli.output import complain, plain, print_json, say, stopping_cleanly

_TABLES = (".csv", ".xlsx", ".tsv")
_MOST_NAMED = 5


def calls(
    file: Annotated[Path, typer.Argument(help="Transcripts as for replay, or a folder of them.")],
    addresses: Annotated[
        Path | None,
        typer.Option(
            metavar="TABLE",
            help="Each call's id and right address. Default: the table of the same name beside it.",
        ),
    ] = None,
    agent: Agents = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON.")] = False,
) -> None:
    """Score whole addresses on transcribed calls. Nothing is stored."""
    from menpai.io.right_addresses import read_right_addresses

    faults: list[object] = []
    with stopping_cleanly():
        expected = read_right_addresses(addresses or _beside(file))
        outcomes = list(_outcomes(file, agent or (), expected, faults))
        for fault in faults:
            complain(str(fault))
        if not outcomes:
            raise InputError(f"{file}: none of its calls has an id that is in the table")
    _print(outcomes, as_json)
    if faults:
        raise typer.Exit(1)


def _beside(file: Path) -> Path:
    tables = (file.with_name(file.stem + suffix) for suffix in _TABLES)
    if table := next((path for path in tables if path != file and path.is_file()), None):
        return table
    raise InputError("name the table of ids and right addresses with --addresses")


def _outcomes(
    file: Path, agents: Sequence[str], expected: Mapping[str, str], faults: list[object]
) -> Iterator[Outcome]:
    """A call or a row with no partner is a fault, since leaving it out may flatter the score."""
    found, unlisted = set(), []
    for recorded in read_calls(file, agent=agents, on_error=faults.append):
        if (call_id := recorded["call_id"]) not in expected:
            unlisted.append(call_id)
            continue
        found.add(call_id)
        call = Call(call_id, region=recorded["region"], purpose=recorded["purpose"])
        try:
            for turn in recorded["turns"]:
                call.hear(turn["text"], turn["speaker"], turn["alternatives"])
            yield outcome(call.result, expected[call_id])
        except InputError as error:
            faults.append(f"{call_id}: {error}")
    unheard = [call_id for call_id in expected if call_id not in found]
    for ids, what in (unlisted, "calls are not in the table"), (unheard, "rows have no call"):
        if ids:
            faults.append(f"{len(ids)} {what}, such as {', '.join(ids[:_MOST_NAMED])}")


def _print(outcomes: Sequence[Outcome], as_json: bool) -> None:
    figures = msgspec.structs.asdict(scores(outcomes))
    misses = [each for each in outcomes if not each.is_right]
    if as_json:
        keys = "call_id", "expected", "formatted", "verdict", "status"
        print_json(figures | {"misses": [{k: getattr(miss, k) for k in keys} for miss in misses]})
        return
    for miss in sorted(misses, key=lambda miss: not miss.is_harmful):
        cells = (
            miss.call_id,
            miss.verdict,
            miss.formatted or "-",
            f"expected {miss.expected or '-'}",
        )
        say("\t".join(map(plain, cells)))
    say(
        "\n" * bool(misses)
        + "\n".join(
            f"{name.replace('_', ' '):18}{'-' if value is None else value:>7}"
            for name, value in figures.items()
        )
    )
