"""Signed tokens: JSON Web Tokens that name a role, a call and a holder, and that expire."""

import time
from typing import Any, Literal

import jwt
import msgspec

from menpai import InputError
from menpai.limits import check_id

Role = Literal["caller", "agent", "reviewer", "service"]

_FOR_EVERY_CALL = ("reviewer", "service")
_ALGORITHM = "HS256"
# So that another program's token, signed with the same secret, opens nothing here.
_AUDIENCE = "menpai"
# How far the clock of the backend that signs a token may be ahead of ours.
CLOCK_SECONDS = 60
# menpai reads neither claim, and many libraries write a number in them.
_CHECKS: Any = {"require": ["exp"], "verify_sub": False, "verify_jti": False}
_CAUSES: dict[type[Exception], str] = {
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


class ExpiredTokenError(TokenError):
    def __init__(self) -> None:
        super().__init__("the token has expired")


class Grant(msgspec.Struct, frozen=True):
    """What a token allows. A reviewer's or a service's names no call, and covers them all."""

    role: Role
    call: str | None = None
    expires: float | None = msgspec.field(default=None, name="exp")
    # Who holds it, which is stored with what they do to a call.
    name: str | None = None


def issue(
    secret: str, role: Role, call_id: str | None, seconds: int, name: str | None = None
) -> str:
    claims = {"aud": _AUDIENCE, "role": role, "exp": int(time.time()) + seconds}
    if name is not None:
        check_id(name, "the holder's name")
        claims["name"] = name
    if role in _FOR_EVERY_CALL:
        if call_id is not None:
            raise InputError(f"a {role} token covers every call, so it names none")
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
        grant = msgspec.convert(claims | {"name": _holder(claims.get("name"))}, Grant)
    except jwt.ExpiredSignatureError:
        raise ExpiredTokenError from None
    except (jwt.InvalidTokenError, msgspec.ValidationError, ValueError) as error:
        raise TokenError(_CAUSES.get(type(error), f"the token is not valid: {error}")) from None
    # The allowance for clocks gives no token a longer life.
    if grant.expires is not None and grant.expires <= time.time():
        raise ExpiredTokenError
    if (grant.role in _FOR_EVERY_CALL) != (grant.call is None):
        raise TokenError("the token must name a call, unless it is a reviewer or service token")
    return grant


def _holder(claim: object) -> str | None:
    """A backend may write a staff number there, or nothing, or something that is no name."""
    name = str(claim).strip() if isinstance(claim, str | int) else ""
    if not name:
        return None
    check_id(name, "`name`")
    return name


def call_named_by(token: str) -> str | None:
    """For a client, which has no secret to check the token with."""
    try:
        return jwt.decode(token, options={"verify_signature": False}).get("call")
    except (jwt.InvalidTokenError, ValueError):
        raise InputError("that is not a token; `menpai token` makes one") from None
