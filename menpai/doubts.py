"""Why an address is doubted: a stable word for each cause, and a sentence for people."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import msgspec

from menpai.address import Address, Part
from menpai.result import WHOLE, Cause, Doubt


class _Sentences(msgspec.Struct):
    fields: dict[str, str]
    causes: dict[Cause, str]
    separator: str
    blank: str
    much_hearsay: str


@cache
def _sentences() -> _Sentences:
    data = files("menpai").joinpath("data/doubts.yaml").read_bytes()
    return msgspec.yaml.decode(data, type=_Sentences)


def field_name(field: str) -> str:
    return _sentences().fields[field]


def doubts(address: Address) -> list[Doubt]:
    """The parts that only an agent gave share one doubt, under the first of them."""
    hearsay = [part for part in address.every_part if part.cause == "hearsay"]
    of_parts = [
        _of_hearsay(hearsay) if part.cause == "hearsay" else _doubt(part.cause, part)
        for part in address.every_part
        if part.cause and (part.cause != "hearsay" or part is hearsay[0])
    ]
    whole = Part(WHOLE, None, 0)
    return of_parts + [_doubt(cause, whole) for cause in dict.fromkeys(address.causes)]


def _of_hearsay(parts: Sequence[Part]) -> Doubt:
    values = dict.fromkeys(part.value for part in parts if part.value)
    doubt, sentences = _doubt("hearsay", parts[0]), _sentences()
    if len(values) > 1:
        doubt["text"] = sentences.much_hearsay.format(values=sentences.separator.join(values))
    return doubt


def _doubt(cause: Cause, part: Part) -> Doubt:
    field, sentences = part.label or WHOLE, _sentences()
    text = sentences.causes[cause].format(
        field=field_name(field),
        value=part.value or sentences.blank,
        heard=part.evidence[0].heard if part.evidence else part.value,
        alternatives=sentences.separator.join(v or sentences.blank for v in part.alternatives),
    )
    return {"field": field, "cause": cause, "text": text}
