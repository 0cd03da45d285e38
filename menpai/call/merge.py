"""Choosing, for each level below the divisions, what the evidence supports."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from math import prod

from msgspec.structs import replace

from menpai.address import Part
from menpai.characters import sound_alike
from menpai.divisions import beyond_the_path, label_of_unlisted
from menpai.evidence import PLACE, Mention
from menpai.gazetteer.names import stem
from menpai.gazetteer.paths import Resolution
from menpai.gazetteer.table import Form
from menpai.language import cue
from menpai.numbers import DEFAULT_SUFFIXES, bare_number
from menpai.result import ADDRESS_KEYS

# Below LIKELY the tagger's span is ignored if anything else is on offer; below SURE, doubted.
_LIKELY, _SURE = 0.4, 0.7
_SAME_NAME = 0.5


def merge(mentions: Sequence[Mention], resolution: Resolution) -> list[Part]:
    """The chosen parts in the order of the hierarchy, with the tagger's labels."""
    by_label = defaultdict(list)
    for mention in _without_asides(list(_details(mentions, resolution)), bool(resolution.paths)):
        by_label[mention.label].append(mention)
    labels = (label for label in ADDRESS_KEYS if label in by_label)
    return [part for label in labels for part in _choose(label, by_label[label])]


def _details(mentions: Sequence[Mention], resolution: Resolution) -> Iterator[Mention]:
    named = [mention for mention in mentions if mention.label != PLACE]
    for mention in resolution.unexplained:
        label = label_of_unlisted(mention.value)
        if label and mention.level and not any(map(mention.overlaps, named)):
            yield replace(mention, label=label)
    for mention in named:
        if mention.label in DEFAULT_SUFFIXES or mention.stance == "confirmed":
            yield mention
        elif _echoes_the_path(mention, resolution):
            continue
        elif len(rest := beyond_the_path(mention, resolution)) > 1:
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
    """凤贤南桥 is 奉贤区南桥镇 over again, and no estate."""
    name, echoed = mention.value, 0
    for division in resolution.decided:
        short = stem(division.name)
        if sound_alike(name[: len(short)], short):
            name, echoed = name[len(short) :], echoed + 1
    return not name and (echoed > 1 or not _ends_as_a_name(mention))


def _without_asides(mentions: Sequence[Mention], is_located: bool) -> list[Mention]:
    """A name said in passing counts only for want of any other, or if it was also meant."""
    meant = [mention for mention in mentions if not mention.aside]
    names = {mention.label for mention in meant} & {"road", "community", "poi"}

    def counts(mention: Mention) -> bool:
        if any(mention.value == other.value for other in meant):
            return True
        is_name = mention.label in ("road", "community", "poi") and not mention.is_hearsay
        is_sure = mention.weight >= _SURE and not cue("<reads_as_talk>").search(mention.value)
        is_likely = _ends_as_a_name(mention) or (is_located and is_sure)
        return not names and is_name and is_likely

    return [mention for mention in mentions if not mention.aside or counts(mention)]


def _choose(label: str, mentions: Sequence[Mention]) -> list[Part]:
    groups = _groups([m for m in mentions if m.weight >= _LIKELY] or mentions)
    best = max(groups, key=_standing)
    if label not in DEFAULT_SUFFIXES:
        # A name said again a little differently is a correction. Another name is more often a
        # landmark or a pick-up point, so the first one stands.
        equals = [group for group in groups if _standing(group)[:2] == _standing(best)[:2]]
        first = min(equals, key=lambda group: (-_wholeness(group), group[0].when))
        best = max((group for group in equals if _is_alike(group, first)), key=_standing)
    chosen = [best]
    while follower := next(
        (g for g in groups if g not in chosen and _follows(g, chosen[-1])), None
    ):
        chosen.append(follower)
    rivals = [group for group in groups if group not in chosen and _is_rival(group, best)]
    parts = [_part(label, group) for group in chosen]
    parts[0].alternatives = [_best(group).value for group in rivals]
    if rivals:
        parts[0].cause, parts[0].confirmed = "rival", False
    return parts


def _groups(mentions: Sequence[Mention]) -> list[list[Mention]]:
    """Mentions of the same thing: 3栋 and 3幢, or 桂语 and 桂语山居."""
    groups: dict[str, list[Mention]] = {}
    for mention in mentions:
        if mention.label in DEFAULT_SUFFIXES:
            key = bare_number(mention.value)
        else:
            value = mention.value
            key = next((name for name in groups if name in value or value in name), value)
        groups.setdefault(key, []).append(mention)
    return list(groups.values())


def _standing(group: Sequence[Mention]) -> tuple[bool, bool, int, int]:
    """Not denied, then from the caller, then the latest."""
    standing = [m for m in group if m.stance != "denied"]
    own = [m for m in standing if not m.is_hearsay]
    last = (own or group)[-1]
    return bool(standing), bool(own), last.turn or 0, last.start


def _wholeness(group: Sequence[Mention]) -> int:
    """An estate's name need have no ending, but one that is sure to be an estate's goes first."""
    sure = [mention for mention in group if mention.weight >= _SURE]
    is_name = any(_ends_as_a_name(m) or m.label == "poi" for m in sure)
    return is_name + any(cue("<estate_suffix>$").search(m.value) for m in sure)


def _ends_as_a_name(mention: Mention) -> bool:
    return bool(cue("(?:<finished>|<name_ending>|道)$").search(mention.value))


def _is_alike(group: Sequence[Mention], other: Sequence[Mention]) -> bool:
    return SequenceMatcher(None, group[0].value, other[0].value).ratio() >= _SAME_NAME


def _follows(group: Sequence[Mention], leader: Sequence[Mention]) -> bool:
    """Two names with nothing between them are two steps of one address."""
    touching = any(a.turn == b.turn and a.end == b.start for a in leader for b in group)
    is_name = group[0].label not in DEFAULT_SUFFIXES
    both_agreed = all(any(m.stance == "confirmed" for m in g) for g in (group, leader))
    return both_agreed or (touching and is_name and not _is_alike(group, leader))


def _is_rival(group: Sequence[Mention], best: Sequence[Mention]) -> bool:
    """An agent's slip is no rival once the caller has spoken after it."""
    answered = [m for m in best if not m.is_hearsay]
    return any(
        m.stance != "denied" and not (m.is_hearsay and any(map(m.precedes, answered)))
        for m in group
    )


def _best(group: Sequence[Mention]) -> Mention:
    def rank(mention: Mention) -> tuple[bool, bool, int]:
        return mention.stance != "denied", not mention.is_hearsay, len(mention.value)

    return max(group, key=rank)


def _weight(mention: Mention) -> float:
    return mention.weight


def _part(label: str, group: Sequence[Mention]) -> Part:
    best = _best(group)
    weights = {m.turn: m.weight for m in sorted(group, key=_weight) if m.value == best.value}
    # Each turn that has the same words is a further chance of having heard them right.
    confidence = 1 - prod(1 - weight for weight in weights.values())
    confirmed = any(m.stance == "confirmed" and m.value == best.value for m in group)
    unsure = best.stance == "denied" or best.is_hearsay or confidence < _SURE
    unsure |= all(mention.aside for mention in group)
    evidence = (best, *(mention for mention in group if mention is not best))
    return Part(
        label,
        best.value,
        confidence,
        evidence,
        confirmed=confirmed,
        cause="unsure" if unsure and not confirmed else None,
    )
