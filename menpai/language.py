"""The language data in data/: cue words as patterns, and the bot's wording."""

import re
from functools import cache
from importlib.resources import files
from typing import Any

import msgspec


@cache
def _load(name: str) -> Any:
    return msgspec.yaml.decode(files("menpai").joinpath(f"data/{name}.yaml").read_bytes())


@cache
def cue(template: str) -> re.Pattern[str]:
    """A regular expression in which <name> stands for any entry of that list in cues.yaml."""
    return re.compile(_expand(template))


def _expand(template: str) -> str:
    def any_entry(found: re.Match[str]) -> str:
        entries = sorted(_load("cues")[found[1]], key=len, reverse=True)
        return f"(?:{'|'.join(map(_expand, entries))})"

    return re.sub(r"(?<!\?P)<([a-z_]+)>", any_entry, template)


def wording(key: str, **values: str) -> str:
    template: str = _load("wording")[key]
    return template.format(**values)
