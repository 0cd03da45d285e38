"""A deployment's own settings, from the YAML file that MENPAI_CONFIG names."""

import os
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

import msgspec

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
        if not self.any_of:
            raise ValueError("any_of needs at least one list of fields")
        if unknown := {key for keys in self.any_of for key in keys} - {*ADDRESS_KEYS[3:], *KINDS}:
            raise ValueError(f"no such field below the district: {', '.join(sorted(unknown))}")


class Configuration(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    region: str | int | tuple[str | int, ...] = ()
    places: Path | None = None
    wording: Path | None = None
    ask_for: tuple[Literal["name", "phone"], ...] = ()
    deliverable: Deliverable = Deliverable()
    purpose: Purpose = "destination"
    accept_from: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.9


@cache
def configuration() -> Configuration:
    if not (name := os.environ.get("MENPAI_CONFIG")):
        return Configuration()
    path = Path(name).expanduser()

    def beside_it(_: type, value: str) -> Path:
        return path.parent / Path(value).expanduser()

    try:
        settings = msgspec.yaml.decode(read_text(path)) or {}
        return msgspec.convert(settings, Configuration, dec_hook=beside_it)
    except msgspec.MsgspecError as error:
        raise InputError(f"{path}: {error}") from error


def read_text(path: Path) -> str:
    from address_models.decoding import decode

    try:
        text = decode(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    if text is None:
        raise InputError(f"{path}: not text in UTF-8, GBK or UTF-16")
    return text
