"""Users' files as bytes, text and lines, and putting a new one in place."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from address_models.decoding import decode
from address_models.replacing import OWNER_ONLY, replacing
from menpai.limits import InputError

LARGEST_FILE_MB = 200
BLOCK_BYTES = 2**19
STANDARD_INPUT = Path("-")
RECORDING_SUFFIXES = (
    ".wav", ".mp3", ".pcm", ".m4a", ".aac", ".amr", ".flac", ".ogg", ".opus", ".wma", ".v3",
    ".vox", ".mp4",
)  # fmt: skip
NEEDS_TRANSCRIPT = "menpai does not recognise speech, and needs the transcript from a recogniser"

# A zip archive (.xlsx, .xlsb, .ods), and Microsoft's older container (.xls).
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_RECORDING = re.compile(rb"RIFF....WAVE|ID3[\2-\4]|fLaC|OggS|#!AMR|#!SILK|\0...ftyp", re.DOTALL)
# str.splitlines would also cut at U+2028, which JSON allows inside a string.
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


class Line(NamedTuple):
    place: str
    text: str


@dataclass(frozen=True)
class File:
    """It holds either `text`, or the bytes of a `workbook`.

    Of a streamed file, `text` is only the first lines, and `rest` reads the others in blocks.
    """

    name: str
    text: str = ""
    workbook: bytes = b""
    rest: Callable[[], Iterable[str]] = tuple

    @property
    def suffix(self) -> str:
        return Path(self.name).suffix.lower()

    def lines(self) -> Iterator[Line]:
        """The lines that are not blank."""
        return (Line(f"{self.name}, line {n}", text) for n, text in self.numbered_lines())

    def raw_lines(self) -> Iterator[str]:
        return (line for block in chain([self.text], self.rest()) for line in split_lines(block))

    def whole(self) -> "File":
        return File(self.name, "".join([self.text, *self.rest()]), self.workbook)

    def numbered_lines(self) -> Iterator[tuple[int, str]]:
        for number, line in enumerate(self.raw_lines(), 1):
            # Files that were joined end to end keep their byte order marks.
            if text := line.lstrip("\ufeff").strip():
                yield number, text


def split_lines(text: str) -> Iterator[str]:
    """With their ends, and without a second copy of the text."""
    return (found[0] for found in _LINE.finditer(text))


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
    if path.suffix.lower() in RECORDING_SUFFIXES or _RECORDING.match(data):
        raise InputError(f"{name}: a recording; {NEEDS_TRANSCRIPT}")
    if too_large or len(data) > limit:
        raise InputError(f"{name}: the limit for a file is {LARGEST_FILE_MB} MB; split it")
    if data.startswith(_WORKBOOK_SIGNATURES):
        return File(name, workbook=data)
    if not (text := _decoded(data, name)) or text.isspace():
        raise InputError(f"{name}: the file is empty")
    return File(name, text)


def stream_file(path: Path) -> File:
    """As `read_file`, but a large file of lines in UTF-8 or GBK is never held whole."""
    with suppress(OSError, InputError):
        is_ordinary = path != STANDARD_INPUT and path.is_file()
        if is_ordinary and BLOCK_BYTES < path.stat().st_size <= LARGEST_FILE_MB * 1_000_000:
            with path.open("rb") as stream:
                head = stream.read(BLOCK_BYTES) + stream.readline(BLOCK_BYTES)
            # In UTF-16 and in other formats, a line feed's byte need not end a line.
            if head.endswith(b"\n") and b"\0" not in head and not head.isspace():
                name = name_of(path)
                return File(name, _decoded(head, name), rest=partial(_blocks, path, len(head)))
    return read_file(path)


def _blocks(path: Path, start: int) -> Iterator[str]:
    try:
        with path.open("rb") as stream:
            stream.seek(start)
            while block := stream.read(BLOCK_BYTES) + stream.readline():
                yield _decoded(block, name_of(path))
    except OSError as error:
        raise InputError(f"{name_of(path)}: {error.strerror}") from error


def _decoded(data: bytes, name: str) -> str:
    if (text := decode(data)) is None:
        cause = "it may be in Big5, be cut off in a character, or mix two encodings"
        raise InputError(f"{name}: not text in UTF-8, GBK or UTF-16; {cause}")
    return text


def read_lines(path: Path) -> list[Line]:
    """The lines that are not blank."""
    file = read_file(path)
    if file.workbook:
        raise InputError(f"{file.name}: not text in UTF-8, GBK or UTF-16")
    return list(file.lines())


@contextmanager
def writing(path: Path) -> Iterator[Path]:
    """A draft of a file that will hold people's addresses."""
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{name_of(path)}: not an ordinary file")
        with replacing(path, OWNER_ONLY) as draft:
            yield draft
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"{name_of(path)}: can't be written: {error.strerror}") from error


def name_of(path: Path) -> str:
    """An archive from Windows may leave names that are not UTF-8, and so can't be stored."""
    return os.fsencode(path).decode("utf-8", "backslashreplace")
