"""A deployment's own settings, from the YAML file that MENPAI_CONFIG names."""

import os
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
import yaml  # type: ignore[import-untyped]

from menpai.limits import InputError
from menpai.result import ADDRESS_KEYS

# Besides an address's keys: a community that is a village, and a poi that is a school or a shop.
KINDS = ("village", "institution")

# Which address a call is for.
Purpose = Literal["destination", "pick_up", "visit"]


class Deliverable(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    down_to: Literal["city", "district", "town"] = "district"
    any_of: tuple[tuple[str, ...], ...] = (
        ("poi", "roomno"),
        ("road", "roadno"),
        ("subroad", "subroadno"),
        ("village",),
        ("community", "village_group"),
        ("community", "roadno"),
        ("community", "houseno", "roomno"),
        ("institution",),
    )

    def __post_init__(self) -> None:
        if not self.any_of or not all(self.any_of):
            raise ValueError("any_of needs at least one list of fields, and no empty one")
        if unknown := {key for keys in self.any_of for key in keys} - {*ADDRESS_KEYS[3:], *KINDS}:
            raise ValueError(f"no such field below the district: {', '.join(sorted(unknown))}")


class Configuration(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    region: str | int | tuple[str | int, ...] = ()
    places: tuple[Path, ...] = ()
    learn_from_edits: bool = False
    wording: Path | None = None
    ask_for: tuple[Literal["name", "phone"], ...] = ()
    deliverable: Deliverable = Deliverable()
    purpose: Purpose = "destination"
    accept_from: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.95


@cache
def configuration() -> Configuration:
    if not (name := os.environ.get("MENPAI_CONFIG")):
        return Configuration()
    path = Path(name).expanduser()

    def beside_it(_: type, value: str) -> Path:
        return path.parent / Path(value).expanduser()

    try:
        settings = read_yaml(path) or {}
        # msgspec has no union of a path and a list.
        if isinstance(settings, dict) and not isinstance(one := settings.get("places"), list):
            settings["places"] = [] if one is None else [one]
        return msgspec.convert(settings, Configuration, dec_hook=beside_it)
    except msgspec.MsgspecError as error:
        raise InputError(f"{path}: {error}") from error


class _Loader(yaml.SafeLoader):
    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        """The library lets the later of two keys win, and the earlier rule would be lost."""
        seen = set()
        for key, _ in node.value:
            if (name := str(key.value)) in seen:
                raise yaml.YAMLError(f"line {key.start_mark.line + 1}: {name} is given twice")
            seen.add(name)
        return super().construct_mapping(node, deep)


def read_yaml(path: Path) -> Any:
    from address_models.decoding import decode

    try:
        text = decode(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    if text is None:
        raise InputError(f"{path}: not text in UTF-8, GBK or UTF-16")
    try:
        return yaml.load(text, _Loader)
    except yaml.YAMLError as error:
        raise InputError(f"{path}: {error}") from error
