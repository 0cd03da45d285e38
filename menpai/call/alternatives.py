"""A recogniser's rival readings of a turn, which choose a name's spelling and doubt a value."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from msgspec.structs import replace

from address_models.labels import ADDRESS_LABELS
from menpai.call.claims import standard
from menpai.call.comparing import core
from menpai.call.gathered import Claim
from menpai.evidence import FIRM, PLACE, Mention
from menpai.gazetteer.listed import listed
from menpai.gazetteer.table import gazetteer
from menpai.numbers import is_number, is_well_formed
from menpai.spelling.likelihood import DECISIVE, odds


def weighed(said: Sequence[Claim], text: str, alternatives: Sequence[str]) -> Iterator[Claim]:
    matchers = {other: SequenceMatcher(None, text, other, autojunk=False) for other in alternatives}
    for claim in said:
        mention = claim.mention
        words = (_in_place_of(mention, *pair) for pair in matchers.items())
        values = (standard(mention.level or mention.label, each) for each in filter(None, words))
        rivals = [value for value in dict.fromkeys(values) if value != mention.value]
        if claim.sign != "stated" or not rivals:
            yield claim
        elif mention.label == PLACE and mention.level:
            # The gazetteer's path chooses among them.
            known = (replace(mention, value=v, weight=FIRM) for v in rivals if gazetteer().named(v))
            yield from map(Claim, [*known, mention])
        else:
            yield Claim(_chosen(mention, rivals)) if mention.label in ADDRESS_LABELS else claim


def _in_place_of(mention: Mention, other: str, matcher: SequenceMatcher[str]) -> str:
    """What the other reading has there. Nothing, if a difference crosses one of its edges."""
    words = ""
    for kind, start, end, first, last in matcher.get_opcodes():
        a, b = max(start, mention.start), min(end, mention.end)
        if end - start == last - first:
            words += other[first + a - start : first + b - start] if a < b else ""
        elif (a, b) == (start, end) and (kind != "insert" or mention.start <= a < mention.end):
            words += other[first:last]
        elif a < b:
            return ""
    return words


def _chosen(mention: Mention, rivals: list[str]) -> Mention:
    value, label = mention.value, mention.label
    if is_number(value, label):
        numbers = [v for v in rivals if is_well_formed(v, label) and core(v) != core(value)]
        return replace(mention, rivals=tuple(numbers))
    names = [value, *rivals]
    if known := [name for name in names if listed().has(name)]:
        return replace(mention, value=known[0], rivals=tuple(known[1:]))
    likeliest = max(rivals, key=lambda name: odds(value, name))
    best = likeliest if odds(value, likeliest) >= DECISIVE else value
    close = (name for name in names if name != best and odds(best, name) > 1 / DECISIVE)
    return replace(mention, value=best, rivals=tuple(close))
