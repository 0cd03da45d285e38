"""What a turn does, apart from naming parts of an address."""

from collections.abc import Collection

from menpai.call.hearing.heard import Intent
from menpai.language import cue
from menpai.result import Speaker

_FIELDS = (
    "city", "district", "town", "community", "road", "roadno", "poi", "village_group", "houseno",
    "cellno", "floorno", "roomno", "name", "phone",
)  # fmt: skip
_SHORT_TURN = 12


def intent(words: str) -> Intent | None:
    """`words` is the turn without its entities."""
    kept = cue("<pause>").sub("", words)
    requests: tuple[Intent, ...] = ("hand_over", "restart", "cancel")
    if _is_a_plain_yes(words, kept):
        return "agreement"
    for request in requests:
        wanted = cue(f"(?<![不别])(?<!不[要用])(?<!不[要用]转)<{request}>").search(kept)
        if wanted and (request == "hand_over" or len(kept) <= _SHORT_TURN):
            return request
    if cue("<refusal>").search(words):
        return "refusal"
    bare = cue("<filler>").sub("", kept)
    others: tuple[Intent, ...] = ("repeat", "patience", "ignorance")
    if other := next((name for name in others if cue(f"<{name}>").search(bare)), None):
        return other
    return "agreement" if _opens_with_yes(words) else None


def _is_a_plain_yes(words: str, kept: str) -> bool:
    asks = cue("(?:<tag_question>|[?？])<pause>*$").search(words)
    rest = cue("<agreement>|<courtesy>|<filler>").sub("", kept)
    return bool(cue("<agreement>").search(kept)) and not asks and not rest


def _opens_with_yes(words: str) -> bool:
    """对，快点送 is a yes. Any reserve undoes it: asking again costs less than a wrong address."""
    opening = cue("<gap>*(?:<agreement><filler>*){1,4}[，,。 ！!](?:<gap>|<agreement>)*")
    yes = opening.match(words, 0, _SHORT_TURN)
    rest = words[yes.end() :] if yes else ""
    return bool(yes) and not cue("<reservation>|<repair>").search(rest)


def asked_field(words: str, known: Collection[str]) -> str | None:
    """The field that an agent's turn asks for; of several, the first that is still missing."""
    asked = [
        field
        for field in _FIELDS
        if cue(f"<asks_{field}>|(?:^|<pause>|那)<names_{field}>(?:[呢是]?[?？]|呢|$)").search(words)
    ]
    # Once the road's number is known, 门牌 is the flat's.
    if asked == ["roadno"] and "houseno" in known and ("roadno" in known or "cellno" in known):
        return "roomno"
    return next((field for field in asked if field not in known), asked[0] if asked else None)


def refused_field(words: str) -> str | None:
    """The field that is called wrong by name, as in 楼栋不对."""
    pattern = "<names_{}>也?[说写记搞弄]?(?:不对|错了)"
    return next((f for f in reversed(_FIELDS) if cue(pattern.format(f)).search(words)), None)


def likely_speaker(text: str, previous: Speaker | None) -> Speaker | None:
    """None if the turn seems to hold both voices, or gives no sign of either."""
    asks = asked_field(text, ()) and cue("[哪几?？]|什么|多少").search(text)
    agent = asks or cue("<agent_says>|(?:是吧|对吧|[是对]吗)<pause>*$").search(text)
    caller = cue("<caller_says>").search(text)
    if agent and caller:
        return None
    if agent or caller:
        return "agent" if agent else "caller"
    if previous == "caller" and cue("<backchannel>+").fullmatch(text[:_SHORT_TURN]):
        return "agent"
    return "caller" if previous == "agent" else None


def absent_field(words: str) -> str | None:
    """The field that the address is said not to have, as in 没有单元."""
    pattern = "<absence><names_{}>(?:<gap>|的|$)"
    return next((f for f in _FIELDS[3:-2] if cue(pattern.format(f)).search(words)), None)


def chosen(words: str, choices: int) -> int | None:
    """Which of the places on offer, by its position: 第一个, 后面那个."""
    for name, index in (("first", 0), ("second", 1), ("last", choices - 1)):
        if cue(f"(?<!不是)<{name}_choice>").search(words):
            return index
    return None
