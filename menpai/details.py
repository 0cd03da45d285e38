"""From APLT's chunks below the divisions to the contract's fields."""

import re
from collections.abc import Sequence
from dataclasses import replace

from menpai.address import Part
from menpai.doors import is_the_room, is_unlikely, with_dashes_kept, with_qualifiers
from menpai.evidence import NOTE
from menpai.gazetteer.zones import is_in_table
from menpai.language import cue
from menpai.numbers import (
    DEFAULT_SUFFIXES,
    is_well_formed,
    label_by_suffix,
    spelled_road,
    standard_number,
)
from menpai.result import ADDRESS_KEYS

# APLT's corpus has no village_group, intersection or note, and the contract has no person.
# A row is: labels, what the whole chunk must match, labels before it (None for any), new label.
_RELABELLING: list[tuple[tuple[str, ...], str, tuple[str | None, ...] | None, str | None]] = [
    (
        ("road", "subroad", "poi", "subpoi", "community"),
        "第?<numeral>+<village_group_suffix>|<numeral>+委<numeral>+组",
        None,
        "village_group",
    ),
    (("road", "subroad"), "<side>?<numeral>+横?[巷条排]", ("road",), "subroad"),
    (("subroad", "road"), "<numeral>+弄", ("road",), "roadno"),
    (("subroadno",), ".*", ("roadno",), "houseno"),
    (("subroadno", "poi", "subpoi", "subroad"), "<numeral>+号?", ("road",), "roadno"),
    (("poi", "subpoi", "subroad"), "<numeral>+号", ("subroad",), "subroadno"),
    (
        ("floorno",),
        "[1-9][0-9]{2}楼",
        (None, "poi", "subpoi", "community", "road", "roadno"),
        "houseno",
    ),
    (("floorno",), "[0-9]{3,4}[A-Z]?", None, "roomno"),
    (("houseno", "subroadno", "roomno"), ".*号", ("road", "community", "village_group"), "roadno"),
    (("poi",), ".+<village>", (None, "town", "devzone"), "community"),
    (("assist", "subpoi", "poi"), "<crossing>", ("road", "subroad"), "intersection"),
    (("assist", "redundant"), "<conjunction>", ("road",), None),
    (("person",), ".*", None, "subpoi"),
    (("assist", "distance", "redundant", "otherinfo", "country"), ".*", None, NOTE),
]
# 15-96号 and 天府大道北段 are each one field, however they were cut.
# A row is: the first chunk's label, how many chunks, what they must match together.
_ONE_FIELD = [
    ("roadno", 3, "<numeral>+<dash><numeral>+号"),
    ("roomno", 2, "[0-9A-Z]+<roomno_suffix>"),
    ("road", 2, ".+[路街道]<road_section>"),
]
_SECOND = {"road": "subroad", "poi": "subpoi", "roadno": "subroadno"}


def to_fields(
    chunks: Sequence[Part], divisions: str, relabel: bool = True
) -> tuple[list[Part], list[str]]:
    """The address's parts and its notes, in the order of `chunks`."""
    parts: list[Part] = []
    notes: list[str] = []
    said = divisions + "".join(chunk.value or "" for chunk in chunks if chunk.label != "redundant")
    chunks = with_qualifiers(_joined(chunks)) if relabel else chunks
    is_in_a_town = cue("<town_suffix>$").search(divisions)
    # A zone is written before its town, so one that lies inside a town stays a name.
    chunks = chunks if is_in_a_town else _with_zones(chunks)
    for chunk, following in zip(chunks, [*(c.value or "" for c in chunks[1:]), ""], strict=False):
        text = _trimmed(chunk.value or "")
        if not text:
            continue
        chunk = replace(chunk, value=text, alternatives=list(chunk.alternatives))
        label = _label(chunk, parts, following) if relabel and not chunk.confirmed else chunk.label
        if label != NOTE:
            chunk.label, chunk.value = label, _standard(text, label)
            _add(parts, chunk)
        elif not relabel:
            notes.append(text)
        elif parts and _is_landmark(parts[-1], chunk):
            notes.append(f"{parts.pop().value}{text}")
        elif not _is_empty_talk(chunk, said):
            notes.append(text)
            # What lies opposite 100号 is not 100号.
            if parts and cue("的?<beside>|[东西南北]$").match(text):
                parts[-1].doubt("landmark")
    if relabel and len(parts) > 1 and is_the_room(*parts[-2:]):
        parts[-1].label = "roomno"
    if len(parts) == 1 and not is_in_a_town and cue("<chain>").fullmatch(parts[0].value or ""):
        parts[0].doubt("placeholder")
    return with_dashes_kept(parts), notes


def _with_zones(chunks: Sequence[Part]) -> Sequence[Part]:
    """What is named as a zone is no estate, if another name says where in it the door is."""
    names = [chunk for chunk in chunks if chunk.label in ("community", "road", "poi", "subpoi")]
    if not names or (estate := names[0]).label != "poi" or estate.source == "edited":
        return chunks
    name = estate.value or ""
    if not cue(".+<sure_zone>").fullmatch(name) or not (names[1:] or is_in_table(name)):
        return chunks
    return [replace(chunk, label="devzone") if chunk is estate else chunk for chunk in chunks]


def _standard(text: str, label: str | None) -> str:
    if label in DEFAULT_SUFFIXES:
        return standard_number(text, label)
    return spelled_road(text) if label in ("road", "subroad") else text


def _add(parts: list[Part], part: Part) -> None:
    """A repeat vanishes. Two room numbers can't both be right, though two shop names can."""
    label, value = part.label, part.value or ""
    rivals = [other for other in parts if other.label == label]
    # A number may be another field's too, as in 3栋3号.
    if any(other.value == value for other in (rivals if label in DEFAULT_SUFFIXES else parts)):
        return
    if label == "devzone" and _is_the_same_zone(part, rivals):
        return
    if cue("<stand_in>").search(value):
        part.doubt("placeholder")
    if cue("<broken>").search(value):
        part.doubt("garbled")
    if label in DEFAULT_SUFFIXES and (
        not is_well_formed(value, label)
        or is_unlikely(part)
        or any(_kind(other) == _kind(part) for other in rivals)
    ):
        part.doubt("malformed")
    parts.append(part)


def _is_the_same_zone(part: Part, earlier: Sequence[Part]) -> bool:
    """Whether both name one zone, as 高新区 and 西安高新区 do."""
    for other in earlier:
        short, full = sorted((part.value or "", other.value or ""), key=len)
        if short in full:
            other.value, other.evidence = full, other.evidence + part.evidence
            return True
    return False


def _kind(part: Part) -> object:
    """Parts of one field and of two kinds stand together: 刘家屯5组, 7委5组, 3栋A座."""
    value = part.value or ""
    if part.label == "village_group":
        return value[-1] == "委", value[0].isdigit() or value[0] == "第"
    return part.label == "houseno" and bool(cue("(?:[A-Z]|<side>)座").fullmatch(value))


def _trimmed(text: str) -> str:
    """Without the pauses at its ends, or a bracket whose other half is in another chunk."""
    if text.isalnum():
        return text
    text = cue("^<pause>+|<pause>+$").sub("", text)
    opened, closed = (len(cue(side).findall(text)) for side in ("[(（]", "[)）]"))
    return text if opened == closed else cue("^[()（）]+|[()（）]+$").sub("", text)


def _label(chunk: Part, before: Sequence[Part], following: str) -> str | None:
    text, label = chunk.value or "", chunk.label
    if label in DEFAULT_SUFFIXES or label in ("person", "poi", "subpoi"):
        label = label_by_suffix(text) or label
    # In the north, 16楼 is a block if a stair or a floor follows it.
    if label == "floorno" and text.endswith("楼") and cue("<stair>|<numeral>+层").match(following):
        label = "floorno" if any(part.label == "houseno" for part in before) else "houseno"
    previous = before[-1].label if before else None
    for labels, pattern, after, new in _RELABELLING:
        if (
            label in labels
            and (after is None or previous in after)
            and cue(pattern).fullmatch(text)
        ):
            label = new
            break
    taken = {part.label for part in before if part.value != text}
    if label == "subpoi" and "poi" not in taken:
        return "poi"
    if label == "roadno" and label in taken and previous != "subroad":
        return "houseno" if "houseno" not in taken else "roomno"
    return _SECOND[label] if label in taken and label in _SECOND else label


def _joined(chunks: Sequence[Part]) -> list[Part]:
    joined: list[Part] = []
    for chunk in chunks:
        joined.append(chunk)
        for label, count, pattern in _ONE_FIELD:
            run = joined[-count:]
            text = "".join(part.value or "" for part in run)
            if len(run) == count and run[0].label == label and cue(pattern).fullmatch(text):
                evidence = tuple(mention for part in run for mention in part.evidence)
                cause = next((part.cause for part in run if part.cause), None)
                joined[-count:] = [replace(run[0], value=text, evidence=evidence, cause=cause)]
    return joined


def _is_landmark(name: Part, relation: Part) -> bool:
    return name.label in ("poi", "subpoi") and bool(cue("<beside>").match(relation.value or ""))


def _is_empty_talk(chunk: Part, said: str) -> bool:
    """A filler, a separator or a repeat: all that may vanish."""
    words = cue(r"<filler>|<placeholder>|<dash>|[\W_]").sub("", chunk.value or "")
    whole_numbers = set(re.findall("[0-9]+", words)) <= set(re.findall("[0-9]+", said))
    return not words or (chunk.label == "redundant" and words in said and whole_numbers)


def in_written_order(parts: Sequence[Part]) -> list[Part]:
    """Zones and towns go first, and hamlets and groups after their village. The rest stay put."""
    last = ADDRESS_KEYS.index("town") + 1
    head = ADDRESS_KEYS[:last]
    ordered = sorted(parts, key=lambda p: head.index(p.label) if p.label in head else last)
    labels = [part.label for part in ordered]
    if "community" not in labels or "village_group" not in labels:
        return ordered
    groups = sorted((p for p in ordered if p.label == "village_group"), key=_is_numbered)
    others = [part for part in ordered if part.label != "village_group"]
    village = [part.label for part in others].index("community")
    place = max(village + 1, labels.index("village_group"))
    return others[:place] + groups + others[place:]


def _is_numbered(group: Part) -> bool:
    return bool(cue("第?[0-9]").match(group.value or ""))
