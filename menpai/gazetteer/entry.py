"""One row of a deployment's own list of places."""

from typing import NamedTuple

from menpai.gazetteer.table import Division


class Entry(NamedTuple):
    name: str
    label: str
    place: Division
    aliases: tuple[str, ...] = ()
