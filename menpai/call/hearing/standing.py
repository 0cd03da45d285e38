"""How a mention stands in its turn: denied, a repair, a landmark, an aside, another address's."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from menpai.call.hearing.heard import OTHER, Context, Role
from menpai.evidence import LOOSE, NOTE, PLACE, Mention
from menpai.gazetteer.table import LEVELS, Form, gazetteer
from menpai.language import cue
from menpai.numbers import DEFAULT_SUFFIXES
from menpai.questions import WHOLE

_NEARBY = 0.5
# Enough to break a tie, and too little to fill a level.
_A_HINT = 0.19
_BARE, _MEANT = 0.4, 0.8
_REPAIR_REACH = 8
_LONGEST_NOTE = 40
_CLAUSE = "(?:(?!<pause>).)+"


def is_denied(mention: Mention, text: str) -> bool:
    before = text[max(0, mention.start - _REPAIR_REACH) : mention.start]
    return mention.weight >= _BARE and bool(
        cue("<denial_before>$").search(before) or cue("<denial_after>").match(text, mention.end)
    )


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
        lead = cue("<landmark_before>(?:<filler>|个)*$").search(words, 0, mention.start)
        is_spot = cue("[东南西北正后侧大]门|.{0,4}(?:驿站|柜|门卫室?|前台)|地铁.*").fullmatch(
            mention.value
        )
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


def with_asides(text: str, mentions: Sequence[Mention], context: Context) -> list[Mention]:
    claims = [m for m in mentions if m.is_claim and m.label != NOTE]
    asides = {m for run in _runs(text, claims) if not _is_meant(run, text, context) for m in run}
    judged = []
    for mention in mentions:
        is_bare = not mention.is_claim and mention.weight >= _BARE
        if is_bare and not any(map(mention.overlaps, claims)):
            # The tagger passed over it, so its sentence decides.
            run = next(
                r for r in _runs(text, sorted([*claims, mention], key=_start)) if mention in r
            )
            if not _is_meant(run, text, context):
                asides.add(mention)
            elif context.speaker == "caller" and _is_meant([mention], text, context):
                mention = replace(mention, weight=_MEANT)
        judged.append(as_an_aside(mention) if mention in asides else mention)
    return judged


def _start(mention: Mention) -> int:
    return mention.start


def as_an_aside(mention: Mention) -> Mention:
    weight = min(mention.weight, _A_HINT) if mention.label == PLACE else mention.weight
    return replace(mention, aside=True, weight=weight)


def _runs(text: str, claims: Sequence[Mention]) -> list[list[Mention]]:
    """Mentions with nothing of substance between them."""
    runs: list[list[Mention]] = []
    reached = 0
    for mention in claims:
        link = cue("(?:<gap>|<dash>|[的在是叫与和]|这边|上){0,8}").fullmatch(
            text, reached, mention.start
        )
        if runs and (mention.start < reached or link):
            runs[-1].append(mention)
        else:
            runs.append([mention])
        reached = max(reached, mention.end)
    return runs


def _is_meant(run: Sequence[Mention], text: str, context: Context) -> bool:
    start, end = run[0].start, max(mention.end for mention in run)
    before = text[max(0, start - 12) : start]
    kinds = {(m.label, m.level or m.value) if m.label == PLACE else (m.label, "") for m in run}
    is_number = all(m.label == LOOSE or m.label == "roadno" for m in run)
    if is_number and context.asked == OTHER:
        return False
    if len(kinds) > 1 and not is_number:
        return True
    if any(m.stance == "denied" for m in run):
        return True
    led = cue("(?:<locative>|<repair>)<gap>*$").search(before)
    opens = led or cue("(?:^|<gap>)(?:<filler>|<frame>){0,6}$").search(text[:start][-16:])
    closes = cue(
        "(?:<closing>|<filler>){0,3}(?:$|<gap>|<tag_question>|<repair>|[哪几]|什么|多少|<agreement>)"
    ).match(text, end)
    label = run[0].label
    if context.speaker != "caller" and label != PLACE and label not in context.known:
        if cue("<gap>*<tag_question>").match(text, end) or cue("[写填留].{0,2}$").search(before):
            return True
        if context.labelled:
            return False
    if label == "subpoi" and context.asked != "poi":
        return bool(opens and closes and cue("<name_ending>|[部科室处]$").search(run[0].value))
    if label == PLACE:
        forms = gazetteer().named(run[0].value).values()
        suffixed = (
            any(form in (Form.FULL, Form.FORMER) for form in forms) and Form.STEM not in forms
        )
        if not forms and context.speaker == "agent":
            return bool(cue("<tag_question>").match(text, end))
        asked = context.asked in (*LEVELS, WHOLE)
        return bool(
            suffixed or (closes and (opens or asked)) or (opens and context.asked in LEVELS)
        )
    if label == context.asked:
        return True
    if label in ("road", "community"):
        expected = context.asked in (WHOLE, "poi", "roadno") or not context.labelled
        return bool(closes or (opens and expected))
    if label in DEFAULT_SUFFIXES and cue(f"<names_{label.removeprefix('sub')}>").search(before):
        return True
    if label in ("roadno", "floorno"):
        # Once the door is known, 5号 is a date and 二楼 is where the car is.
        wanted = context.known.isdisjoint(
            ("roomno", "houseno") if label == "roadno" else ("roomno",)
        )
        repaired = cue("<repair>").search(text, 0, start) and label in context.known
        return bool(
            closes
            and ((wanted and (opens or not context.labelled)) or context.checking or repaired)
        )
    if label in ("houseno", "cellno", "roomno"):
        return bool(opens or closes)
    if label in ("poi", "subpoi") and context.asked in ("road", "roadno", WHOLE):
        return bool(opens or closes)
    return bool(opens and closes)


def roles(words: str, mentions: Sequence[Mention], asked: Role | None) -> list[Role | None]:
    """Whose address each mention is of, by the last cue before it or else by the question."""
    cues = role_cues(words)
    found: list[Role | None] = []
    for mention in mentions:
        position, role = max(((p, r) for p, r in cues if p <= mention.start), default=(-1, asked))
        ended = position >= 0 and cue("[。？?！!]").search(words, position, mention.start)
        # In 从苏州寄到无锡 the cue is 寄到; in 从苏州到无锡 it is a bare 到.
        onward = role == "sender" and cue(" 到 *$").search(words, 0, mention.start)
        found.append(None if ended else "destination" if onward else role)
    return found


def role_cues(words: str) -> list[tuple[int, Role]]:
    kinds: tuple[Role, ...] = ("destination", "former", "sender")
    found = [(m.start(), m.end(), role) for role in kinds for m in cue(f"<{role}>").finditer(words)]
    # 原来送到 is still of the old address, and 取件地址 of the sender's.
    ends = {end + gap for _, end, role in found if role != "destination" for gap in range(3)}
    return sorted((a, role) for a, _, role in found if role != "destination" or a not in ends)
