"""Remarks with no label, which the parser would take for the name of a shop: 放门口, 周末再送."""

from collections.abc import Iterator, Sequence

from address_models.labels import Span
from menpai.evidence import NOTE
from menpai.gazetteer.table import gazetteer
from menpai.language import cue
from menpai.spans import Stretch, blanked
from menpai.written.talk import talk_odds

_DOOR = r"\d|<numeral>[号室栋幢]"
_TO_THE_LAST_DOOR = (
    r".*\d(?:号楼?|单元|[室栋幢楼层房户]|(?<=\d{3}))<sub_number>?"
    "(?:<numeral>+[楼层]|<floorno_form>|地下室?|[前后]座)?"
)
_CLAUSE = r"(?:\d(?:号楼?|单元|[室栋幢楼层])?<sub_number>?|<pause>)([一-龥]{2,30})(?=<pause>|$)"
_APART = r"(?:(?!<pause>)[^()（）/|])+"
# A time and a price have pauses of their own.
_SPACED = r"[^\s,，。;；()（）]+"
_INDOORS = "[0-9](?:单元|[栋幢座室]|号楼)|[路街道巷][0-9]+号"
_OF_AN_ADDRESS = (
    "(?:<numeral>|[A-Za-z])(?:号(?![之以]?[前后送发到])|单元|[栋幢座室房楼层弄组期区])|[0-9]-[0-9]"
    "|(?:<name_ending>|<sure_ending>|<title>)(?<!号)收?$"
)
# As odds that it is talk. One name in 70 passes the first, and 96% of real chat's clauses.
_TALK, _TALK_RUN_ON, _TALK_PAST_THE_PHONE = 2.0, 5.0, -3.0
_TALK_WHATEVER_ITS_ENDING = 10.0


def find_remarks(text: str) -> list[Span]:
    """Those that their wording gives away."""
    found = cue("<landmark_aside>|<remark>|<delivery_area>").finditer(text)
    phrases = [Span(*phrase.span(), NOTE) for phrase in found]
    return sorted([*phrases, *_clauses(blanked(text, phrases))])


def find_order_facts(text: str) -> list[Span]:
    """Dates, times, prices and codes, whose numbers would be taken for a door's."""
    found = [Span(*email.span(), NOTE) for email in cue("<email>").finditer(text)]
    text = blanked(text, found)
    if door := cue(_DOOR).search(text):
        for clause in cue(_SPACED).finditer(text):
            is_a_fact = cue("<order_fact>").search(clause[0]) and not cue(_INDOORS).search(
                clause[0]
            )
            found += (
                [Span(*clause.span(), NOTE)] if is_a_fact and clause.start() > door.end() else []
            )
    return sorted(found)


def find_talk(text: str, phones: Sequence[Stretch]) -> Iterator[Span]:
    """Clauses before the divisions or after the door that read as talk."""
    first = next((a for a, b in gazetteer().find(text) if _is_above_towns(text[a:b])), 0)
    if not (door := cue(_DOOR).search(text, first)):
        return
    for clause in cue(_APART).finditer(text):
        start, end = clause.span()
        least = _TALK
        if start <= door.start() < end:
            last_door = cue(_TO_THE_LAST_DOOR).match(text, start, end)
            start, least = last_door.end() if last_door else end, _TALK_RUN_ON
        elif any(door.end() <= phone.start and phone.end <= start for phone in phones):
            least = _TALK_PAST_THE_PHONE
        elif end > first and start < door.start():
            continue
        words = text[start:end]
        if len(words) > 1 and talk_odds(words) > least and not _is_of_an_address(words):
            yield Span(start, end, NOTE)


def _is_above_towns(name: str) -> bool:
    return any(division.level != "town" for division in gazetteer().named(name))


def _is_of_an_address(words: str) -> bool:
    if not cue("[一-龥]").search(words) or cue("<roomno_suffix>|<beside>").fullmatch(words):
        return True
    return bool(cue(_OF_AN_ADDRESS).search(words)) and talk_odds(words) < _TALK_WHATEVER_ITS_ENDING


def _clauses(text: str) -> Iterator[Span]:
    """Only after a door's number: before it, 寄杭州余杭 is the address."""
    door = cue(_DOOR).search(text)
    if not door or not cue("<of_a_remark>").search(text, door.start()):
        return
    for clause in cue(_CLAUSE).finditer(text, door.start()):
        start, end = clause.span(1)
        word = cue("<of_a_remark>").search(text, start, end)
        if word and not cue("(?:<name_ending>|<sure_ending>|<title>)$").search(clause[1]):
            name = cue(".+(?:<estate_suffix>|<institution>|[苑厦])").match(
                text, start, word.start()
            )
            yield Span(name.end() if name else start, end, NOTE)
