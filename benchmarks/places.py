"""Learning a list of places from an order book, and starting with a list, at two sizes each.

    python benchmarks/places.py [--rows 100000 1000000] [--places 100000 1000000] [--workers 1]

Books and lists are made up from a seed. A book has a new name for about every eighth row, popular
ones recur, and 2% of its names have a same-sound character wrong. Times are CPU seconds, start-up
and workers included. An option with no sizes leaves its part out.
"""

import argparse
import csv
import os
import random
import resource
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from processes import MENPAI, measure

from menpai.characters import readings
from menpai.gazetteer.table import Division, gazetteer

CHARACTERS = (
    "安宝保北碧滨博昌长辰成城春翠达大德鼎东都峰丰枫凤福富港高冠光广桂国海翰和恒衡弘宏鸿湖华环汇惠慧吉济佳嘉建"
    "江金锦景静九聚君凯康科兰蓝丽利联林临灵龙隆绿茂梅美明名铭南宁鹏平浦青清庆秋泉仁荣融瑞润山尚盛胜世书双水顺松"
    "泰天通万望文西溪祥翔新欣鑫星兴秀学雅阳怡逸银迎永裕玉元源远悦云泽正中竹紫"
)
ROADS, ESTATES = ("路", "街", "大道", "东路", "南路"), ("花园", "小区", "家园", "公寓", "大厦")
TYPOS = 0.02
# A process with the list loaded, which has looked up many names. It prints its own memory in kB.
_HOLDING = """
import menpai, sys
menpai.parse_many(open(sys.argv[1], encoding="utf-8").read().split())
print(next(line for line in open("/proc/self/status") if "RssAnon" in line).split()[1])
"""


def place(number: int, towns: list[Division]) -> tuple[Division, str, str, int]:
    """A town, a road, an estate and the estate's number on that road: always the same ones."""
    rng = random.Random(number)
    road = "".join(rng.sample(CHARACTERS, 2)) + rng.choice(ROADS)
    estate = "".join(rng.sample(CHARACTERS, rng.choice((2, 3, 4)))) + rng.choice(ESTATES)
    return rng.choice(towns), road, estate, rng.randint(1, 999)


def misspelled(name: str, rng: random.Random) -> str:
    alike = [c for c in CHARACTERS if c != name[0] and readings(c) & readings(name[0])]
    return rng.choice(alike) + name[1:] if alike else name


def addresses(count: int, towns: list[Division]) -> Iterator[str]:
    rng = random.Random(count)
    for _ in range(count):
        town, road, estate, number = place(int(count / 16 * rng.random() ** 2), towns)
        road, estate = (misspelled(n, rng) if rng.random() < TYPOS else n for n in (road, estate))
        divisions = rng.choice(town.path[-2:]).full_name
        street = rng.choice(("", f"{road}{number}号"))
        yield f"{divisions}{street}{estate}{rng.randint(1, 30)}栋{rng.randint(101, 2904)}室"


def run(*command: object) -> str:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    megabytes = measure(*command).megabytes
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return f"{seconds:.1f} s, {megabytes:.0f} MB"


def learn(count: int, workers: int, towns: list[Division], folder: Path) -> None:
    with (book := folder / "orders.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerow(("订单号", "收货地址"))
        csv.writer(file).writerows(enumerate(addresses(count, towns)))
    out = folder / "learned.csv"
    usage = run(MENPAI, "places", "learn", book, "--out", out, "--workers", workers)
    with out.open("rb") as learned:
        print(f"Learning {count:,} rows: {usage}; {sum(1 for _ in learned) - 1:,} places")


def start(count: int, towns: list[Division], folder: Path) -> None:
    with (folder / "places.csv").open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(("名称", "区划", "类型", "出现次数", "所在道路", "门牌号"))
        for town, road, estate, number in (place(each, towns) for each in range(count // 2)):
            table.writerow((road, town.path[-2].full_name, "道路", number, "", ""))
            table.writerow((estate, town.full_name, "小区", number, road, number))
    (sample := folder / "sample.txt").write_text("\n".join(addresses(1000, towns)), "utf-8")
    text = next(addresses(1, towns))
    for name, settings in ("No list", "{}"), (f"{count:,} places", "places: places.csv"):
        (folder / "menpai.yaml").write_text(settings)
        first, second = run(MENPAI, "parse", text), run(MENPAI, "parse", text)
        print(f"{name}: first start {first}; second start {second}")
        if sys.platform == "linux":
            own = int(subprocess.check_output([sys.executable, "-c", _HOLDING, sample])) / 1000
            print(f"{name}: {own:.0f} MB that is not shared, after 1,000 addresses")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--rows", type=int, nargs="*", default=[100_000, 1_000_000])
    parser.add_argument("--places", type=int, nargs="*", default=[100_000, 1_000_000])
    parser.add_argument("--workers", type=int, default=1)
    options = parser.parse_args()
    towns = [d for d in gazetteer().divisions if d.name.endswith("街道") and len(d.path) == 4]
    with TemporaryDirectory() as name:
        (settings := Path(name, "menpai.yaml")).write_text("{}")
        os.environ |= {"MENPAI_CONFIG": str(settings), "XDG_CACHE_HOME": name}
        for count in options.rows:
            learn(count, options.workers, towns, Path(name))
        for count in options.places:
            start(count, towns, Path(name))


if __name__ == "__main__":
    main()
