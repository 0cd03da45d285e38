"""From a turn's text to mentions, repairs and an intent."""

from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from address_models.labels import Span
from address_models.tagger.runner import Tagged
from menpai.call.hearing import standing, tails
from menpai.call.hearing.asides import with_asides
from menpai.call.hearing.contact import find_contact
from menpai.call.hearing.heard import Context, Heard
from menpai.call.hearing.intents import intent
from menpai.call.hearing.naming import NAMES, tidied, with_missed_names
from menpai.call.hearing.numbering import with_numbers
from menpai.call.hearing.partial import find_digit_edits, find_swaps
from menpai.call.hearing.spelling import find_spellings
from menpai.characters import fold
from menpai.evidence import FIRM, LOOSE, MOST_MENTIONS, NOTE, PLACE, Mention
from menpai.gazetteer.finding import find_places
from menpai.gazetteer.table import LEVELS, gazetteer
from menpai.language import cue
from menpai.numbers import DEFAULT_SUFFIXES, standard_number, to_digits, to_numerals
from menpai.spans import blanked

_AS_AN_ANSWER = 0.9
_A_GUESS = 0.8
# 诶 alone may be the block, or only a grunt.
_A_LETTER = 0.6
_LONGEST_YES, _MOST_SPELLINGS = 12, 20


def interpret(said: str, context: Context, tag: Callable[[str], Sequence[Tagged]]) -> Heard:
    joined = tails.join(fold(said), context)
    asked = joined.tail.asked if joined.tail else context.asked
    context = context._replace(asked=asked)
    contact = list(find_contact(joined.text, asked))
    spellings = find_spellings(joined.text)[:_MOST_SPELLINGS]
    edits = list(find_digit_edits(blanked(joined.text, contact)))
    # The words of a cue never enter the address, so the tagger must not see them.
    text = blanked(joined.text, [*contact, *spellings, *edits])

    found = _mentions(said if joined.text == fold(said) else text, text, tag(text), context)
    words = blanked(text, [m for m in found if m.is_claim])
    found = standing.with_notes(text, words, standing.without_excuses(text, found))
    found = with_asides(text, found, context)
    found = [replace(m, turn=context.turn, speaker=context.speaker) for m in found]
    words = blanked(text, [m for m in found if m.is_claim and not m.aside and m.label != NOTE])

    heard = Heard(context, joined.text, words, intent(words), [], [], joined=joined.tail)
    denies = any(mention.stance == "denied" and mention.is_claim for mention in found)
    for mention, role in zip(found, standing.roles(words, found, context.role), strict=True):
        placed = joined.placed(mention, context.turn)
        if role in ("former", "sender"):
            heard.others.append(placed)
            heard.others_role = role
            continue
        heard.mentions.append(placed)
        heard.is_destination |= role == "destination" and mention.stands
        is_repair = denies or standing.follows_a_repair(mention, words, context.labelled)
        is_sure = mention.weight >= FIRM and not standing.is_a_guess(mention, text)
        if mention.stands and is_repair and is_sure:
            heard.repairs.append(placed)
    heard.contact = [
        joined.placed(replace(m, turn=context.turn, speaker=context.speaker), context.turn)
        for m in contact
    ]
    if not joined.tail:
        heard.spellings, heard.digit_edits, heard.swaps = spellings, edits, list(find_swaps(text))
    heard.tail = tails.tail_of(joined._replace(text=text), found, context)
    return heard


def _mentions(said: str, text: str, tagged: Sequence[Tagged], context: Context) -> list[Mention]:
    asked = context.asked
    if asked == "houseno" and (letter := cue("(?![哎唉])(<letter_sound>)。?").fullmatch(text)):
        return list(_details(said, text, [Tagged(*letter.span(1), asked, _A_LETTER)]))
    if len(text) < _LONGEST_YES and cue("(?:<backchannel>|<agreement>)+").fullmatch(text):
        return []
    if asked in LEVELS and (answer := _as_an_answer(said, text, asked, tagged)):
        return [answer]
    if asked == "roadno" and context.known.isdisjoint(("road", "community", "town")):
        asked = None
    entities = with_numbers(text, tidied(text, tagged), asked)
    if context.speaker == "caller":
        entities = with_missed_names(text, entities, asked)
    places = find_places(said, text, [Span(*entity[:3]) for entity in entities])
    if context.speaker is None:
        places = [
            replace(m, weight=m.weight * _A_GUESS) if standing.is_a_guess(m, text) else m
            for m in places
        ]
    found = sorted([*places, *_details(said, text, entities)], key=lambda mention: mention.start)
    return standing.with_stances(text, found[-MOST_MENTIONS:])


def _as_an_answer(said: str, text: str, asked: str, tagged: Sequence[Tagged]) -> Mention | None:
    """A name that is the whole answer to 哪个区 is a division, whatever the tagger took it for."""
    found = cue("(?:<gap>|[我在是])*([一-鿿]{2,8}?)(?:<gap>|的)*").fullmatch(text)
    if not found or any(entity.label in LEVELS for entity in tagged):
        return None
    name = found[1]
    is_misheard = len(name) <= 3 and not cue("<small_talk>|<finished>$").search(name)
    if gazetteer().named(name) or is_misheard:
        start, end = found.span(1)
        return Mention(PLACE, said[start:end], name, start, end, _AS_AN_ANSWER, level=asked)
    return None


def _details(said: str, text: str, entities: Sequence[Tagged]) -> Iterator[Mention]:
    for start, end, label, probability in entities:
        words = text[start:end]
        if label in ("assist", "distance") and cue("<conjunction>|<crossing>").fullmatch(words):
            label = "intersection"
        if label == LOOSE:
            value = to_digits(words)
        elif label in DEFAULT_SUFFIXES:
            value = standard_number(words, label)
        elif label in (*NAMES, "intersection"):
            # 南大街 is a whole name, and 南路 only the end of one.
            no_name = cue(
                ".?|(?!.大?[街道]$|..[路街道园])<headless>|大[街道]|<no_name_of_a_road>"
            ).fullmatch(words)
            if no_name and label != "intersection":
                continue
            value = _as_written(cue("<pause>").sub("", words), label)
        else:
            continue
        yield Mention(label, said[start:end], value, start, end, probability)


def _as_written(name: str, label: str) -> str:
    """A recogniser writes 文一西路 as 文1西路. The digits of 104国道 and 21世纪城 are their own."""
    if label not in ("road", "subroad", "community"):
        return name
    digits = cue("(?<![0-9A-Za-z])[1-9][0-9]?(?![0-9号弄]|[国省县乡]道)")
    return digits.sub(lambda found: to_numerals(found[0]), name)
