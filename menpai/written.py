"""Parsing an address that is written in one piece."""

import re
from collections.abc import Iterable, Iterator, Sequence

from address_models.labels import Span
from menpai import models
from menpai.address import Address, Part
from menpai.divisions import beyond_the_path, label_of_unlisted
from menpai.evidence import Mention
from menpai.gazetteer.finding import find_places
from menpai.gazetteer.paths import Resolution, resolve
from menpai.gazetteer.table import LEVELS
from menpai.limits import LONGEST_ADDRESS, InputError, check_text
from menpai.normalise import normalise
from menpai.phones import find_phones, without_phones
from menpai.questions import next_prompt
from menpai.report import report
from menpai.result import ParseResult, entity
from menpai.set_forms import road_end, set_forms
from menpai.spans import overlap
from menpai.verdict import verdict

# A postcode, a local telephone number or an order: too long for any door.
_CODE = re.compile(r"[(（]?(?:邮编|邮政编码)?[:：]?\d{6,}[)）]?")


def parse(text: str) -> ParseResult:
    """Standardise one written address. Raises InputError past 200 characters."""
    address, chunks = _read(text)
    prompt = None if verdict(address) == "accept" else next_prompt(address)
    return {**report(address, prompt), "chunks": [entity(text, *chunk) for chunk in chunks]}


def read(text: str) -> Address:
    return _read(text)[0]


def _read(text: str) -> tuple[Address, list[Span]]:
    check_text(text, "the address", LONGEST_ADDRESS)
    phones = find_phones(text)
    plain = without_phones(text, phones)
    chunks = models.parser().parse(plain)
    codes = _CODE.findall(plain)
    plain = _CODE.sub(lambda code: " " * len(code[0]), plain)
    pinned = _pinned(plain, chunks)
    mended = models.parser().parse(plain, pinned) if pinned or codes else chunks
    resolution = resolve(tuple(find_places(plain, mended)))
    address = normalise(resolution, list(_below_the_path(plain, mended, resolution)))
    address.notes += codes
    address.replace("phone", Part("phone", phones[0].number, 1) if phones else None)
    return address, chunks


def parse_many(texts: Iterable[str]) -> list[ParseResult]:
    """`parse` for each text, in order."""
    if isinstance(texts, str):
        raise InputError("parse_many takes a list of addresses; for one address, use parse")
    return [parse(text) for text in texts]


def _pinned(text: str, chunks: Sequence[Span]) -> list[Span]:
    forms = set_forms(text)
    for start, end, label in chunks:
        whole = Span(start, road_end(text, end) if label == "road" else end, label)
        if whole.end > end and not any(overlap(whole, form) for form in forms):
            forms.append(whole)
    return forms


def _below_the_path(text: str, chunks: Sequence[Span], resolution: Resolution) -> Iterator[Part]:
    for start, end, label in chunks:
        whole = Mention(label, text[start:end], text[start:end], start, end, 1)
        if rest := beyond_the_path(whole, resolution):
            if label in LEVELS:
                label = label_of_unlisted(rest) or ("community" if label == "town" else "redundant")
            yield Part(label, rest, models.parser().precision(label), (whole,))
