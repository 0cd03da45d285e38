"""Parsing an address that is written in one piece."""

from collections.abc import Iterable, Iterator, Sequence

from address_models.labels import Span
from menpai import models
from menpai.address import Part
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
from menpai.verdict import verdict


def parse(text: str) -> ParseResult:
    """Standardise one written address. Raises InputError past 200 characters."""
    check_text(text, "the address", LONGEST_ADDRESS)
    phones = find_phones(text)
    plain = without_phones(text, phones)
    chunks = models.parser().parse(plain)
    resolution = resolve(find_places(plain, chunks))
    address = normalise(resolution, list(_below_the_path(plain, chunks, resolution)))
    address.phone = phones[0].number if phones else None
    prompt = None if verdict(address) == "accept" else next_prompt(address)
    return {**report(address, prompt), "chunks": [entity(text, *chunk) for chunk in chunks]}


def parse_many(texts: Iterable[str]) -> list[ParseResult]:
    """`parse` for each text, in order."""
    if isinstance(texts, str):
        raise InputError("parse_many takes a list of addresses; for one address, use parse")
    return [parse(text) for text in texts]


def _below_the_path(text: str, chunks: Sequence[Span], resolution: Resolution) -> Iterator[Part]:
    for start, end, label in chunks:
        whole = Mention(label, text[start:end], text[start:end], start, end, 1)
        if rest := beyond_the_path(whole, resolution):
            if label in LEVELS:
                label = label_of_unlisted(rest) or ("community" if label == "town" else "redundant")
            yield Part(label, rest, models.parser().precision(label), (whole,))
