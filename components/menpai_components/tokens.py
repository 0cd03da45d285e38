"""Signed tokens: JSON Web Tokens that name a role and a call, and that expire."""

import time
from typing import Any, Literal

import jwt
import msgspec

from menpai import InputError
from menpai.limits import check_id

Role = Literal["caller", "agent", "service"]

_ALGORITHM = "HS256"
# So that another program's token, signed with the same secret, opens nothing here.
_AUDIENCE = "menpai"
# How far the clock of the backend that signs a token may be ahead of ours.
CLOCK_SECONDS = 60
# menpai reads neither claim, and many libraries write a number in them.
_CHECKS: Any = {"require": ["exp"], "verify_sub": False, "verify_jti": False}
_CAUSES: dict[type[Exception], str] = {
    jwt.ExpiredSignatureError: "the token has expired",
    jwt.ImmatureSignatureError: (
        f"the token's `iat` or `nbf` is over {CLOCK_SECONDS} seconds ahead; check both "
        "machines' clocks, and that times are in seconds"
    ),
    jwt.InvalidSignatureError: "the token was not signed with this server's MENPAI_SECRET",
    jwt.InvalidAlgorithmError: f"the token must be signed with {_ALGORITHM}",
    jwt.InvalidAudienceError: f"the token's `aud` must be {_AUDIENCE!r}",
}


class TokenError(ValueError):
    """A token that opens nothing. The message names the cause."""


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
            token, secret, [_ALGORITHM], _CHECKS, audience=_AUDIENCE, leeway=CLOCK_SECONDS
        )
        grant = msgspec.convert(claims, Grant)
    except (jwt.InvalidTokenError, msgspec.ValidationError, ValueError) as error:
        raise TokenError(_CAUSES.get(type(error), f"the token is not valid: {error}")) from None
    # The allowance for clocks gives no token a longer life.
    if grant.expires is not None and grant.expires <= time.time():
        raise TokenError(_CAUSES[jwt.ExpiredSignatureError])
    if (grant.role == "service") != (grant.call is None):
        raise TokenError("the token must name a call, unless it is a service token")
    return grant


def call_named_by(token: str) -> str | None:
    """For a client, which has no secret to check the token with."""
    try:
        return jwt.decode(token, options={"verify_signature": False}).get("call")
    except (jwt.InvalidTokenError, ValueError):
        raise InputError("that is not a token; `menpai token` makes one") from None
