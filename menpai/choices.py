"""The real divisions that a name may stand for in an address, to offer and to pick from."""

from collections.abc import Iterable
from dataclasses import replace

from menpai.address import Address, Part
from menpai.gazetteer.sounds import resembling
from menpai.gazetteer.table import LEVELS, Division, Form, gazetteer

# Beyond this many namesakes elsewhere, it takes a search and not a button.
_MOST_ELSEWHERE = 3


def with_choices(part: Part, address: Address) -> Part:
    """A division's alternatives as real divisions: in 成都, 青阳区 is 青羊区."""
    if part.label not in LEVELS or part.choices or not part.alternatives:
        return part
    meant = {name: _meant(name, part.label, address) for name in part.alternatives}
    path = address.place.path if address.place else ()
    choices = dict.fromkeys(d for found in meant.values() for d in found if d not in path)
    names = (n for name, found in meant.items() for n in [d.name for d in found] or [name])
    return replace(part, alternatives=list(dict.fromkeys(names)), choices=tuple(choices))


def nearby(name: str, level: str, address: Address, by_sound: bool = True) -> list[Division]:
    """Those of that name under the levels above, or else under as many of them as hold one."""
    named = [division for division in gazetteer().named(name) if division.serves_as(level)]
    if own := [d for d in named if address.place and d in address.place.path]:
        return own
    for above in reversed(address.path_above(level)):
        if found := _under(above, named):
            return found
        if by_sound and (alike := resembling(name, above.path)):
            inside = [d for d in _under(above, alike) if d.serves_as(level)]
            if inside:
                return [d for d in inside if alike[d] == max(map(alike.__getitem__, inside))]
    return []


def _under(above: Division, divisions: Iterable[Division]) -> list[Division]:
    return [division for division in divisions if above in division.path]


def _meant(name: str, level: str, address: Address) -> list[Division]:
    tied = (d for leaf in address.candidates for d in leaf.path if d.serves_as(level))
    if found := [division for division in dict.fromkeys(tied) if division.name == name]:
        return found
    if near := nearby(name, level, address):
        return near
    forms = gazetteer().named(name).items()
    named = [d for d, form in forms if d.serves_as(level) and form is not Form.OTHER_SUFFIX]
    return named if len(named) <= _MOST_ELSEWHERE else []
