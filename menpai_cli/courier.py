"""A table for a courier to import, and beside it one of the rows that are held back."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

import typer

from menpai.holding import reason_to_hold
from menpai.io.files import name_of
from menpai.io.tables.reading import unused_name
from menpai.io.tables.rows import cell_text
from menpai.io.tables.writing import TABLE_SUFFIXES, table_writer
from menpai.io.vocabulary import columns_of, is_nothing
from menpai.phones import find_phones
from menpai.result import CONTACT_KEYS
from menpai_cli.labels import labels
from menpai_cli.output import complain
from menpai_cli.result_rows import USUAL_WIDTH, Write

# Opens a command's usual table, with these further columns.
Table = Callable[[Path, Sequence[str]], AbstractContextManager[Write]]

_WIDTHS = {"detail": 50, "phone": 16, "note": 24}


def check_name(out: Path | None) -> None:
    if not out or out.suffix.lower() not in TABLE_SUFFIXES:
        raise typer.BadParameter(f"--courier needs an --out that is {', '.join(TABLE_SUFFIXES)}")


def held_path(out: Path) -> Path:
    return out.with_suffix(f".held{out.suffix}")


@contextmanager
def courier_writer(
    out: Path, header: Sequence[str], spare: Sequence[int], usual_table: Table
) -> Iterator[Write]:
    """Each row goes to one of the two. `spare` are the user's columns that hold no address."""
    contact = {
        key: [column for column in columns_of(f"recipient_{key}", header) if column in spare]
        for key in CONTACT_KEYS
    }
    kept = [column for column in spare if all(column not in own for own in contact.values())]
    titles = list(labels()["courier"].values())
    for column in kept:
        titles.append(unused_name(header[column], titles) if header[column] else "")
    widths = [_WIDTHS.get(key, USUAL_WIDTH) for key in labels()["courier"]]
    sent = held = unreachable = 0

    def write(own: Sequence[object], result: Mapping[str, Any]) -> None:
        nonlocal sent, held, unreachable
        if reason := _why_held(result):
            hold(own, {**result, "held": labels()["holds"][reason]})
            held += 1
            return
        stated = {key: [own[column] for column in contact[key]] for key in CONTACT_KEYS}
        cells = _divided(result) | _contact(result, stated)
        send([*(cells[key] for key in labels()["courier"]), *(own[column] for column in kept)])
        sent += 1
        unreachable += not all(cells[key] for key in CONTACT_KEYS)

    with (
        table_writer(out, titles, widths + [USUAL_WIDTH] * len(kept)) as send,
        usual_table(held_path(out), ["held"]) as hold,
    ):
        yield write
    lacking = f" ({unreachable:,} with no name or no phone)" if unreachable else ""
    complain(f"{name_of(out)}: {sent:,} to send{lacking}")
    complain(f"{name_of(held_path(out))}: {held:,} held back")


def _why_held(result: Mapping[str, Any]) -> str | None:
    """A key of the `holds` in labels.yaml."""
    if "error" in result:
        return "error"
    return reason_to_hold(result, result.get("live", False), result.get("with_bot", False))


def _divided(result: Mapping[str, Any]) -> dict[str, str | None]:
    """Couriers want all three levels. 仙桃市 is its own city, and a zone or a town a district."""
    address, detail = result["address"], result["formatted"]
    province, city, district = address["province"], address["city"], address["district"]
    district = district or address.get("devzone") or address.get("town")
    for name in dict.fromkeys(filter(None, (province, city, district))):
        detail = detail.removeprefix(name)
    return {"province": province, "city": city or district, "district": district, "detail": detail}


def _contact(
    result: Mapping[str, Any], stated: Mapping[str, Sequence[object]]
) -> dict[str, str | None]:
    """What a caller said comes before `meta`, and an order's columns before its address text.

    Any other name or phone goes to the note.
    """
    cells: dict[str, str | None] = {}
    notes = [result["note"]]
    for key in CONTACT_KEYS:
        texts = (cell_text(cell).strip() for cell in stated[key])
        own = [_plain_phone(text) for text in texts if not is_nothing(text)]
        ranked = [result[key], *own] if result["call_id"] else [*own, result[key]]
        cells[key], *others = list(dict.fromkeys(filter(None, ranked))) or [None]
        notes += others
    return cells | {"note": "，".join(filter(None, notes))}


def _plain_phone(text: str) -> str:
    whole = (phone for phone in find_phones(text) if phone[:2] == (0, len(text)))
    return next((phone.number for phone in whole), text)
