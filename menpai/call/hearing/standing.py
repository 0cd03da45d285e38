"""How a mention stands in its turn: denied, a repair, a landmark, or another address's."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from menpai.call.hearing.asides import as_an_aside
from menpai.call.hearing.heard import Role
from menpai.evidence import LOOSE, NOTE, PLACE, Mention
from menpai.gazetteer.paths import may_agree
from menpai.language import cue
from menpai.numbers import bare_number

_NEARBY, _HEDGED = 0.5, 0.6
_BARE = 0.4
_REPAIR_REACH = 8
_LONGEST_NOTE = 40
_CLAUSE = "(?:(?!<pause>).)+"


def with_stances(text: str, mentions: Sequence[Mention]) -> list[Mention]:
    """A denial runs on through what is said in the same breath, and a hedge weakens a detail."""
    judged: list[Mention] = []
    for mention in mentions:
        before = text[max(0, mention.start - _REPAIR_REACH) : mention.start]
        leader = next((m for m in judged if m.end == mention.start and m.stance == "denied"), None)
        is_denied = leader or cue("<denial_before>$").search(before)
        if mention.weight >= _BARE and (
            is_denied or cue("<denial_after>").match(text, mention.end)
        ):
            mention = replace(mention, stance="denied")
            if leader and leader.label == mention.label == PLACE:
                # 不是南京鼓楼区 denies the district alone.
                judged[judged.index(leader)] = as_an_aside(replace(leader, stance="stated"))
        hedged = cue("<hedge_before>$").search(before) or cue("<hedge_after>").match(
            text, mention.end
        )
        if hedged and mention.label != PLACE:
            mention = replace(mention, weight=min(mention.weight, _HEDGED))
        judged.append(mention)
    return judged


def without_excuses(text: str, mentions: Sequence[Mention]) -> list[Mention]:
    """In B座，不对，A座，我刚从B座出来 the slip is named again only to explain it."""
    kept: list[Mention] = []
    for mention in mentions:
        slip = next((m for m in kept if _same_thing(m, mention)), None)
        mended = slip and any(
            m.stands
            and m.label in (slip.label, LOOSE)
            and not _same_thing(m, slip)
            and cue("<repair>").search(text, slip.end, m.start)
            for m in kept
        )
        if (
            not mended
            or mention.stance == "denied"
            or mention.label == PLACE
            or _insists(mention, text)
        ):
            kept.append(mention)
    return kept


def _insists(mention: Mention, text: str) -> bool:
    before = text[max(0, mention.start - _REPAIR_REACH) : mention.start]
    return bool(cue("(?:<repair>|<pause>[还就]?是|^[还就]是)<gap>*$").search(before))


def _same_thing(first: Mention, second: Mention) -> bool:
    return first.label != PLACE and bare_number(first.value) == bare_number(second.value)


def follows_a_repair(mention: Mention, words: str, labelled: bool) -> bool:
    # Without speaker labels a turn may run on through both voices, so the cue has to be near.
    reach = mention.start if labelled else _REPAIR_REACH
    return bool(cue("<repair>").search(words, max(0, mention.start - reach), mention.start))


def is_a_guess(mention: Mention, text: str) -> bool:
    """With no speaker to go by, what stands in a question is more likely the agent's."""
    question_ends = cue("(?:(?!<pause>).){0,5}?<tag_question>")
    return mention.speaker is None and bool(question_ends.match(text, mention.end))


def with_notes(text: str, words: str, mentions: Sequence[Mention]) -> list[Mention]:
    """Landmarks and directions become notes, in the caller's own words."""
    kept, stretches = [], []
    for mention in mentions:
        relation = cue("的?[正斜]?(?:<beside>|背后|底下)").match(text, mention.end)
        lead = cue("(?:<landmark_before>|<instruction>)(?:<filler>|[个的])*$").search(
            text, 0, mention.start
        )
        is_spot = cue(
            "[东南西北正后侧大]门|.{0,4}(?:驿站|柜|门卫室?|前台)|地铁.*|门口|楼下|小卖部"
        ).fullmatch(mention.value)
        if mention.label in ("poi", "subpoi") and (relation or lead or is_spot):
            end = relation.end() if relation else mention.end
            stretches.append((lead.start() if lead else mention.start, end))
        elif mention.label == "roadno" and relation:
            # What lies opposite 100号 is not 100号.
            kept.append(replace(mention, weight=min(mention.weight, _NEARBY)))
            stretches.append((mention.start, relation.end()))
        else:
            kept.append(mention)
    stretches += [found.span() for found in cue("<instruction>").finditer(words)]
    return kept + list(_notes(text, stretches, [m for m in kept if m.is_claim]))


def _notes(
    text: str, stretches: Sequence[tuple[int, int]], claims: Sequence[Mention]
) -> Iterator[Mention]:
    for clause in cue(_CLAUSE).finditer(text) if stretches else ():
        if inside := [(a, b) for a, b in stretches if clause.start() <= a < clause.end()]:
            first, last = min(inside)[0], max(end for _, end in inside)
            start = max([clause.start(), *(m.end for m in claims if m.end <= first)])
            end = min([clause.end(), *(m.start for m in claims if m.start >= last)])
            if end - start > _LONGEST_NOTE:
                start, end = first, min(last, first + _LONGEST_NOTE)
            value = cue("^(?:<filler>|的)+|<filler>+$").sub("", text[start:end])
            yield Mention(NOTE, text[start:end], value, start, end, 1)


def roles(words: str, mentions: Sequence[Mention], asked: Role | None) -> list[Role | None]:
    """Whose address each mention is of, by the last cue before it or else by the question."""
    cues = role_cues(words)
    found: list[Role | None] = []
    for mention in mentions:
        position, role = max(((p, r) for p, r in cues if p <= mention.start), default=(-1, asked))
        ended = position >= 0 and cue("[。？?！!]").search(words, position, mention.start)
        # In 从苏州寄到无锡 the cue is 寄到; in 从苏州到无锡 it is a bare 到.
        onward = role == "sender" and bool(cue(" 到 *$").search(words, 0, mention.start))
        if role in ("former", "sender"):
            theirs = [m for m, r in zip(mentions, found, strict=False) if r == role and m.stands]
            if _begins_anew(mention, theirs):
                cues.append((mention.start, "destination"))
                onward = True
        found.append(None if ended else "destination" if onward else role)
    return found


def _begins_anew(mention: Mention, earlier: Sequence[Mention]) -> bool:
    """A second district, after the first one's road or estate, is another address's."""
    places = [m for m in earlier if m.label == PLACE]
    is_place = mention.label == PLACE and mention.stands and len(places) < len(earlier)
    return is_place and any(not may_agree(mention, place) for place in places)


def role_cues(words: str) -> list[tuple[int, Role]]:
    kinds: tuple[Role, ...] = ("destination", "former", "sender")
    found = [(m.start(), m.end(), role) for role in kinds for m in cue(f"<{role}>").finditer(words)]
    # 原来送到 is still of the old address, and 取件地址 of the sender's.
    ends = {
        end + gap
        for _, end, role in found
        for gap in range(3)
        if role != "destination" and " " not in words[end : end + gap]
    }
    return sorted((a, role) for a, _, role in found if role != "destination" or a not in ends)
