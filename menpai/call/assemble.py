"""From a call's evidence to its address: merge, assemble in order, parse with APLT, normalise."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from address_models.labels import Span
from menpai import models
from menpai.address import Address, Part
from menpai.call.edits import Edit, overlay, places_under
from menpai.call.merge import merge
from menpai.call.state import CallState
from menpai.evidence import NOTE, Evidence
from menpai.gazetteer.finding import listed_places
from menpai.gazetteer.paths import resolve
from menpai.gazetteer.table import LEVELS, Division
from menpai.language import cue
from menpai.limits import LONGEST_ADDRESS
from menpai.normalise import normalise
from menpai.numbers import DEFAULT_SUFFIXES
from menpai.spans import overlap

# The tagger's labels that APLT's corpus lacks, and what it calls such chunks.
_IN_APLT = {"village_group": "road", "intersection": "assist"}
_NAMES = ("devzone", "community", "road", "subroad", "poi", "subpoi", "person")
_DOOR_PLATES = ("roadno", "subroadno", "houseno", "cellno", "roomno")
_SETTLING = {"devzone": "<zone>$", "road": "大道[东西南北中]$", "roadno": "[^号]$|<sub_number>"}


def derive(state: CallState) -> Address:
    """Its parts are shared between calls to this, so they must not be changed."""
    asking = state.asking
    doubted = asking.refused or asking.disowned or state.unsettled or state.stand_in == "former"
    address = _address(state.mentions, state.contact, state.edits)
    return replace(address, causes=["unsure"] if doubted else [], others=list(state.others))


# One turn derives its address several times, and many turns bring no evidence.
@lru_cache(maxsize=256)
def _address(mentions: Evidence, contact: Evidence, edits: tuple[Edit, ...]) -> Address:
    if not any(m.is_claim and not m.aside and m.label != NOTE for m in mentions) and not edits:
        mentions = ()
    located = listed_places([mention for mention in mentions if mention.stands])
    resolution = resolve((*places_under(edits, mentions), *located))
    address = normalise(resolution, _parsed(resolution.decided, merge(mentions, resolution)))
    address.notes += [mention.value for mention in mentions if mention.label == NOTE]
    address.contact = {m.label: Part(m.label, m.value, m.weight, (m,)) for m in contact}
    overlay(address, edits, mentions)
    return address


def _parsed(divisions: Sequence[Division], parts: Sequence[Part]) -> list[Part]:
    """`parts` as APLT cuts and labels them, once they are written out after the divisions."""
    text, pinned, placed = "", [], []
    for division in divisions:
        pinned.append(Span(len(text), len(text) + len(division.name), division.level))
        text += division.name
    for part in parts:
        label = part.label or ""
        span = Span(len(text), len(text) + len(part.value or ""), _IN_APLT.get(label, label))
        text += part.value or ""
        placed.append((span, part))
        if _is_settled(part):
            pinned.append(span)
    if len(pinned) == len(divisions) + len(parts) or len(text) > LONGEST_ADDRESS:
        return list(parts)
    chunks = _chunks(text, tuple(pinned))
    return [piece for span, part in placed for piece in _cut(part, span, chunks, text)]


def _is_settled(part: Part) -> bool:
    """By the caller's word, or by its wording: 2单元 can be nothing else, but 2号 can."""
    pattern = _SETTLING.get(part.label or "", "[^号]$" if part.label in DEFAULT_SUFFIXES else None)
    by_wording = pattern is not None and bool(cue(pattern).search(part.value or ""))
    return part.confirmed or by_wording or part.label in (*_IN_APLT, *LEVELS)


@lru_cache(maxsize=1024)
def _chunks(text: str, pinned: tuple[Span, ...]) -> list[Span]:
    return models.parser().parse(text, pinned)


def _cut(part: Part, span: Span, chunks: Sequence[Span], text: str) -> Iterator[Part]:
    """APLT has the last word, unless it would make what was said vanish or change its nature."""
    inside = [chunk for chunk in chunks if overlap(chunk, span)]
    fitting = _DOOR_PLATES if part.label in DEFAULT_SUFFIXES else (*_NAMES, *_DOOR_PLATES)
    aligned = inside[0].start == span.start and inside[-1].end == span.end
    if _is_settled(part) or not aligned or any(chunk.label not in fitting for chunk in inside):
        yield part
    else:
        for start, end, label in inside:
            yield replace(part, label=label, value=text[start:end])
