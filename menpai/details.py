"""From APLT's chunks below the divisions to the contract's fields."""

from collections.abc import Sequence
from dataclasses import replace

from menpai.address import Part
from menpai.evidence import NOTE
from menpai.language import cue
from menpai.numbers import DEFAULT_SUFFIXES, is_well_formed, label_by_suffix, standard_number
from menpai.result import ADDRESS_KEYS

# APLT's corpus has no village_group, intersection or note, and the contract has no person.
# A row is: labels, what the whole chunk must match, labels before it (None for any), new label.
_RELABELLING: list[tuple[tuple[str, ...], str, tuple[str | None, ...] | None, str | None]] = [
    (
        ("road", "subroad", "poi", "subpoi", "community"),
        "第?<numeral>+[组队社]",
        None,
        "village_group",
    ),
    (("subroad", "road"), "<numeral>+弄", ("road",), "roadno"),
    (("subroadno",), ".*", ("roadno",), "houseno"),
    (("subroadno", "poi", "subpoi", "subroad"), "<numeral>+号?", ("road",), "roadno"),
    (("poi", "subpoi", "subroad"), "<numeral>+号", ("subroad",), "subroadno"),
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
    ("road", 2, ".+[路街道]<road_section>"),
]
_SECOND = {"road": "subroad", "poi": "subpoi", "roadno": "subroadno"}


def to_fields(chunks: Sequence[Part], divisions: str) -> tuple[list[Part], list[str]]:
    """The address's parts and its notes, in the order of `chunks`."""
    parts: list[Part] = []
    notes: list[str] = []
    said = divisions + "".join(chunk.value or "" for chunk in chunks if chunk.label != "redundant")
    for chunk in _joined(chunks):
        text = _trimmed(chunk.value or "")
        if not text:
            continue
        chunk = replace(chunk, value=text)
        label = chunk.label if chunk.confirmed else _label(chunk, parts)
        if label == NOTE:
            if parts and _is_landmark(parts[-1], chunk):
                notes.append(f"{parts.pop().value}{text}")
            elif not _is_empty_talk(chunk, said):
                notes.append(text)
                # What lies opposite 100号 is not 100号.
                if parts and cue("的?<beside>|[东西南北]$").match(text):
                    parts[-1].doubt("landmark")
            continue
        value = standard_number(text, label) if label in DEFAULT_SUFFIXES else text
        earlier = [part for part in parts if part.label == label]
        if all(part.value != value for part in earlier):
            # Two room numbers can't both be right, though two shop names can.
            parts.append(replace(chunk, label=label, value=value))
            if label in DEFAULT_SUFFIXES and (earlier or not is_well_formed(value)):
                parts[-1].doubt("malformed")
    return parts, notes


def _trimmed(text: str) -> str:
    """Without the pauses at its ends, or a bracket whose other half is in another chunk."""
    text = cue("^<pause>+|<pause>+$").sub("", text)
    opened, closed = (len(cue(side).findall(text)) for side in ("[(（]", "[)）]"))
    return text if opened == closed else cue("^[()（）]+|[()（）]+$").sub("", text)


def _label(chunk: Part, before: Sequence[Part]) -> str | None:
    text, label = chunk.value or "", chunk.label
    if label in DEFAULT_SUFFIXES or label in ("person", "poi", "subpoi"):
        label = label_by_suffix(text) or label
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
    return not words or (chunk.label == "redundant" and words in said)


def in_written_order(parts: Sequence[Part]) -> list[Part]:
    """Zones and towns go first, wherever they were written; the rest keep their order."""
    last = ADDRESS_KEYS.index("town") + 1
    head = ADDRESS_KEYS[:last]
    return sorted(parts, key=lambda p: head.index(p.label) if p.label in head else last)
