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
from menpai.written.remarks import find_order_facts, find_remarks, find_talk

_LABEL = (
    r"[【\[]\s*(?:{0})\s*[:：]?[】\]][:：]?"
    r"|(?:{0})\s*[:：]"
)
_REMARK = r"\s*(?:(?!<any_label>[:：])[^\n\t;；【])*"
# A postcode, a local telephone number or an order: too long for any door.
_CODE = r"[(（]?(?:邮编|邮政编码)?[:：]?[A-Za-z]*\d{6,}[Xx]?[)）]?"
_SIGN_OF_AN_ORDER = (
    r"<digit>{6}|[-\d ./·_–—]{11}|电话|[:：【\[收(（「*@]|<pause>|<title>|<order_talk>|地址"
    r"|<remark>|<of_a_remark>|<delivery_area>|\d(?:[号室]|(?<=\d{3}))[一-龥]{3,}$"
)
_BRACKET = r"[【】\[\]「」『』{}《》\"“”]"
_SEPARATOR = r"(?:<pause>|[/|+])"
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
    if phones[1:]:
        plain = cue(r"(?<=\s{7})(?:或者?|和)(?=\s{7})").sub(lambda word: " " * len(word[0]), plain)
    dialled = _privacy_codes(plain)
    notes += [text[start:end] for start, end, _ in dialled]
    plain = blanked(plain, dialled)

    named = cue(rf"(?:{_LABEL.format('<name_label>')}|<name_label>是?)\s*").search(plain)
    remarks = list(cue(f"(?:{_LABEL.format('<remark_label>')}){_REMARK}").finditer(plain))
    facts = find_order_facts(blanked(plain, _spans(remarks)))
    notes += [text[start:end] for start, end, _ in facts]
    plain = blanked(plain, facts)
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
    notes += [_unbracketed(text[start:end]) for start, end, _ in unlabelled]
    plain = cue(_BRACKET).sub(" ", blanked(plain, unlabelled))

    if recipient := find_recipient(plain, phones, named.end() if named else None):
        start, end, cue_end = recipient
        name = _part("name", text, start, end, text[start:end], _LABELLED if named else _GUESSED)
        contact["name"] = name
        plain = blanked(plain, [Span(start, cue_end, "")])
    talk = list(find_talk(plain, phones))
    notes += [text[start:end] for start, end, _ in talk]
    plain = blanked(plain, talk)
    # A separator that has lost one of its sides would only mislead the parser.
    loose = cue(rf"{_SEPARATOR}+|[(（]\s+[)）]").finditer(plain)
    lost = [
        s
        for s in loose
        if "  " in s[0] or s[0][0] in "(（" or s.start() == 0 or s.end() == len(plain)
    ]
    return Order(blanked(plain, _spans(lost)), contact, notes)


def _privacy_codes(text: str) -> list[Span]:
    """Four digits in other brackets may be a room, unless they come twice or follow one."""
    codes = list(cue("<privacy_code>").finditer(text))
    for found in cue(r"[【(（#]([0-9]{4})(?:[】)）]|(?<=#.{4})(?!\w))").finditer(text):
        follows_a_room = cue(r"(?:\d{3}|室|\s{7})$").search(text, 0, found.start())
        codes += [found] if follows_a_room or text.count(found[0]) > 1 else []
    return _spans(codes)


def _unbracketed(words: str) -> str:
    return words[1:-1] if words[0] in "(（【" else words


def _spans(found: list[re.Match[str]]) -> list[Span]:
    return [Span(*match.span(), "") for match in found]


def _trimmed(words: str) -> str:
    return cue("^<pause>+|<pause>+$").sub("", words)


def _part(label: str, text: str, start: int, end: int, value: str, confidence: float) -> Part:
    return Part(label, value, confidence, (Mention(label, text[start:end], value, start, end, 1),))
