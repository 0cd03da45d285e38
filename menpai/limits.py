"""What the engine refuses, and how it says so."""

import re
from collections.abc import Mapping

LONGEST_ADDRESS = 200
LONGEST_TURN = 2000
LONGEST_ID = 128
MOST_ALTERNATIVES = 10
MOST_TURNS = 2000
# In characters, of all a call's names and values together.
LONGEST_META = 10_000

# Half a surrogate pair can't be written as UTF-8, and PostgreSQL can't store a NUL.
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class InputError(ValueError):
    """Input that menpai refuses. The message names the cause."""


class ConflictError(InputError):
    """An id that is already stored with other content, or a call that has changed meanwhile."""


def check_text(text: object, what: str, longest: int) -> None:
    if not isinstance(text, str):
        raise InputError(f"{what} must be text, not {type(text).__name__}")
    if len(text) > longest:
        raise InputError(f"{what} has {len(text)} characters, and the limit is {longest}")
    if found := _UNSTORABLE.search(text):
        raise InputError(f"{what} holds U+{ord(found[0]):04X}, which is not a character of text")


def check_id(value: str, what: str) -> None:
    check_text(value, what, LONGEST_ID)
    if not value.strip():
        raise InputError(f"{what} is empty")


def check_meta(meta: Mapping[str, str]) -> None:
    check_text("".join(name + value for name, value in meta.items()), "`meta`", LONGEST_META)


def check_alternatives(alternatives: object) -> None:
    if not isinstance(alternatives, list | tuple) or len(alternatives) > MOST_ALTERNATIVES:
        raise InputError(f"`alternatives` must be a list of {MOST_ALTERNATIVES} texts at most")
    for text in alternatives:
        check_text(text, "an alternative", LONGEST_TURN)
