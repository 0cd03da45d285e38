"""Spelling a name's least certain characters aloud, as agents do: 宏伟的宏."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

from menpai.address import Part
from menpai.language import cue, wording
from menpai.spelling.likelihood import NAMES, rivals

WORDS = files("menpai").joinpath("data/spelling_words.tsv")
# Callers are impatient. A character is spelled if its rivals together are at least this likely.
_WORTH_SPELLING, _MOST_IN_A_NAME, _MOST_IN_A_LINE = 0.25, 2, 4


@cache
def _words() -> dict[str, str]:
    return {line[0]: line[2:] for line in WORDS.read_text("utf-8").splitlines()}


def spelled_out(parts: Iterable[Part]) -> str:
    """A clause for each name that no list has verified and the caller has not agreed to."""
    unsure = [
        (odds, name, place)
        for part in parts
        if part.label in NAMES and (name := part.value) and not (part.verified or part.confirmed)
        # An address on file, or an agent's edit, never passed through a recogniser.
        if any(mention.turn is not None for mention in part.evidence)
        for place, odds in _least_certain(name, part)
    ]
    places: dict[str, list[int]] = {name: [] for _, name, _ in unsure}
    for _, name, place in sorted(unsure, reverse=True)[:_MOST_IN_A_LINE]:
        places[name].append(place)
    return "".join(_clause(name, sorted(chosen)) for name, chosen in places.items() if chosen)


def _clause(name: str, places: list[int]) -> str:
    each = (wording("by_word", word=_words()[name[at]], character=name[at]) for at in places)
    return wording("spelling", name=name, characters=wording("and").join(each))


def _least_certain(name: str, part: Part) -> list[tuple[int, float]]:
    ending = cue("(?<=.)(?:<name_ending>|<road_suffix>|<village>)$").search(name)
    settled = "".join(mention.heard for mention in part.evidence if mention.spelled)
    doubt: dict[int, float] = defaultdict(float)
    for place, _, odds in rivals(name):
        is_open = name[place] in _words() and name[place] not in settled
        if is_open and not (ending and place >= ending.start()):
            doubt[place] += odds
    worst = sorted(doubt, key=doubt.__getitem__, reverse=True)[:_MOST_IN_A_NAME]
    return [(place, doubt[place]) for place in worst if doubt[place] >= _WORTH_SPELLING]
