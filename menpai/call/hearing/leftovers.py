"""Signs that a turn held more of the address than was understood.

A bot reads back what it has, and so finds out. Beside a human agent, only these can tell.
"""

from menpai.call.hearing.heard import Heard
from menpai.evidence import PLACE
from menpai.language import cue
from menpai.numbers import DEFAULT_SUFFIXES

_LONGEST_BARE_ANSWER = 4


def missed_something(heard: Heard, changed: bool) -> bool:
    if heard.context.speaker != "caller" or heard.joined:
        return False
    if changed:
        return _has_a_stray_number(heard)
    return not heard.claims and (_corrects_a_number(heard) or _answers_in_vain(heard))


def _has_a_stray_number(heard: Heard) -> bool:
    """One that runs on from a part of the address, and ends its clause."""
    stray = cue("[，, ]?[要腰]*<numeral>{1,4}(?!<quantity_after>)[一-鿿]?(?:<pause>|$)")
    ends = (m.end for m in heard.claims if m.label != PLACE and not m.sources)
    return any(
        (found := stray.match(heard.text, end))
        and heard.words[end : found.end()] == found[0]
        and not any(end <= m.start < found.end() for m in heard.mentions)
        and not cue("<small_talk>").search(found[0].replace("要", ""))
        for end in ends
    )


def _corrects_a_number(heard: Heard) -> bool:
    has_numbers = not heard.context.known.isdisjoint(DEFAULT_SUFFIXES)
    return has_numbers and bool(cue("<slip>.{0,10}?<becomes><numeral>").search(heard.text))


def _answers_in_vain(heard: Heard) -> bool:
    asked = heard.context.asked
    rest = cue("<gap>").sub("", heard.words)
    is_open = asked in DEFAULT_SUFFIXES and asked not in heard.context.known
    is_answer = heard.intent is None and not cue("<small_talk>").search(rest)
    return is_open and is_answer and 0 < len(rest) <= _LONGEST_BARE_ANSWER
