"""Check the gazetteer's history against result.csv of github.com/yescallop/areacodes.

    python scripts/check_gazetteer.py result.csv

It prints each disagreement as a line for gazetteer_corrections.tsv, and exits with 1 if any.
"""

import csv
import re
import sys
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from compile_gazetteer import CITY, COLUMNS, FIRST_YEAR, GENERIC, History

from menpai.gazetteer.names import stem
from menpai.gazetteer.table import gazetteer

_STILL = 9999
# A name such as 城区 is worth mapping if it was in use until this year.
_STILL_SAID = 2010
# Counties that were renamed, and gave a few towns to a neighbour on the same day.
DIRECT_SUCCESSORS = {
    "绍兴县": "柯桥区", "衢县": "衢江区", "金华县": "金东区", "宜昌县": "夷陵区",
    "宜宾县": "叙州区", "达县": "达川区", "遵义县": "播州区", "宝鸡县": "陈仓区",
}  # fmt: skip
# What the reference is too old to have. It has no zones either, such as 龙华新区.
NEWER = {("500109", "carved_from"): {"渝北区"}}


class Record(NamedTuple):
    code: str
    city: str
    name: str
    start: int
    end: int
    successors: list[str]
    transfers: list[tuple[str, int]]  # a code that took some of its land, and the year


class Reference:
    def __init__(self, path: Path) -> None:
        self.by_code: dict[str, list[Record]] = defaultdict(list)
        with path.open(encoding="utf-8-sig", newline="") as lines:
            for code, _, city, name, _, _, start, end, new in list(csv.reader(lines))[1:]:
                heirs = re.findall(r"(\d{6})(?:\[(\d{4})])?", new)
                successors = [heir for heir, year in heirs if not year]
                transfers = [(heir, int(year)) for heir, year in heirs if year]
                self.by_code[code].append(
                    Record(code, city, name, int(start), int(end or _STILL), successors, transfers)
                )

    def _in(self, code: str, year: int) -> list[Record]:
        return [record for record in self.by_code[code] if record.start <= year < record.end]

    def _next(self, record: Record) -> list[Record]:
        codes = record.successors or [record.code]
        return [later for code in codes for later in self._in(code, record.end)]

    def successors(self, record: Record) -> set[str]:
        if record.end == _STILL:
            return {record.code}
        return {code for later in self._next(record) for code in self.successors(later)}

    def carved_out(self, record: Record) -> set[str]:
        recent = [(code, year) for code, year in record.transfers if year >= FIRST_YEAR]
        takers = [taker for code, year in recent for taker in self._in(code, year)]
        own = {code for taker in takers for code in self.successors(taker)}
        return own.union(*map(self.carved_out, self._next(record)))

    def history(self, since: int) -> History:
        """Of counties alone: the reference gives no successors for cities."""
        known: History = defaultdict(set)
        for record in (r for records in list(self.by_code.values()) for r in records):
            if record.end < since or record.code.endswith("00"):
                continue
            successors = self.successors(record)
            for code in successors if CITY.fullmatch(record.city) else ():
                known[code, "former_cities"].add(record.city)
            if _STILL_SAID <= record.end < _STILL or not GENERIC.fullmatch(record.name):
                direct = self._direct(record, successors)
                for code in (self.carved_out(record) | successors) - direct:
                    known[code, "carved_from"].add(record.name)
                for code in direct:
                    known[code, "former"].add(record.name)
        return known

    def _direct(self, record: Record, successors: set[str]) -> set[str]:
        """Of several successors, one that kept the name is the direct one."""
        names = {code: self._in(code, _STILL - 1)[0].name for code in successors}
        heir = DIRECT_SUCCESSORS.get(record.name, record.name)
        return {code for code, name in names.items() if stem(name) == stem(heir)} or successors


def main() -> int:
    reference = Reference(Path(sys.argv[1]))
    wanted, allowed = reference.history(FIRST_YEAR), reference.history(0)
    disagreements = 0
    for division in gazetteer().divisions:
        # The reference ends before the newest counties.
        if division.level != "district" or not reference.by_code.get(division.code):
            continue
        above = {name for d in division.path[:-1] for name in (d.name, *d.former)}
        for column in COLUMNS:
            ours, key = set(getattr(division, column)), (division.code, column)
            needless = above if column == "former_cities" else {division.name, *above}
            if column == "carved_from":
                needless |= set(division.former) & allowed[division.code, "former"]
            ours -= {name for name in ours - allowed[key] if name.endswith("新区")}
            ours -= NEWER.get(key, set())
            changes = [f"+{name}" for name in sorted(wanted[key] - ours - needless)]
            changes += [f"-{name}" for name in sorted((ours - allowed[key]) | (ours & needless))]
            if changes:
                disagreements += 1
                print(*key, " ".join(changes), sep="\t")
    return min(disagreements, 1)


if __name__ == "__main__":
    sys.exit(main())
