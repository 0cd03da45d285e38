"""A result as the cells of a row."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from menpai.result import ADDRESS_KEYS
from menpai_cli.labels import labels

ADDRESS_COLUMNS = (
    "formatted", "verdict", "question", "code", *ADDRESS_KEYS, "name", "phone", "note",
    "other_addresses",
)  # fmt: skip
USUAL_WIDTH = 13

# Takes the user's own cells, and their result.
Write = Callable[[Sequence[object], Mapping[str, Any]], None]

_WIDTHS = {
    "formatted": 60,
    "question": 30,
    "doubts": 40,
    "held": 30,
    "door_key": 34,
    "call_id": 22,
    "created_at": 20,
    "updated_at": 20,
}


def titles(columns: Sequence[str]) -> list[str]:
    names = labels()["columns"] | labels()["parts"]
    return [names[column] for column in columns]


def widths(columns: Sequence[str]) -> list[int]:
    return [_WIDTHS.get(column, USUAL_WIDTH) for column in columns]


def status_name(result: Mapping[str, Any]) -> str | None:
    status = "dismissed" if result.get("dismissed") else result.get("status", "")
    return labels()["statuses"].get(status)


def cells(result: Mapping[str, Any], columns: Sequence[str]) -> list[object]:
    """`result` may hold no more than an `error`."""
    doubtful = result.get("verdict") in ("confirm", "incomplete") and result["question"]
    confirmed_by = labels()["speakers"].get(result.get("confirmed_by", ""))
    shown = {
        **result,
        **result.get("address", {}),
        "verdict": labels()["verdicts"].get(result.get("verdict", "")),
        "status": status_name(result),
        "ended": labels()["answers"]["no" if result.get("live") else "yes"],
        "confirmer": result.get("confirmer") or confirmed_by,
        "question": result["question"]["text"] if doubtful else None,
        "doubts": "".join(doubt["text"] for doubt in result.get("doubts", ())),
        "missing": "、".join(titles(result.get("missing", ()))),
        "other_addresses": "；".join(result.get("other_addresses", ())),
    }
    return [shown.get(column) for column in columns]
