"""Sets whose lines are calls or written addresses with a `gold` address, and how each is judged.

`gold` is null for no address. Else it has divisions and numbers by their fields, and may have the
`name` and `phone`, `names` that the line must hold, `absent` ones that it must not, and a word of
the `zone`. `detail` lists the spellings of all that is below the town. `partial` says that a call's
label leaves some of it out.
"""

import json
import re
import unicodedata
from pathlib import Path
from typing import Any

import menpai
from menpai.result import Result

Row = dict[str, Any]

DIVISIONS = ("province", "city", "district")
NUMBERS = ("roadno", "houseno", "cellno", "floorno", "roomno")
_NUMBER_SUFFIX = re.compile("(号楼|单元|号|栋|幢|座|楼|层|室|房)$")
# Room for parts that the labels leave out, such as 三组 or 住院部.
_UNLABELLED_CHARACTERS = 5
_SAME_DOOR = {
    "(?<=[0-9A-Z])(号楼|幢|座)": "栋",
    "(?<=[0-9])层": "楼",
    r"(?<=[0-9A-Z])[室房]|村|社区|小区|\s": "",
}


def read_rows(path: Path) -> list[Row]:
    return list(map(json.loads, path.read_text("utf-8").splitlines()))


def result_of(row: Row) -> Result:
    if "turns" not in row:
        return menpai.parse(row["text"])
    call = menpai.Call()
    for turn in row["turns"]:
        call.hear(turn["text"], turn.get("speaker"))
    return call.result


def has_divisions(gold: Row | None, found: Row) -> bool:
    if gold is None:
        return not any(map(found.get, DIVISIONS))
    return all(found.get(key) == gold[key] for key in DIVISIONS if key in gold)


def is_whole(row: Row, result: Result) -> bool:
    if (gold := row["gold"]) is None:
        return result["verdict"] == "none"
    line = result["formatted"] or ""
    found: Row = {**result["address"], "name": result["name"], "phone": result["phone"]}
    lists_all = "turns" in row and not gold.get("partial") and "detail" not in gold
    numbers = {key: found.get(key) or "" for key in NUMBERS if key in gold or lists_all}
    return (
        all(found.get(k) == gold[k] for k in (*DIVISIONS, "town", "name", "phone") if k in gold)
        and all(name in line for name in gold.get("names", []))
        and not any(name in line for name in gold.get("absent", []))
        and all(
            _NUMBER_SUFFIX.sub("", v) == gold.get(k, "") and v in line for k, v in numbers.items()
        )
        and ("detail" not in gold or _has_detail(gold, found, line))
        and not (lists_all and _adds_to(gold, found, line))
    )


def _has_detail(gold: Row, found: Row, line: str) -> bool:
    above = [*DIVISIONS, *["devzone"] * ("zone" in gold), "town"]
    below = _door(_without(line, [found.get(key) for key in above]))
    is_in_zone = gold.get("zone", "") in (found.get("devzone") or "")
    return is_in_zone and below in map(_door, gold["detail"])


def _adds_to(gold: Row, found: Row, line: str) -> bool:
    known = [*map(gold.get, (*DIVISIONS, "town")), *gold.get("names", []), *map(found.get, NUMBERS)]
    has_own_town = bool(found.get("town")) and "town" not in gold
    return has_own_town or len(_without(line, known)) > _UNLABELLED_CHARACTERS


def _without(line: str, parts: list[str | None]) -> str:
    for part in filter(None, parts):
        line = line.replace(part, "", 1)
    return line


def _door(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).upper()
    for spelling, plain in _SAME_DOOR.items():
        text = re.sub(spelling, plain, text)
    return text
