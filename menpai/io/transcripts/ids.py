"""When two ids in a file are one, typed in two ways."""

import re
import unicodedata
from collections.abc import Iterable

# What can't be seen, Excel's ways to keep a number as text, and the fraction that pandas adds.
_UNSEEN = r"[\s\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff]"
_NO_PART = re.compile(rf"""{_UNSEEN}|^['‘’`]|^=?"|"$|(?<=\d)\.0$""")
_DASH = re.compile("[‐-―−]+")


def plain_id(typed: str) -> str:
    """Without the ways of typing it that never tell two calls apart."""
    return _DASH.sub("-", _NO_PART.sub("", unicodedata.normalize("NFKC", typed)))


def plainest(spellings: Iterable[str]) -> str:
    """The one to store the call under: the first that is plain, or else the first."""
    return min(filter(None, spellings), key=lambda typed: typed != plain_id(typed), default="")


def may_be_one(first: str, second: str) -> bool:
    """Case and leading zeros do tell some systems' ids apart, and people and Excel lose them."""
    one, other = (plain_id(typed) for typed in (first, second))
    return one != other and one.casefold().lstrip("0") == other.casefold().lstrip("0") != ""
