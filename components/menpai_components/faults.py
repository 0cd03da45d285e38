"""What can go wrong with a request, and what its sender is told."""

from typing import NamedTuple

from menpai import InputError
from menpai_db.database import StorageError
from menpai_db.service import ConflictError


class RequestError(Exception):
    """A request that the server turns down. The message goes to the sender."""


class BadFrameError(RequestError):
    pass


class BadRequestError(RequestError):
    pass


class NoTokenError(RequestError):
    pass


class ForbiddenError(RequestError):
    pass


class NotFoundError(RequestError):
    pass


class RateError(RequestError):
    pass


class BusyError(RequestError):
    pass


class ErrorAnswer(NamedTuple):
    code: str
    status: int
    message: str


_KINDS: dict[type[Exception], tuple[str, int]] = {
    BadFrameError: ("bad_frame", 400),
    BadRequestError: ("bad_request", 400),
    NoTokenError: ("forbidden", 401),
    ForbiddenError: ("forbidden", 403),
    NotFoundError: ("not_found", 404),
    ConflictError: ("conflict", 409),
    InputError: ("refused", 422),
    RateError: ("rate_limited", 429),
    BusyError: ("unavailable", 503),
}


def describe(error: BaseException) -> ErrorAnswer:
    for kind, (code, status) in _KINDS.items():
        if isinstance(error, kind):
            return ErrorAnswer(code, status, str(error))
    # The messages of these two are the operator's business.
    if isinstance(error, StorageError):
        return ErrorAnswer("unavailable", 503, "the database is unavailable; send this again")
    return ErrorAnswer("internal", 500, "see the server's log")
