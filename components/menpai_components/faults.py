"""What can go wrong with a request, and what its sender is told."""

from typing import Literal, NamedTuple

from menpai import InputError
from menpai_db.database import StorageError
from menpai_db.service import ConflictError

# Why a token opens nothing, as a word that a page can put into its own language.
TokenCause = Literal["missing", "expired", "invalid", "other_call", "role"]


class RequestError(Exception):
    """A request that the server turns down. The message goes to the sender."""


class BadFrameError(RequestError):
    pass


class BadRequestError(RequestError):
    pass


class AccessError(RequestError):
    def __init__(self, message: str, cause: TokenCause | None = None) -> None:
        super().__init__(message)
        self.cause = cause


class NoTokenError(AccessError):
    pass


class ForbiddenError(AccessError):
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
    cause: TokenCause | None = None

    @property
    def body(self) -> dict[str, str]:
        told = {"code": self.code, "message": self.message}
        return {**told, "cause": self.cause} if self.cause else told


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
            cause = error.cause if isinstance(error, AccessError) else None
            return ErrorAnswer(code, status, str(error), cause)
    # The messages of these two are the operator's business.
    if isinstance(error, StorageError):
        return ErrorAnswer("unavailable", 503, "the database is unavailable; send this again")
    return ErrorAnswer("internal", 500, "see the server's log")
