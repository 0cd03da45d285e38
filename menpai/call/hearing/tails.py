"""A name or a number that is cut across turns: 青禾 / 嗯 / 路十八 / 嗯 / 号."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from menpai.call.hearing.heard import Context, Tail
from menpai.call.hearing.naming import NAMES
from menpai.evidence import PLACE, Mention, Words
from menpai.gazetteer.table import LEVELS, gazetteer
from menpai.language import cue
from menpai.questions import WHOLE

_LONGEST, _LONGEST_HALF = 16, 3


class Joined(NamedTuple):
    """`text` is the tail, if the turn completes it, and then the turn from `skipped` on."""

    text: str
    tail: Tail | None = None
    skipped: int = 0

    @property
    def shift(self) -> int:
        return self.skipped - len(self.tail.text) if self.tail else 0

    def words(self, start: int, end: int, turn: int) -> tuple[Words, ...]:
        """Where a stretch of `text` was said."""
        own = Words(turn, self.skipped, self.skipped + len(self.text))
        found, reached = [], 0
        for piece in (*(self.tail.words if self.tail else ()), own):
            first, last = max(start, reached), min(end, reached + piece.end - piece.start)
            if first < last:
                offset = piece.start - reached
                found.append(Words(piece.turn, first + offset, last + offset))
            reached += piece.end - piece.start
        return tuple(found)

    def placed(self, mention: Mention, turn: int) -> Mention:
        if not self.tail:
            return mention
        start, end = mention.start + self.shift, mention.end + self.shift
        sources = self.words(mention.start, mention.end, turn) if start < self.skipped else ()
        return replace(mention, start=start, end=end, sources=sources)


def join(text: str, context: Context) -> Joined:
    tail, opening = context.tail, cue("<gap>*").match(text)
    skipped = opening.end() if opening else 0
    if tail and _completes(tail, text[skipped:], context):
        return Joined(tail.text + text[skipped:], tail, skipped)
    return Joined(text)


def _completes(tail: Tail, text: str, context: Context) -> bool:
    same_question = context.asked in (None, tail.asked)
    if cue("(?:<spoken_suffix>|路)<said_of_a_field>").match(text):
        return False
    if tail.text.endswith("号"):
        return bool(cue("[楼院](?:<gap>|<numeral>|$)").match(text))
    if number := cue("<numeral>+$").search(tail.text):
        if cue("(?![楼层房][一-鿿])<spoken_suffix>|楼<numeral>|<dash>|路").match(text):
            return True
        if tail.asked == "phone":
            return same_question and bool(cue("<digit>").match(text))
        # 三百 may go on, and so may 五零. 三 is a whole answer, unless nobody took it for one.
        is_open = cue("[百千零]$").search(number[0]) and cue("<numeral>").match(text)
        tens = number[0].endswith("十") and cue("<digit>(?:[号栋幢室]|<pause>|$)").match(text)
        digits = cue("<digit>{1,2}").fullmatch(number[0]) and cue(
            "(?:[两三]个)?<digit>{1,2}[室号]?(?:<pause>|$)"
        ).match(text)
        unprompted = context.asked is None and not context.checking
        return bool((same_question and (is_open or tens)) or (unprompted and digits))
    if cue("<headless>(?=<gap>|<numeral>|$)").match(text):
        return not cue("小区<gap>*[叫是名]").match(text)
    half = cue("[一-鿿]+$").search(cue("^.*<finished>").sub("", tail.text))
    rest = cue("[一-鿿]{1,2}(?:<estate_suffix>|<road_suffix>)").match(text)
    is_talk = half and not tail.is_name and cue("<small_talk>").search(half[0])
    if half and len(half[0]) > 1 and not is_talk and not context.asked:
        rest = rest or cue("[一-鿿]{0,2}<name_ending>(?=<gap>|<numeral>|$)").match(text)
    is_half = half and len(half[0]) <= _LONGEST_HALF and not tail.is_division
    is_half = is_half and tail.asked not in LEVELS
    unprompted = context.asked in (None, WHOLE, "road", "roadno", "poi")
    return bool(is_half and rest and unprompted and not _names_a_division(text))


def _names_a_division(text: str) -> bool:
    return any(start == 0 and end > 2 for start, end in gazetteer().find(text[:_LONGEST]))


def tail_of(joined: Joined, mentions: Sequence[Mention], context: Context) -> Tail | None:
    """`mentions` count their offsets in the joined text."""
    clause = cue("((?:(?!<gap>).)+)<gap>*$").search(joined.text, max(0, len(joined.text) - 60))
    if not clause or cue("(?!(?<=<numeral>)号)<finished>$").search(clause[1]):
        return None
    start, end = clause.span(1)
    is_name = any(m.label in NAMES and m.end == end and not m.aside for m in mentions)
    if not is_name and cue("<small_talk>$").search(clause[1]):
        return None
    if end - start > _LONGEST:
        start = min((m.start for m in mentions if m.start >= end - _LONGEST), default=end)
    if start >= end:
        return None
    is_division = any(
        m.label == PLACE and m.is_claim and m.end == end and gazetteer().named(m.value)
        for m in mentions
    )
    asked = joined.tail.asked if joined.tail else context.asked
    # The rest of a number is for the field that its start went to.
    asked = next((m.label for m in mentions if m.start == start and m.label == "roadno"), asked)
    words = joined.words(start, end, context.turn)
    text = joined.text[start:end]
    return Tail(text, context.turn, start + joined.shift, words, asked, is_division, is_name)
