"""What a turn does, apart from naming parts of an address."""

from typing import Literal

from menpai.language import cue

Intent = Literal["agreement", "refusal", "cancel", "hand_over", "restart", "patience"]

_FIELDS = ("district", "town", "road", "roadno", "poi", "houseno", "cellno", "floorno", "roomno")
_SHORT_TURN = 12


def intent(words: str) -> Intent | None:
    """`words` is the turn without its entities.

    A yes has to be the whole turn. Anything else in it may be a correction, and asking again
    costs less than saving a wrong address.
    """
    kept = cue("<pause>").sub("", words)
    agrees = cue("<agreement>").search(kept) and not cue(
        "(?:<tag_question>|[?？])<pause>*$"
    ).search(words)
    if agrees and not cue("<agreement>|<courtesy>|<filler>").sub("", kept):
        return "agreement"
    requests: tuple[Intent, ...] = ("hand_over", "restart", "cancel")
    for request in requests:
        wanted = cue(f"(?<![不别])(?<!不[要用])(?<!不[要用]转)<{request}>").search(kept)
        if wanted and (request == "hand_over" or len(kept) <= _SHORT_TURN):
            return request
    if cue("<refusal>").search(words):
        return "refusal"
    return "patience" if cue("<patience>").search(kept) else None


def asked_field(text: str) -> str | None:
    """The field that an agent's turn asks for; of several, the one to be answered first."""
    return next((f for f in ("city", *_FIELDS) if cue(f"<asks_{f}>").search(text)), None)


def refused_field(words: str) -> str | None:
    """The field that is called wrong by name, as in 楼栋不对."""
    pattern = "<names_{}>[说写记搞弄]?(?:不对|错了)"
    return next((f for f in _FIELDS if cue(pattern.format(f)).search(words)), None)
