"""Reading an HTTP request's body or query into a shape."""

from typing import TypeVar

import msgspec
from sanic import Request

from menpai import InputError
from menpai_components.faults import BadRequestError
from menpai_components.frames import UNREADABLE
from menpai_components.settings import LONGEST_FRAME

Shape = TypeVar("Shape")


def read_body(request: Request, shape: type[Shape]) -> Shape:
    if (size := len(request.body)) > LONGEST_FRAME:
        raise InputError(f"the body has {size} bytes, and the limit is {LONGEST_FRAME}")
    try:
        return msgspec.json.decode(request.body, type=shape)
    except UNREADABLE as error:
        raise BadRequestError(f"the body must be JSON in UTF-8: {error}") from None


def read_query(
    request: Request, shape: type[Shape], lists: tuple[str, ...] = (), blanks: tuple[str, ...] = ()
) -> Shape:
    """A parameter with no value is as if left out, unless it is one of `blanks`."""
    given = {key: values if key in lists else values[-1] for key, values in request.args.items()}
    given.pop("token", None)
    empty = {key: "" for key in request.get_args(keep_blank_values=True) if key in blanks}
    try:
        return msgspec.convert(empty | given, shape, strict=False)
    except msgspec.ValidationError as error:
        raise BadRequestError(f"in the query: {error}") from None
