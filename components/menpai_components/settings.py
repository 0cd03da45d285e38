"""A server's settings, from the environment, and its fixed limits."""

import os
import re
from dataclasses import dataclass, field
from datetime import timedelta
from ipaddress import ip_address

from menpai import InputError

# In characters for a frame, and in bytes for a request's body.
LONGEST_FRAME = 65_536
# For each of a call's two routes, so that a caller can't crowd out the agent.
MOST_SOCKETS_A_CALL = 20
# A call may use this many seconds of its rate at once.
BURST_SECONDS = 10
SHORTEST_SECRET = 32
# Ten years, which is as good as never.
_LONGEST_SILENCE_SECONDS = 10 * 365 * 86_400

_ORIGIN = re.compile(r"https?://([a-z0-9._-]+|\[[0-9a-f:]+\])(:\d{1,5})?", re.ASCII)
_DEFAULT_PORT = re.compile(r"^(http://.+):80$|^(https://.+):443$")


@dataclass(frozen=True)
class Settings:
    secret: str | None = field(repr=False)
    origins: tuple[str, ...]
    redis_url: str | None = field(repr=False)
    most_sockets: int
    frames_a_second: int


def read_settings() -> Settings:
    redis_url = os.environ.get("MENPAI_REDIS") or None
    if redis_url and not redis_url.startswith(("redis://", "rediss://", "unix://")):
        raise InputError("MENPAI_REDIS must be a URL, such as redis://127.0.0.1:6379/0")
    return Settings(
        secret=read_secret(),
        origins=tuple(map(_origin, read_list("MENPAI_ORIGINS"))),
        redis_url=redis_url,
        most_sockets=_count("MENPAI_MAX_SOCKETS", 5000),
        frames_a_second=_count("MENPAI_MAX_RATE", 100),
    )


def read_secret() -> str | None:
    secret = os.environ.get("MENPAI_SECRET") or None
    # Any caller holds a token, against which a short secret could be guessed at leisure.
    if secret and len(secret) < SHORTEST_SECRET:
        raise InputError(
            f"MENPAI_SECRET needs at least {SHORTEST_SECRET} characters; "
            "`openssl rand -hex 32` makes one"
        )
    return secret


def read_silence() -> timedelta:
    return timedelta(seconds=min(_count("MENPAI_SILENCE_SECONDS", 600), _LONGEST_SILENCE_SECONDS))


def read_list(name: str) -> list[str]:
    return os.environ.get(name, "").replace("，", " ").replace(",", " ").split()


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ip_address(host.removeprefix("::ffff:")).is_loopback
    except ValueError:
        return False


def _origin(typed: str) -> str:
    """As a browser writes it."""
    origin = typed.lower().removesuffix("/")
    if not _ORIGIN.fullmatch(origin):
        raise InputError(f"MENPAI_ORIGINS: {typed!r} is not an origin like https://crm.example.com")
    return _DEFAULT_PORT.sub(r"\1\2", origin)


def _count(name: str, default: int) -> int:
    typed = os.environ.get(name, "").strip() or str(default)
    if not typed.isdecimal() or not int(typed):
        raise InputError(f"{name} must be a whole number above 0, not {typed!r}")
    return int(typed)
