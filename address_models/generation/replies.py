"""A language model's replies, kept in a JSON Lines file as they come."""

from contextlib import suppress
from pathlib import Path

import msgspec

from address_models.corpora import CorpusError

_START = b'{"request":'


class _Entry(msgspec.Struct):
    request: str
    reply: str


class Replies:
    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._known: dict[str, str] = {}
        if path is None:
            return
        # A file that can't be written should fail before anything is paid for.
        path.parent.mkdir(parents=True, exist_ok=True)
        path.open("ab").close()
        for number, line in enumerate(path.read_bytes().splitlines(), 1):
            if not _START.startswith(line[: len(_START)]):
                raise CorpusError(f"{path}, line {number}: not a cache of replies")
            # A run that was killed may have left half a line.
            with suppress(msgspec.DecodeError, UnicodeError):
                entry = msgspec.json.decode(line, type=_Entry)
                self._known[entry.request] = entry.reply

    def get(self, request: str) -> str | None:
        return self._known.get(request)

    def keep(self, request: str, reply: str) -> None:
        self._known[request] = reply
        if self._path:
            with self._path.open("ab") as file:
                file.write(b"\n" * bool(file.tell()) + msgspec.json.encode(_Entry(request, reply)))
