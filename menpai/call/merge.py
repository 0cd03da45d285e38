"""Choosing, for each level below the divisions, what the evidence supports."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import prod

from msgspec.structs import replace

from menpai.address import Part
from menpai.call.comparing import core, is_same
from menpai.call.ledger import REPEATABLE
from menpai.call.ordering import in_order
from menpai.characters import sound_alike
from menpai.divisions import beyond_the_path, label_of_unlisted
from menpai.evidence import NOTE, PLACE, Mention
from menpai.gazetteer.names import stem
from menpai.gazetteer.paths import Resolution
from menpai.gazetteer.table import Form
from menpai.language import cue, cue_words
from menpai.numbers import DEFAULT_SUFFIXES, is_bare, is_well_formed
from menpai.result import ADDRESS_KEYS, Cause


def merge(mentions: Sequence[Mention], resolution: Resolution) -> list[Part]:
    """The chosen parts in written order, with the tagger's labels."""
    by_label = defaultdict(list)
    for mention in _details(mentions, resolution):
        by_label[mention.label].append(mention)
    if "village_group" in by_label and "community" not in by_label and "poi" in by_label:
        by_label["community"] = by_label.pop("poi")  # Only a village has groups.
    labels = (label for label in ADDRESS_KEYS if label in by_label)
    parts = [part for label in labels for part in _choose(label, by_label[label])]
    return in_order(
        [
            part
            for part in parts
            if not (_is_read_off_the_room(part, parts) or _is_the_end_of_another(part, parts))
        ]
    )


def _is_the_end_of_another(name: Part, parts: Sequence[Part]) -> bool:
    """Whether it only repeats a name's end, as 北一区 does after 天通苑北一区."""
    others = (part.value or "" for part in parts if part is not name)
    return name.label in ("poi", "subpoi") and any(
        v.endswith(name.value or "") and v != name.value for v in others
    )


def _is_read_off_the_room(floor: Part, parts: Sequence[Part]) -> bool:
    """An agent who hears 503 may speak of 五楼, which adds nothing."""
    is_agents = floor.label == "floorno" and all(m.speaker == "agent" for m in floor.evidence)
    rooms = (p for p in parts if p.label == "roomno" and p.evidence[0].speaker != "agent")
    return is_agents and any((p.value or "").startswith(core(floor.value or "")) for p in rooms)


def _details(mentions: Sequence[Mention], resolution: Resolution) -> Iterator[Mention]:
    named = [mention for mention in mentions if mention.label not in (PLACE, NOTE)]
    for mention in resolution.unexplained:
        label = label_of_unlisted(mention.value) or ("town" if mention.level == "town" else None)
        if label and mention.level and not any(map(mention.overlaps, named)):
            yield replace(mention, label=label)
    for mention in named:
        if mention.label in DEFAULT_SUFFIXES or mention.stance == "confirmed" or mention.is_joined:
            yield mention
        elif _echoes_the_path(mention, resolution):
            continue
        elif (rest := beyond_the_path(mention, resolution))[1:] or rest == mention.value:
            value = mention.value if rest == mention.heard else rest
            value = _corrected(value, resolution)
            yield mention if value == mention.value else replace(mention, value=value)


def _corrected(name: str, resolution: Resolution) -> str:
    """A recogniser that wrote 江阳区 as 将阳区 will have written its 江阳西路 so too."""
    for reading in resolution.readings:
        if reading.form is Form.SOUND and reading.division in resolution.decided:
            wrong, right = map(stem, (reading.mention.value, reading.division.name))
            if len(wrong) == len(right) > 1 and name.startswith(wrong):
                return right + name[len(right) :]
    return name


def _echoes_the_path(mention: Mention, resolution: Resolution) -> bool:
    """Whether a name is only the divisions over again, as 凤贤南桥 is 奉贤区南桥镇."""
    name, echoed = mention.value, 0
    for division in resolution.decided:
        short = stem(division.name)
        if sound_alike(name[: len(short)], short):
            name, echoed = name[len(short) :], echoed + 1
    return not name and (echoed > 1 or not _ends_as_a_name(mention))


def _ends_as_a_name(mention: Mention) -> bool:
    return bool(cue("(?:<finished>|<name_ending>|<road_suffix>)$").search(mention.value))


def _choose(label: str, mentions: Sequence[Mention]) -> list[Part]:
    """The tracker has withdrawn what was put right, so what still differs is in dispute."""
    groups: list[list[Mention]] = []
    for mention in sorted(mentions, key=lambda mention: mention.when):
        if group := next((g for g in groups if any(is_same(mention, m) for m in g)), None):
            group.append(mention)
        else:
            groups.append([mention])
    if label in REPEATABLE:
        kept = [group for group in groups if _standing(group)[1]] or groups
        return [_part(label, group) for group in kept]
    best = max(groups, key=_standing)
    part = _part(label, best)
    if rivals := [_best(g).value for g in groups if g is not best and _is_rival(g, best)]:
        part.alternatives += rivals
        part.cause, part.confirmed = "rival", False
    return [_completed(part)]


def _completed(part: Part) -> Part:
    """The part with a guessed suffix, if it was said with none: 什么路 / 益乐."""
    if (
        part.label == "road"
        and not part.confirmed
        and not cue("<any_road_ending>").search((part.value or "")[1:])
    ):
        part.value = f"{part.value}{cue_words('usual_road_ending')[0]}"
        part.doubt("guessed")
    return part


def _standing(group: Sequence[Mention]) -> tuple[bool, float, tuple[int, int]]:
    """Not denied, then the caller's and more than a challenge, then the latest."""
    standing = [m for m in group if m.stance != "denied"]
    own = [m for m in standing if not m.is_hearsay]
    return bool(standing), max((m.weight for m in own), default=0), (own or group)[-1].when


def _is_rival(group: Sequence[Mention], best: Sequence[Mention]) -> bool:
    """An agent's slip is no rival once the caller has spoken after it."""
    answered = [m for m in best if not m.is_hearsay]
    return any(
        m.stance != "denied" and not (m.is_hearsay and any(map(m.precedes, answered)))
        for m in group
    )


def _best(group: Sequence[Mention]) -> Mention:
    """The fullest wording. The agent's may supply the 弄 of a bare 九十九, but not change it."""

    def rank(mention: Mention) -> tuple[bool, int, bool, bool, bool]:
        is_full = _is_full(mention)
        length = len(core(mention.value) if mention.label in DEFAULT_SUFFIXES else mention.value)
        goes_on = any(mention.value.startswith(m.value) and mention.value != m.value for m in group)
        return mention.stance != "denied", length, goes_on, is_full, mention.speaker != "agent"

    return max(group, key=rank)


def _is_full(mention: Mention) -> bool:
    label = mention.label
    is_proper = label in DEFAULT_SUFFIXES and is_well_formed(mention.value, label)
    return is_proper and not is_bare(mention.heard, label)


def _part(label: str, group: Sequence[Mention]) -> Part:
    best = _best(group)
    chances = {m.turn: m.chance for m in sorted(group, key=lambda mention: mention.chance)}
    # Each turn that has the same words is a further chance of having heard them right.
    confidence = 1 - prod(1 - chance for chance in chances.values())
    confirmed = any(m.stance == "confirmed" and m.value == best.value for m in group)
    stands, is_callers, _ = _standing(group)
    cause: Cause | None = None if is_callers else "hearsay" if stands else "denied"
    evidence = (best, *(mention for mention in group if mention is not best))
    part = Part(label, best.value, confidence, evidence, confirmed=confirmed, cause=cause)
    if not confirmed and all(mention.rivals for mention in group if mention.is_own):
        part.alternatives = list(best.rivals)
        part.cause = cause or ("rival" if best.rivals else None)
    return part
