"""The Chinese names in the tables and the page that the command writes."""

from functools import cache
from importlib.resources import files

import msgspec


@cache
def labels() -> dict[str, dict[str, str]]:
    return msgspec.yaml.decode(files("menpai_cli").joinpath("data/labels.yaml").read_bytes())
