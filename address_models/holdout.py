"""Keeping the addresses that a model is scored on out of what it learns from."""

import re
from collections.abc import Iterable, Sequence

from rapidfuzz import fuzz, process

from address_models.labels import Dialogue, Example

# Other corpora hold the same addresses with numbers masked, rooms cut off or suffixes dropped.
_INCIDENTAL = re.compile("[^一-龥]|[省市区县镇乡街道号室栋幢楼层单元弄]")
_ALIKE = 85
_ROWS_AT_ONCE = 2000
_NAMED = ("devzone", "community", "road", "subroad", "poi", "subpoi")


def unlike(texts: Sequence[str], held_out: Iterable[str]) -> list[bool]:
    """For each text, whether no held-out address is the same or nearly so."""
    keys = [_INCIDENTAL.sub("", text) for text in texts]
    held = sorted({_INCIDENTAL.sub("", text) for text in held_out}, key=len)
    verdicts: list[bool] = []
    for first in range(0, len(keys), _ROWS_AT_ONCE):
        some = keys[first : first + _ROWS_AT_ONCE]
        scores = process.cdist(held, some, scorer=fuzz.ratio, score_cutoff=_ALIKE)
        verdicts += (~scores.any(0)).tolist()
    return verdicts


def untold(addresses: Iterable[Example], held_out: Iterable[Dialogue]) -> list[Example]:
    """The addresses that no held-out dialogue tells: none has all their names below the town."""
    calls = [re.sub("[^一-龥]", "", "".join(turn.text for turn in each)) for each in held_out]

    def is_told(address: Example) -> bool:
        named = (address.text[start:end] for start, end, label in address.spans if label in _NAMED)
        names = [re.sub("[^一-龥]", "", name) for name in named]
        holding = calls if names else []
        for name in names:
            holding = [call for call in holding if name in call]
        return bool(holding)

    return [address for address in addresses if not is_told(address)]
