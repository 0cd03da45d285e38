"""Setting apart the old or the sender's address, where one text has that as well."""

from address_models.labels import Span
from menpai.language import cue

_MARKER = (
    "(?P<other><other_label>)[】\\]]?[是为]?[:：]?|(?P<own><own_label>)[】\\]]?[是为]?[:：]?"
    "|(?P<change><change>)[:：]?|(?P<recipient>(?=收[货件](?:人|地址|信息|方)))"
)
_OF_AN_ADDRESS = (
    "[一-龥]{2}(?:[省市区县镇村路街道巷苑]|<estate_suffix>).*(?:<numeral>|<name_ending>|村)"
)


def other_sections(text: str) -> tuple[list[Span], list[Span]]:
    """The stretches that are about another address, and the words that mark either kind.

    There are none unless what is left holds an address.
    """
    markers = list(cue(_MARKER).finditer(text))
    if all(marker.lastgroup == "recipient" for marker in markers):
        return [], []
    others, own = [], []
    starts = [0, *(marker.end() for marker in markers)]
    ends = [*(marker.start() for marker in markers), len(text)]
    kinds = [None, *(marker.lastgroup for marker in markers)]
    for start, end, kind, following in zip(starts, ends, kinds, [*kinds[1:], None], strict=True):
        has_address = cue(_OF_AN_ADDRESS).search(text, start, end)
        is_replaced = has_address and following in ("change", "own")
        if kind == "other" or is_replaced:
            # Without its 不是, a note of 68号 would mislead.
            marked = next((marker.start() for marker in markers if marker.end() == start), start)
            others.append(Span(start, end, "address") if has_address else Span(marked, end, "note"))
        elif has_address:
            own.append((start, end))
    words = [Span(*marker.span(), "") for marker in markers]
    return (others, words) if own else ([], [])
