"""Users' files as bytes, text and lines."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from address_models.decoding import decode
from menpai.limits import InputError

LARGEST_FILE_MB = 200
STANDARD_INPUT = Path("-")

# A zip archive (.xlsx, .xlsb, .ods), and Microsoft's older container (.xls).
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# str.splitlines would also cut at U+2028, which JSON allows inside a string.
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


class Line(NamedTuple):
    place: str
    text: str


@dataclass(frozen=True)
class File:
    """It holds either `text`, or the bytes of a `workbook`."""

    name: str
    text: str = ""
    workbook: bytes = b""

    @property
    def suffix(self) -> str:
        return Path(self.name).suffix.lower()

    def lines(self) -> Iterator[Line]:
        """The lines that are not blank."""
        for number, line in enumerate(split_lines(self.text), 1):
            # Files that were joined end to end keep their byte order marks.
            if text := line.lstrip("\ufeff").strip():
                yield Line(f"{self.name}, line {number}", text)


def split_lines(text: str, start: int = 0) -> Iterator[str]:
    """With their ends, and without a second copy of the text."""
    return (found[0] for found in _LINE.finditer(text, start))


def read_file(path: Path) -> File:
    piped = path == STANDARD_INPUT
    name = "standard input" if piped else name_of(path)
    limit = LARGEST_FILE_MB * 1_000_000
    try:
        with nullcontext(sys.stdin.buffer) if piped else path.open("rb") as stream:
            too_large = not piped and path.stat().st_size > limit
            data = b"" if too_large else stream.read(limit + 1)
    except OSError as error:
        raise InputError(f"{name}: {error.strerror}") from error
    if too_large or len(data) > limit:
        raise InputError(f"{name}: the limit for a file is {LARGEST_FILE_MB} MB; split it")
    if data.startswith(_WORKBOOK_SIGNATURES):
        return File(name, workbook=data)
    if (text := decode(data)) is None:
        cause = "it may be cut off in a character, or mix two encodings"
        raise InputError(f"{name}: not text in UTF-8, GBK or UTF-16; {cause}")
    if not text or text.isspace():
        raise InputError(f"{name}: the file is empty")
    return File(name, text)


def name_of(path: Path) -> str:
    """An archive from Windows may leave names that are not UTF-8, and so can't be stored."""
    return os.fsencode(path).decode("utf-8", "backslashreplace")
