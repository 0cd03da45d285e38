"""The one call that turns a user's bytes into text."""

import re

from charset_normalizer import from_bytes

# Big5 is valid GB18030 too. Its commonest characters then come out as Greek, kana or private ones.
_NOT_CHINESE = re.compile("(?!の)[\u0370-\u04ff\u3040-\u312f\ue000-\uf8ff\ufe10-\ufe4f]")
_MOST_NOT_CHINESE = 0.05
_SAMPLE = 2000


def decode(data: bytes) -> str | None:
    """None unless it is UTF-8, GBK, or UTF-16 with a byte order mark."""
    # With its defaults, the library misreads many short files in GBK.
    text = from_bytes(data, cp_isolation=["utf_8", "gb18030", "utf_16"], threshold=1.0).best()
    if text is None or (text.encoding == "gb18030" and _is_garbled(str(text)[:_SAMPLE])):
        return None
    return str(text)


def _is_garbled(text: str) -> bool:
    wide = sum(not character.isascii() for character in text)
    return len(_NOT_CHINESE.findall(text)) > _MOST_NOT_CHINESE * wide
