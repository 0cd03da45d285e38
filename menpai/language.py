"""The language data in data/: cue words as patterns, and the bot's wording."""

import re
from functools import cache
from importlib.resources import files
from string import Formatter

import msgspec

from menpai.configuration import configuration, read_yaml
from menpai.limits import InputError

_DATA = files("menpai").joinpath("data")


@cache
def _cues() -> dict[str, list[str]]:
    """Each list holds regular expressions, in which <name> stands for any entry of that list."""
    parts = (msgspec.yaml.decode(file.read_bytes()) for file in _DATA.joinpath("cues").iterdir())
    return {name: entries for part in parts for name, entries in part.items()}


def cue_words(name: str) -> list[str]:
    return _cues()[name]


@cache
def cue(template: str) -> re.Pattern[str]:
    """A regular expression in which <name> stands for any entry of that list in data/cues."""
    return re.compile(_expand(template))


def _expand(template: str) -> str:
    def any_entry(found: re.Match[str]) -> str:
        entries = sorted(_cues()[found[1]], key=len, reverse=True)
        return f"(?:{'|'.join(map(_expand, entries))})"

    return re.sub(r"(?<!\?P)<([a-z_]+)>", any_entry, template)


def wording(key: str, **values: str) -> str:
    return lines()[key].format(**values)


@cache
def lines() -> dict[str, str]:
    """Ours, under those of the deployment's own file."""
    ours = msgspec.yaml.decode(_DATA.joinpath("wording.yaml").read_bytes(), type=dict[str, str])
    if not (path := configuration().wording):
        return ours
    try:
        own = msgspec.convert(read_yaml(path), dict[str, str])
        for key, line in own.items():
            if key not in ours:
                raise InputError(f"{path}: there is no line called {key}")
            if (blanks := _blanks(line)) != (wanted := _blanks(ours[key])) and (
                not blanks <= wanted or key.startswith(("check", "read_back", "choose"))
            ):
                listed = ", ".join(f"{{{name}}}" for name in sorted(wanted)) or "no blank"
                raise InputError(f"{path}: the line {key} takes {listed}")
    except (msgspec.MsgspecError, ValueError) as error:
        raise error if isinstance(error, InputError) else InputError(f"{path}: {error}") from None
    return ours | own


def _blanks(line: str) -> set[str]:
    parsed = Formatter().parse(line)
    return {f"{name}{spec}{kind or ''}" for _, name, spec, kind in parsed if name is not None}
