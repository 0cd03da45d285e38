"""What every HTTP answer has: JSON errors, headers that keep it private, and a page's files."""

from pathlib import Path

import msgspec
from sanic import HTTPResponse

from menpai_components.faults import ErrorAnswer, NotFoundError

_HEADERS = {
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    # A page's own URL holds its token.
    "Referrer-Policy": "strict-origin",
}
_BY_STATUS = {
    401: {"WWW-Authenticate": "Bearer"},
    429: {"Retry-After": "1"},
    503: {"Retry-After": "1"},
}
_KINDS = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".svg": "image/svg+xml",
    ".png": "image/png",
}
_POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'self'"


def json_response(value: object, status: int = 200) -> HTTPResponse:
    headers = _HEADERS | _BY_STATUS.get(status, {})
    return HTTPResponse(msgspec.json.encode(value), status, headers, _KINDS[".json"])


def error_response(fault: ErrorAnswer) -> HTTPResponse:
    return json_response(fault.body, fault.status)


class Folder:
    """A page's files. They are small, and only those found here at the start are served."""

    def __init__(self, path: Path, framed_by: tuple[str, ...] = ()) -> None:
        self._files = {file.name: file for file in path.iterdir() if file.suffix in _KINDS}
        self._headers = _HEADERS | {"Content-Security-Policy": " ".join([_POLICY, *framed_by])}

    def response(self, name: str, status: int = 200) -> HTTPResponse:
        if not (file := self._files.get(name)):
            raise NotFoundError("there is no such file")
        headers = self._headers | _BY_STATUS.get(status, {})
        return HTTPResponse(file.read_bytes(), status, headers, _KINDS[file.suffix])
