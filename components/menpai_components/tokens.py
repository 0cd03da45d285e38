"""Signed tokens: JSON Web Tokens that name a role and a call, and that expire."""

import time
from typing import Literal

import jwt
import msgspec

from menpai import InputError
from menpai.limits import check_id

Role = Literal["caller", "agent", "service"]

_ALGORITHM = "HS256"
# So that another program's token, signed with the same secret, opens nothing here.
_AUDIENCE = "menpai"


class TokenError(ValueError):
    """A token that was not signed with this secret, or has expired."""


class Grant(msgspec.Struct, frozen=True):
    """What a token allows. A service token names no call, and covers them all."""

    role: Role
    call: str | None = None
    expires: float | None = msgspec.field(default=None, name="exp")


def issue(secret: str, role: Role, call_id: str | None, seconds: int) -> str:
    claims = {"aud": _AUDIENCE, "role": role, "exp": int(time.time()) + seconds}
    if role == "service":
        if call_id is not None:
            raise InputError("a service token covers every call, so it names none")
    elif call_id is None:
        raise InputError(f"a token for the {role} must name a call")
    else:
        check_id(call_id, "the call's id")
        claims["call"] = call_id
    return jwt.encode(claims, secret, _ALGORITHM)


def verify(secret: str, token: str) -> Grant:
    try:
        claims = jwt.decode(
            token, secret, [_ALGORITHM], audience=_AUDIENCE, options={"require": ["exp"]}
        )
        grant = msgspec.convert(claims, Grant)
    except jwt.ExpiredSignatureError:
        raise TokenError("the token has expired") from None
    except (jwt.InvalidTokenError, ValueError):
        raise TokenError("the token is not valid") from None
    if (grant.role == "service") != (grant.call is None):
        raise TokenError("the token must name a call, unless it is a service token")
    return grant


def call_named_by(token: str) -> str | None:
    """For a client, which has no secret to check the token with."""
    try:
        return jwt.decode(token, options={"verify_signature": False}).get("call")
    except (jwt.InvalidTokenError, ValueError):
        raise InputError("that is not a token; `menpai token` makes one") from None
