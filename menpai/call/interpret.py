"""From a tagged turn to mentions. Nothing here looks at what earlier turns said."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from address_models.labels import Span
from address_models.tagger.runner import Tagged
from menpai.call.intents import Intent, intent
from menpai.call.numbering import outside, with_numbers
from menpai.details import NOTE
from menpai.evidence import Mention
from menpai.gazetteer.finding import find_places
from menpai.gazetteer.table import LEVELS
from menpai.language import cue
from menpai.numbers import DEFAULT_SUFFIXES, standard_number
from menpai.phones import find_phones
from menpai.result import Speaker
from menpai.set_forms import road_end
from menpai.spans import blanked, overlap

_AS_AN_ANSWER = 0.9
_A_GUESS = 0.8
_NEARBY = 0.5
_REPAIR_REACH = 8


class Heard(NamedTuple):
    mentions: list[Mention]
    claims: list[Mention]  # `mentions` without the places that only break ties
    repairs: list[Mention]  # those of `claims` that are meant to replace something
    words: str  # the turn without its entities
    intent: Intent | None
    phone: str | None


def interpret(
    text: str, entities: Sequence[Tagged], turn: int, speaker: Speaker | None, asked: str | None
) -> Heard:
    phones = find_phones(text)
    text = blanked(text, phones)
    entities = [e for e in entities if not any(overlap(e, phone) for phone in phones)]
    entities = [e for e in entities if not cue("<field_name>").fullmatch(text, e.start, e.end)]
    entities = with_numbers(text, _with_whole_roads(text, entities), asked)
    places = find_places(text, text, [Span(*entity[:3]) for entity in entities])
    if asked in LEVELS:
        places = [_as_an_answer(place, text, asked) for place in places]
    places = [
        replace(place, weight=place.weight * _A_GUESS)
        if _is_a_guess(place, text, speaker)
        else place
        for place in places
    ]
    found = sorted([*places, *_details(text, entities)], key=lambda mention: mention.start)
    mentions = [
        replace(m, turn=turn, speaker=speaker, stance="denied" if _is_denied(m, text) else "stated")
        for m in found
    ]
    claims = [m for m in mentions if m.is_claim]
    covered = {offset for mention in claims for offset in range(mention.start, mention.end)}
    words = "".join(" " if offset in covered else char for offset, char in enumerate(text))
    denies = any(mention.stance == "denied" for mention in claims)
    repairs = [
        mention
        for mention in claims
        if mention.stance != "denied"
        and (denies or _follows_a_repair(mention, words))
        and not _is_a_guess(mention, text, speaker)
    ]
    phone = phones[-1].number if phones else None
    return Heard(mentions, claims, repairs, words, intent(words), phone)


def _with_whole_roads(text: str, entities: Sequence[Tagged]) -> Sequence[Tagged]:
    for road in [entity for entity in entities if entity.label == "road"]:
        if (end := road_end(text, road.end)) > road.end:
            others = [rest for entity in entities for rest in outside(entity, road.start, end)]
            entities = [*others, road._replace(end=end)]
    return entities


def _as_an_answer(place: Mention, text: str, asked: str) -> Mention:
    """A name that is the whole answer to 哪个区 is a division, whatever the tagger took it for."""
    rest = text[: place.start] + text[place.end :]
    if cue("<pause>|<filler>|[我在是的]").sub("", rest):
        return place
    return replace(place, weight=max(place.weight, _AS_AN_ANSWER), level=place.level or asked)


def _is_a_guess(mention: Mention, text: str, speaker: Speaker | None) -> bool:
    """With no speaker to go by, what stands in a question is more likely the agent's."""
    question_ends = cue("(?:(?!<pause>).){0,5}?<tag_question>")
    return speaker is None and bool(question_ends.match(text, mention.end))


def _details(text: str, entities: Sequence[Tagged]) -> Iterator[Mention]:
    for start, end, label, probability in entities:
        if label in LEVELS:
            continue
        relation = cue("的?<beside>").match(text, end)
        if relation and label in ("poi", "subpoi", "person"):
            label, end = NOTE, relation.end()
        elif relation and label == "roadno":
            # What lies opposite 100号 is not 100号.
            words = text[start : relation.end()]
            yield Mention(NOTE, words, words, start, relation.end(), probability)
            probability = min(probability, _NEARBY)
        elif label in ("assist", "distance"):
            if not cue("<conjunction>|<crossing>").fullmatch(text, start, end):
                continue
            label = "intersection"
        heard = text[start:end]
        numbered = label in DEFAULT_SUFFIXES
        value = standard_number(heard, label) if numbered else cue("<pause>").sub("", heard)
        if len(value) > 1:
            yield Mention(
                "subpoi" if label == "person" else label, heard, value, start, end, probability
            )


def _is_denied(mention: Mention, text: str) -> bool:
    before = text[max(0, mention.start - _REPAIR_REACH) : mention.start]
    return bool(
        cue("<denial_before>$").search(before) or cue("<denial_after>").match(text, mention.end)
    )


def _follows_a_repair(mention: Mention, words: str) -> bool:
    # Without speaker labels a turn may run on through both voices, so the cue has to be near.
    reach = mention.start if mention.speaker else _REPAIR_REACH
    return bool(cue("<repair>").search(words, max(0, mention.start - reach), mention.start))
