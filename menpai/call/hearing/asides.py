"""Telling what is meant as the address from what only comes up in talk: 青岛啤酒, 5号送到."""

from collections.abc import Sequence

from msgspec.structs import replace

from menpai.call.hearing.heard import OTHER, Context
from menpai.evidence import LOOSE, NOTE, PLACE, Mention
from menpai.gazetteer.sounds import resembling
from menpai.gazetteer.table import LEVELS, Form, gazetteer
from menpai.language import cue
from menpai.numbers import DEFAULT_SUFFIXES
from menpai.questions import WHOLE

# Enough to break a tie, and too little to fill a level.
_A_HINT = 0.19
_BARE, _MEANT, _LIKELY = 0.4, 0.8, 0.7
_ASKS_FOR_A_NAME = (WHOLE, "road", "roadno", "poi")
_CLOSES = (
    "(?:<closing>|<filler>){0,3}"
    "(?:$|<gap>|<tag_question>|<repair>|[哪几寄发搬]|什么|多少|<agreement>)"
)


def with_asides(text: str, mentions: Sequence[Mention], context: Context) -> list[Mention]:
    claims = [m for m in mentions if m.is_claim and m.label != NOTE]
    asides = {m for m in mentions if _is_stray(m, claims, text, context)}
    for run in _runs(text, claims):
        # 哈尔滨红肠 is not two kinds of thing, though the tagger took 红肠 for a district.
        real = [m for m in run if m.label == "subpoi" or m not in asides]
        if not _is_meant(real, text, context):
            asides.update(run)
    judged = []
    for mention in mentions:
        is_bare = not mention.is_claim and not mention.aside and mention.weight >= _BARE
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


def _is_stray(mention: Mention, claims: Sequence[Mention], text: str, context: Context) -> bool:
    """Whatever its neighbours: 太湖边上, or a word that the tagger only thought was a name."""
    if mention.label == PLACE:
        is_known = gazetteer().named(mention.value) or cue("<division_suffix>$").search(
            mention.value
        )
        unlike_any = not is_known and not resembling(mention.value) and context.asked not in LEVELS
        return (
            unlike_any
            or bool(cue("的?<beside>").match(text, mention.end))
            or _is_a_late_town(mention, claims, text, context)
            or _opens_a_name(mention, claims, text, context)
        )
    if mention.label not in ("poi", "subpoi") or _ends_as_a_name(mention):
        return False
    if mention.label == "subpoi":
        return context.asked != "poi" and not any(m.end == mention.start for m in claims)
    has_estate = "poi" in context.known or any(
        m.label == "poi" and m.weight > mention.weight and m.end != mention.start for m in claims
    )
    is_unbidden = context.asked == OTHER and not cue("<repair>").search(text, 0, mention.start)
    return has_estate and (mention.weight < _LIKELY or is_unbidden) and not context.checking


def _opens_a_name(place: Mention, claims: Sequence[Mention], text: str, context: Context) -> bool:
    """Once the call is placed, 兰州拉面 and 万安，万安公寓 do not move it."""
    is_short = Form.FULL not in gazetteer().named(place.value).values()
    if (
        "district" not in context.known
        or not is_short
        or cue("<repair>").search(text, 0, place.start)
    ):
        return False
    after = next((m for m in claims if m.start >= place.end), None)
    if after and cue("<gap>+").fullmatch(text, place.end, after.start):
        return after.label != PLACE and after.value.startswith(place.value)
    leads_on = after and after.start == place.end and after.label in (PLACE, "road", "community")
    return not leads_on and not cue(f"{_CLOSES}|<small_talk>|<division_suffix>").match(
        text, place.end
    )


def _is_a_late_town(place: Mention, claims: Sequence[Mention], text: str, context: Context) -> bool:
    """Almost any word is some town's short name: 有大佛那个乐山, 我们在江南这边."""
    named = gazetteer().named(place.value)
    is_short = any(d.level == "town" and form is Form.STEM for d, form in named.items())
    if not is_short or context.asked == "town" or context.known.isdisjoint(("road", "poi")):
        return False
    is_large = any(division.level in LEVELS[:2] for division in named)
    is_in_talk = cue("(?:有|[我俺咱]们?[家就住]*在|挨着|离)$").search(text, 0, place.start)
    wanted = context.asked in LEVELS and any(d.level == context.asked for d in named)
    has_parent = "district" in context.known or any(m.label == PLACE for m in claims if m != place)
    return bool(is_in_talk) and has_parent and not (is_large or wanted)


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
    """Two kinds of thing in a row are an address. One alone is judged by the words around it."""
    likely = [m for m in run if m.label != "poi" or m.weight >= _LIKELY or _ends_as_a_name(m)]
    kinds = {m.value if m.label == PLACE else m.label for m in likely}
    is_bare = all(m.label == LOOSE or cue("[0-9]+号").fullmatch(m.value) for m in likely)
    if is_bare and context.asked in (OTHER, "phone"):
        return False
    unasked = context.asked not in _ASKS_FOR_A_NAME
    names = [m for m in run if m.label not in (*DEFAULT_SUFFIXES, LOOSE)]
    has_block = any(m.label == "houseno" for m in run)
    if unasked and not (context.known or has_block) and names and all(map(_is_a_word, names)):
        return False
    if all(_is_a_word(m) and cue("<reads_as_talk>").search(m.value) for m in run):
        return False
    if len(run) > 1 and len({m.value for m in run}) == 1 and run[0].label == PLACE:
        # 湖北的湖北的 insists.
        return True
    if (len(kinds) > 1 and kinds != {LOOSE, "roadno"}) or any(m.stance == "denied" for m in run):
        return True
    expected = context.asked in ("poi", "road")
    return any(_is_meant_alone(mention, text, context) for mention in (run if expected else likely))


def _is_a_word(mention: Mention) -> bool:
    """Too little to begin an address that nobody asked for."""
    if mention.label in ("road", "community"):
        return not cue("(?:<finished>|<name_ending>|[道段线])$").search(mention.value)
    is_named = len(mention.value) > 2 and _ends_as_a_name(mention)
    return mention.label in ("poi", "subpoi") and not is_named


def _ends_as_a_name(mention: Mention) -> bool:
    return bool(cue("(?:<name_ending>|[部科室处])$").search(mention.value))


def _is_meant_alone(mention: Mention, text: str, context: Context) -> bool:
    start, end, label = mention.start, mention.end, mention.label
    before = text[max(0, start - 12) : start]
    led = cue("(?:<locative>|<repair>)<gap>*$").search(before)
    opens = bool(led or cue("(?:^|<gap>)(?:<filler>|<frame>){0,6}$").search(text[:start][-16:]))
    closes = bool(cue(_CLOSES).match(text, end))
    queried = bool(cue("<gap>*<tag_question>").match(text, end))
    if label == PLACE:
        is_repair = closes and cue("<repair><gap>*$").search(before)
        return bool(is_repair) or _is_a_meant_place(mention, context, opens, closes, queried)
    is_bidden = context.asked in (*_ASKS_FOR_A_NAME, "town", "community")
    if _is_a_word(mention) and not is_bidden and not cue("<repair>|[叫住]").search(before):
        return context.checking and label in context.known and opens and closes
    if context.speaker != "caller" and label not in context.known:
        if queried or cue("[写填留].{0,2}$").search(before):
            return True
        if context.labelled:
            return False
    if label == context.asked or (
        label in DEFAULT_SUFFIXES and cue(f"<names_{label.removeprefix('sub')}>").search(before)
    ):
        return True
    if label in ("roadno", "floorno"):
        # Once the door is known, 5号 is a date and 二楼 is where the car is.
        doors = ("roomno", "houseno") if label == "roadno" else ("roomno",)
        wanted = context.known.isdisjoint(doors) and (opens or not context.labelled)
        repaired = label in context.known and cue("<repair>").search(text, 0, start)
        return closes and bool(wanted or context.checking or repaired)
    if label == LOOSE and closes and cue("<repair>").search(text, max(0, start - 12), start):
        return len(mention.value) > 2 or opens
    expected = context.asked in _ASKS_FOR_A_NAME
    if label in ("road", "community"):
        return closes or (opens and (expected or not context.labelled))
    if label in ("houseno", "cellno", "roomno") or (label == "poi" and expected):
        return opens or closes
    return opens and closes and (label != "subpoi" or expected or _ends_as_a_name(mention))


def _is_a_meant_place(
    place: Mention, context: Context, opens: bool, closes: bool, queried: bool
) -> bool:
    named = gazetteer().named(place.value)
    forms = named.values()
    if not named and context.speaker == "agent":
        return queried
    asked = context.asked in (*LEVELS, WHOLE)
    if Form.STEM not in forms and (Form.FULL in forms or Form.FORMER in forms):
        # 沙县 and 郫县 have no shorter name, so dishes bear these.
        return len(place.value) > 2 or closes or (opens and asked)
    # Many a county's short name is also a word: 瓦房, 大方, 合作.
    is_a_word = not any(division.level in LEVELS[:2] for division in named)
    if is_a_word and "district" in context.known and not (asked or context.checking or queried):
        return not context.labelled and opens and closes
    return (closes and (opens or asked)) or (opens and context.asked in LEVELS)
