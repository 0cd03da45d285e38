"""From a call's evidence to its address: merge, assemble in order, parse with APLT, normalise."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from address_models.labels import Span
from menpai import models
from menpai.address import Address, Part
from menpai.call.edit_evidence import as_edited
from menpai.call.edits import Edit
from menpai.call.gathered import Gathered
from menpai.call.merge import merge
from menpai.call.open_choices import doubt_a_guess, without_offered
from menpai.call.overlay import names_under, overlay
from menpai.call.picked import places_under
from menpai.evidence import A_HINT, NOTE, PLACE, Mention
from menpai.gazetteer.finding import listed_places
from menpai.gazetteer.names import stem
from menpai.gazetteer.paths import resolve
from menpai.gazetteer.region import Region
from menpai.gazetteer.table import Division
from menpai.language import cue
from menpai.limits import LONGEST_ADDRESS
from menpai.normalise import normalise
from menpai.numbers import DEFAULT_SUFFIXES
from menpai.result import CONTACT_KEYS
from menpai.spans import overlap


def assemble(gathered: Gathered, edits: Sequence[Edit], region: Region | None = None) -> Address:
    mentions = gathered.mentions
    if not any(m.is_claim and m.label != NOTE for m in mentions) and not edits:
        mentions = ()
    located = listed_places(
        [m for m in as_edited(gathered, edits).mentions if m.stands and m.label != NOTE]
    )
    places = (*without_offered(places_under(edits, mentions)), *located)
    resolution = resolve(places, region)
    merged = merge(names_under(edits, mentions), resolution)
    if hints := _hints(resolution.decided, merged):
        resolution = resolve((*places, *hints), region)
    parts = _parsed(resolution.decided, merged)
    address = normalise(resolution, parts, relabel=False)
    doubt_a_guess(address, places, region)
    address.notes += [mention.value for mention in mentions if mention.label == NOTE]
    contact = (m for m in gathered.contact if m.label in CONTACT_KEYS)
    address.contact = {m.label: Part(m.label, m.value, m.chance, (m,)) for m in contact}
    overlay(address, edits, gathered)
    return address


def _hints(divisions: Sequence[Division], parts: Sequence[Part]) -> list[Mention]:
    """The district that opens the first name, as it does in writing: 郑州管城第一中学."""
    if not (divisions and parts and parts[0].label == "poi"):
        return []
    return [
        Mention(PLACE, d.name, d.name, -1, 0, A_HINT, speaker="caller", level=d.level)
        for d in divisions[-1].children
        if d.level == "district" and (parts[0].value or "").startswith(stem(d.name))
    ]


def _parsed(divisions: Sequence[Division], parts: Sequence[Part]) -> list[Part]:
    """APLT cuts the line on its own, with only the divisions given."""
    text, pinned, spans = "", [], []
    for division in divisions:
        pinned.append(Span(len(text), len(text) + len(division.name), division.level))
        text += division.name
    for part in parts:
        spans.append(Span(len(text), len(text) + len(part.value or ""), part.label or ""))
        text += part.value or ""
    if not parts or len(text) > LONGEST_ADDRESS:
        return list(parts)
    chunks, taken = models.parser().parse(text, pinned), {part.label for part in parts}
    return [
        piece
        for part, span in zip(parts, spans, strict=True)
        for piece in _cut(part, span, [c for c in chunks if overlap(c, span)], text, taken)
    ]


def _cut(
    part: Part, span: Span, chunks: Sequence[Span], text: str, taken: set[str | None]
) -> Iterator[Part]:
    """APLT may part a road or a phase from the estate that it was run into. It deletes nothing."""
    aligned = chunks[0].start == span.start and chunks[-1].end == span.end
    labels = [chunk.label for chunk in chunks]
    is_phase = cue("<grounds>$").search(part.value or "") and labels == ["poi", "subpoi"]
    is_finer = (is_phase or labels == ["road", "poi"]) and taken.isdisjoint(set(labels) - {"poi"})
    if aligned and is_finer and part.label == "poi":
        yield from (replace(part, label=label, value=text[a:b]) for a, b, label in chunks)
    else:
        is_number = part.label in DEFAULT_SUFFIXES and part.label != "village_group"
        differs = len(chunks) > 1 or (labels[0] in DEFAULT_SUFFIXES) != is_number
        yield replace(part, disputed=not aligned or differs)
