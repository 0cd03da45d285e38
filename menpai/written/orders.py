"""Taking the recipient, the phone and the remarks out of pasted order text."""

import re
from typing import NamedTuple

from address_models.labels import Span
from menpai.address import Part
from menpai.evidence import Mention
from menpai.language import cue
from menpai.phones import find_phones
from menpai.spans import blanked
from menpai.written.recipients import find_recipient
from menpai.written.remarks import find_remarks

_LABEL = (
    r"[【\[]\s*(?:{0})\s*[:：]?[】\]][:：]?"
    r"|(?:{0})\s*[:：]"
)
_REMARK = r"\s*(?:(?!<any_label>[:：])[^\n\t;；【])*"
# A postcode, a local telephone number or an order: too long for any door.
_CODE = r"[(（]?(?:邮编|邮政编码)?[:：]?[A-Za-z]*\d{6,}[Xx]?[)）]?"
_SIGN_OF_AN_ORDER = (
    r"\d{6}|[-\d ]{11}|[:：【\[收]|<pause>|<title>|<order_talk>|地址|<remark>|<of_a_remark>"
)
_LABELLED, _GUESSED = 0.99, 0.95


class Order(NamedTuple):
    address: str  # the folded text, with spaces in the place of all the rest
    contact: dict[str, Part]
    notes: list[str]


def split_order(text: str, folded: str) -> Order:
    if not cue(_SIGN_OF_AN_ORDER).search(folded):
        return Order(folded, {}, [])
    phones = find_phones(folded)
    contact = {"phone": _part("phone", text, *phones[0], _LABELLED)} if phones else {}
    notes = [phone.number for phone in phones[1:]]
    plain = blanked(folded, phones)

    named = cue(rf"(?:{_LABEL.format('<name_label>')}|<name_label>是?)\s*").search(plain)
    remarks = list(cue(f"(?:{_LABEL.format('<remark_label>')}){_REMARK}").finditer(plain))
    codes = list(cue(_CODE).finditer(blanked(plain, _spans(remarks))))
    notes += [_trimmed(text[found.start() : found.end()]) for found in remarks + codes]
    plain = blanked(plain, _spans(remarks + codes) + _spans([named] if named else []))
    for pattern in (
        _LABEL.format("<address_label>|<phone_label>"),
        r"<phone_label>[是为]?(?=\s{7})",
        r"(?:^|(?<=<pause>))(?:<long_address_label>[是为]?|<order_talk>)",
    ):
        plain = blanked(plain, _spans(list(cue(pattern).finditer(plain))))

    unlabelled = find_remarks(plain)
    notes += [text[start:end] for start, end, _ in unlabelled]
    plain = blanked(plain, unlabelled)

    if recipient := find_recipient(plain, phones, named.end() if named else None):
        start, end, cue_end = recipient
        name = _part("name", text, start, end, text[start:end], _LABELLED if named else _GUESSED)
        contact["name"] = name
        plain = blanked(plain, [Span(start, cue_end, "")])
    # A separator that has lost one of its sides would only mislead the parser.
    loose = cue(r"^<pause>+|<pause>+$|<pause>*\s\s<pause>*|[(（]\s+[)）]").finditer(plain)
    return Order(blanked(plain, _spans(list(loose))), contact, notes)


def _spans(found: list[re.Match[str]]) -> list[Span]:
    return [Span(*match.span(), "") for match in found]


def _trimmed(words: str) -> str:
    return cue("^<pause>+|<pause>+$").sub("", words)


def _part(label: str, text: str, start: int, end: int, value: str, confidence: float) -> Part:
    return Part(label, value, confidence, (Mention(label, text[start:end], value, start, end, 1),))
