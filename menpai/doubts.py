"""Why an address is doubted: a stable word for each cause, and a sentence for people."""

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


@cache
def _sentences() -> _Sentences:
    data = files("menpai").joinpath("data/doubts.yaml").read_bytes()
    return msgspec.yaml.decode(data, type=_Sentences)


def field_name(field: str) -> str:
    return _sentences().fields[field]


def doubts(address: Address) -> list[Doubt]:
    of_parts = [_doubt(part.cause, part) for part in address.every_part if part.cause]
    whole = Part(WHOLE, None, 0)
    return of_parts + [_doubt(cause, whole) for cause in dict.fromkeys(address.causes)]


def _doubt(cause: Cause, part: Part) -> Doubt:
    field, sentences = part.label or WHOLE, _sentences()
    text = sentences.causes[cause].format(
        field=field_name(field),
        value=part.value or sentences.blank,
        heard=part.evidence[0].heard if part.evidence else part.value,
        alternatives=sentences.separator.join(v or sentences.blank for v in part.alternatives),
    )
    return {"field": field, "cause": cause, "text": text}
