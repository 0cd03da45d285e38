"""The one call that turns a user's bytes into text."""

from charset_normalizer import from_bytes


def decode(data: bytes) -> str | None:
    """None unless it is UTF-8, GBK, or UTF-16 with a byte order mark."""
    # With its defaults, the library misreads many short files in GBK.
    text = from_bytes(data, cp_isolation=["utf_8", "gb18030", "utf_16"], threshold=1.0).best()
    return None if text is None else str(text)
