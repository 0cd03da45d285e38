"""Who may use a route: with a secret, a token's holder; with none, this machine's own user."""

from urllib.parse import urlsplit

from sanic import Request

from menpai_components import tokens
from menpai_components.faults import ForbiddenError, NoTokenError
from menpai_components.settings import Settings, is_loopback
from menpai_components.tokens import Grant, Role

_RANKS: dict[Role, int] = {"caller": 0, "agent": 1, "reviewer": 2, "service": 3}
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")
_LOCAL_USER = Grant("service")


def admit(settings: Settings, request: Request, role: Role, call_id: str | None = None) -> Grant:
    """`role` is the least that will do."""
    if not settings.secret:
        check_local(settings, request)
        return _LOCAL_USER
    scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
    token = request.args.get("token") or (bearer.strip() if scheme.lower() == "bearer" else None)
    if not token:
        raise NoTokenError("this needs a token, in ?token= or Authorization: Bearer", "missing")
    try:
        grant = tokens.verify(settings.secret, token)
    except tokens.ExpiredTokenError as error:
        raise NoTokenError(str(error), "expired") from None
    except tokens.TokenError as error:
        raise NoTokenError(str(error), "invalid") from None
    check_role(grant, role)
    if call_id is not None and grant.call not in (None, call_id):
        raise ForbiddenError("the token is for another call", "other_call")
    return grant


def check_role(grant: Grant, role: Role) -> None:
    if _RANKS[grant.role] < _RANKS[role]:
        raise ForbiddenError(f"this needs the role {role}, and the token has {grant.role}", "role")


def check_local(settings: Settings, request: Request) -> None:
    """A browser lets any site open a socket to loopback, or point its own name there."""
    if not is_loopback(request.ip) or any(name in request.headers for name in _PROXY_HEADERS):
        raise ForbiddenError("only this machine is served until MENPAI_SECRET is set")
    host = request.headers.get("host", "").lower()
    try:
        name = urlsplit(f"//{host}").hostname or ""
    except ValueError:
        name = ""
    if not is_loopback(name):
        raise ForbiddenError("use localhost or 127.0.0.1 as the host, or set MENPAI_SECRET")
    allowed = (None, f"http://{host}", f"https://{host}", *settings.origins)
    if request.headers.get("origin") not in allowed:
        raise ForbiddenError("pages of other sites are refused, unless MENPAI_ORIGINS lists them")
