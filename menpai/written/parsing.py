"""Parsing an address that is written in one piece."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from address_models.labels import Span
from menpai import models
from menpai.address import Address, Part
from menpai.characters import fold
from menpai.cleaning import Cleaned, clean
from menpai.divisions import beyond_the_path, first_readings, label_of_unlisted
from menpai.evidence import Mention
from menpai.fixed_forms import find_fixed_forms, road_end
from menpai.gazetteer.finding import find_places, listed_places
from menpai.gazetteer.paths import Resolution, resolve
from menpai.gazetteer.table import LEVELS
from menpai.language import cue
from menpai.limits import LONGEST_ADDRESS, InputError, check_text
from menpai.normalise import normalise
from menpai.questions import Asking, next_prompt
from menpai.report import report
from menpai.result import CONTACT_KEYS, ParseResult, entity
from menpai.spans import blanked, overlap
from menpai.verdict import verdict
from menpai.written.checks import ends_in_doubtful_words, lost_numbers, runs_two_together
from menpai.written.orders import split_order
from menpai.written.sections import other_sections
from menpai.written.villages import find_village

# `ask_for` is for callers. Here the question has to show what keeps the address from `accept`.
_NO_CONTACT = Asking(lacking=CONTACT_KEYS)
# What APLT's corpus calls the chunks that it has no label for.
_IN_APLT = {"village_group": "road"}


def parse(text: str) -> ParseResult:
    """Standardise one written address. Raises InputError past 200 characters."""
    return parse_many([text])[0]


def parse_many(texts: Iterable[str]) -> list[ParseResult]:
    """`parse` for each text, in order, and faster than one at a time."""
    if isinstance(texts, str):
        raise InputError("parse_many takes a list of addresses; for one address, use parse")
    texts = list(texts)
    for text in texts:
        check_text(text, "the address", LONGEST_ADDRESS)
    cleaned = list(map(clean, texts))
    folded = [fold(own.text) for own in cleaned]
    cuts = models.parser().parse_many(folded)
    results: list[ParseResult] = []
    for text, own, plain, chunks in zip(texts, cleaned, folded, cuts, strict=True):
        address = _as_given(_address(own.text, plain, chunks), text, own)
        prompt = None if verdict(address) == "accept" else next_prompt(address, _NO_CONTACT)
        entities = [entity(text, *own.given(start, end), label) for start, end, label in chunks]
        results.append({**report(address, prompt), "chunks": entities})
    return results


def read(text: str) -> Address:
    check_text(text, "the address", LONGEST_ADDRESS)
    cleaned = clean(text)
    folded = fold(cleaned.text)
    return _as_given(_address(cleaned.text, folded, models.parser().parse(folded)), text, cleaned)


def _as_given(address: Address, text: str, cleaned: Cleaned) -> Address:
    """With its evidence pointing into the text as it was before cleaning."""
    if cleaned.had_emoji:
        address.causes.append("garbled")
    for part in (*address.parts, *address.contact.values()) if cleaned.text != text else ():
        edges = (cleaned.given(mention.start, mention.end) for mention in part.evidence)
        part.evidence = tuple(
            replace(mention, heard=text[start:end], start=start, end=end)
            for mention, (start, end) in zip(part.evidence, edges, strict=True)
        )
    return address


def _address(text: str, folded: str, chunks: Sequence[Span]) -> Address:
    others, markers = other_sections(folded)
    order = split_order(text, blanked(folded, [*others, *markers]))
    address = _located(text, order.address, chunks, is_whole=order.address == folded)
    address.notes += order.notes
    address.contact = order.contact
    for start, end, label in others:
        _keep_other(address, text[start:end], is_address=label == "address")
    if cue("<broken>").search(order.address) and all(p.cause != "garbled" for p in address.parts):
        address.causes.append("garbled")
    if lost_numbers(folded, address) or ends_in_doubtful_words(folded, address):
        address.causes.append("unplaced")
    if not address.others and cue("<second_thoughts>").search(folded):
        address.causes.append("second_thoughts")
    return address


def _keep_other(address: Address, words: str, is_address: bool) -> None:
    """Its contact and its remarks go to the note, so that nothing is lost."""
    if not (words := cue(r"^\W+|(?:\W|了)+$").sub("", words)):
        return
    order = split_order(words, fold(words))
    other = _located(words, order.address, [], is_whole=False) if is_address else None
    if other and not other.doubted:
        address.others.append(other.formatted())
        contact = (part.value or "" for part in order.contact.values())
        address.notes += [*other.notes, *order.notes, *contact]
    else:
        (address.others if is_address else address.notes).append(words)


def _located(text: str, plain: str, chunks: Sequence[Span], is_whole: bool) -> Address:
    """`plain` has spaces for all that is no address. `chunks` are of the whole text."""
    pinned = _pinned(plain, chunks)
    edges = {edge for chunk in chunks for edge in chunk[:2]}
    if is_whole and all(form.start in edges and form.end in edges for form in pinned):
        # They only join or relabel chunks, so the rest of the cut stands.
        kept = (chunk for chunk in chunks if not any(overlap(chunk, form) for form in pinned))
        chunks = sorted([*kept, *pinned])
    else:
        chunks = _cut(plain, pinned)
    names = _mentions(text, plain, chunks)
    resolution = resolve((*find_places(text, plain, chunks), *listed_places(names)))
    if miscut := _miscut(resolution, chunks, plain):
        others = [form for form in pinned if not any(overlap(form, span) for span in miscut)]
        names = _mentions(text, plain, _cut(plain, miscut + others))
    address = normalise(resolution, _in_order(list(_below_the_path(names, resolution)), resolution))
    if runs_two_together(plain, address, resolution):
        address.causes.append("two_addresses")
    return address


def _cut(text: str, pinned: Sequence[Span]) -> list[Span]:
    own = {form[:2]: form for form in pinned}
    known = [form._replace(label=_IN_APLT.get(form.label, form.label)) for form in pinned]
    return [own.get(chunk[:2], chunk) for chunk in models.parser().parse(text, known)]


def _pinned(text: str, chunks: Sequence[Span]) -> list[Span]:
    forms = find_fixed_forms(text)
    for start, end, label in chunks:
        whole = Span(start, road_end(text, end) if label == "road" else end, label)
        if whole.end > end and not any(overlap(whole, form) for form in forms):
            forms.append(whole)
    for name in _names_cut_at_a_town(text, chunks):
        forms += [] if any(overlap(name, form) for form in forms) else [name]
    return forms


def _names_cut_at_a_town(text: str, chunks: Sequence[Span]) -> Iterator[Span]:
    """Each name that was cut at a town, whose rest is no name alone: 马家堡西里."""
    for county, town, rest in zip(chunks, chunks[1:], chunks[2:], strict=False):
        is_a_stem = not cue("<town_suffix>$").search(text, town.start, town.end)
        is_no_name = cue("<end_of_a_name>").fullmatch(text, rest.start, rest.end)
        if (county.label, town.label) == ("district", "town") and is_a_stem and is_no_name:
            yield Span(town.start, rest.end, "road" if rest.label == "road" else "poi")


def _mentions(text: str, plain: str, chunks: Sequence[Span]) -> list[Mention]:
    return [Mention(label, text[a:b], plain[a:b], a, b, 1) for a, b, label in chunks]


def _miscut(resolution: Resolution, chunks: Sequence[Span], text: str) -> list[Span]:
    """All the divisions and the village, if APLT cut through one or ran one into what follows."""
    spans: list[Span] = []
    for reading in first_readings(resolution, None):
        span = Span(reading.mention.start, reading.mention.end, reading.division.level)
        spans += [] if any(overlap(span, other) for other in spans) else [span]
    village = find_village(text, resolution)
    ends = {chunk.end for chunk in chunks} | {span.start for span in spans}
    is_cut_well = all(span.end in ends for span in spans) and (not village or village in chunks)
    return [] if is_cut_well else [*spans, *filter(None, [village])]


def _below_the_path(chunks: Sequence[Mention], resolution: Resolution) -> Iterator[Part]:
    for chunk in chunks:
        if rest := beyond_the_path(chunk, resolution):
            label = chunk.label
            if label in LEVELS:
                label = label_of_unlisted(rest) or ("community" if label == "town" else "redundant")
            yield Part(label, rest, models.parser().precision(_IN_APLT.get(label, label)), (chunk,))


def _in_order(parts: list[Part], resolution: Resolution) -> list[Part]:
    """A firm that heads its address goes last: 华东销售部济南历下区解放路86号."""
    first = min((r.mention.start for r in first_readings(resolution, None)), default=0)
    before = [part for part in parts if part.evidence[0].end <= first]
    return parts if any(p.label == "road" for p in before) else parts[len(before) :] + before
