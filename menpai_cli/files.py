"""Reading users' files: JSON Lines, in UTF-8, GBK or UTF-16."""

import re
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec
from charset_normalizer import from_bytes

from menpai import InputError

Row = TypeVar("Row")

LARGEST_FILE_MB = 200


class Line(NamedTuple):
    place: str
    text: str

    def read_as(self, shape: type[Row]) -> Row:
        try:
            return msgspec.json.decode(self.text, type=shape)
        except msgspec.ValidationError as error:
            raise InputError(str(error)) from error
        except UnicodeEncodeError as error:
            raise InputError("the line is cut off in a character, or is not UTF-8") from error
        except (msgspec.DecodeError, RecursionError) as error:
            raise InputError(f"{error}; each line must be one whole JSON object") from error


def read_lines(path: Path) -> list[Line]:
    """The lines that are not blank."""
    # str.splitlines would also cut at U+2028, which JSON allows inside a string.
    numbered = enumerate(map(str.strip, re.split("\r\n|\r|\n", _read_text(path))), 1)
    lines = [Line(f"{path}, line {number}", text) for number, text in numbered if text]
    if not lines:
        raise InputError(f"{path}: the file is empty")
    return lines


def _read_text(path: Path) -> str:
    limit = LARGEST_FILE_MB * 1_000_000
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    if len(data) > limit:
        raise InputError(f"{path}: the limit for a file is {LARGEST_FILE_MB} MB; split it")
    text = from_bytes(data, cp_isolation=["utf_8", "gb18030", "utf_16"], threshold=1.0).best()
    if text is None and b"\0" in data:
        raise InputError(f"{path}: not text in UTF-8, GBK or UTF-16")
    # A broken byte stays in its line, which is then refused alone.
    return data.decode("utf-8-sig", "surrogateescape") if text is None else str(text)
