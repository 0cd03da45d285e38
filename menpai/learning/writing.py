"""A learned places file, laid out for a person to review."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from menpai.io.tables.writing import table_writer
from menpai.learning.settling import Learned

_WIDTHS = {
    "名称": 24, "区划": 36, "类型": 6, "出现次数": 10, "坐席录入": 10, "所在道路": 16,
    "门牌号": 10, "别名": 16, "已并入的写法": 30,
}  # fmt: skip
_KINDS = {"road": "道路", "poi": "小区", "community": "村"}


@contextmanager
def places_writer(path: Path) -> Iterator[Callable[[Learned], None]]:
    with table_writer(path, list(_WIDTHS), list(_WIDTHS.values())) as add:

        def write(learned: Learned) -> None:
            name, label, place, _, seen, typed, road, number = learned.entry
            facts = seen, typed or None, road, number
            add([name, place.full_name, _KINDS[label], *facts, None, "、".join(learned.typos)])

        yield write
