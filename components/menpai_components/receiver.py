"""The webhook's receiver: where it is, and one signed POST to it, as Standard Webhooks says."""

import asyncio
import base64
from dataclasses import dataclass, field
from datetime import datetime, timezone
from typing import NamedTuple
from urllib.parse import urlsplit

import aiohttp
from standardwebhooks import Webhook

from menpai import InputError
from menpai_components.settings import is_loopback, read_list
from menpai_db.events import WEBHOOK_SETTING, webhook_url
from menpai_db.outbox import Message

TIMEOUT_SECONDS = 15

_SECRET_SETTING = "MENPAI_WEBHOOK_SECRET"
_SECRET_PREFIX = "whsec_"
_SHORTEST_KEY = 24
_MAKE_ONE = f"`echo {_SECRET_PREFIX}$(openssl rand -base64 32)` makes one"


class Outcome(NamedTuple):
    """`failure` is empty if it was delivered. It is safe to log."""

    kind: str
    failure: str = ""
    # What the receiver asked for, in Retry-After.
    wait_seconds: float = 0


@dataclass(frozen=True)
class Receiver:
    # It may hold a password or a token.
    url: str = field(repr=False)
    keys: tuple[bytes, ...] = field(repr=False)

    def session(self) -> aiohttp.ClientSession:
        parts = urlsplit(self.url)
        return aiohttp.ClientSession(
            timeout=aiohttp.ClientTimeout(total=TIMEOUT_SECONDS),
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
            # A proxy could read plain HTTP, and its loopback is not ours.
            trust_env=parts.scheme == "https" and not is_loopback(parts.hostname or ""),
        )

    async def post(self, session: aiohttp.ClientSession, message: Message) -> Outcome:
        """The answer's body is never read, so it may be of any size."""
        body, headers = message.body.encode(), self._headers(message)
        try:
            sending = session.post(self.url, data=body, headers=headers, allow_redirects=False)
            async with sending as answer:
                status, wait = answer.status, answer.headers.get("Retry-After", "")
        except asyncio.TimeoutError:
            return Outcome("timeout", f"no answer in {TIMEOUT_SECONDS} seconds")
        except (aiohttp.ClientError, OSError) as error:
            # Its message would quote the URL.
            return Outcome("unreachable", type(error).__name__)
        if 200 <= status < 300:
            return Outcome("delivered")
        return Outcome("refused", f"status {status}", float(wait) if wait.isdecimal() else 0)

    def _headers(self, message: Message) -> dict[str, str]:
        now = datetime.now(timezone.utc)
        signatures = (Webhook(key).sign(message.id, now, message.body) for key in self.keys)
        return {
            "Content-Type": "application/json",
            "User-Agent": "menpai",
            "webhook-id": message.id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": " ".join(signatures),
        }


def read_receiver() -> Receiver | None:
    if not (url := webhook_url()):
        return None
    if not _is_one_url(url):
        raise InputError(f"{WEBHOOK_SETTING} must be one URL, such as https://crm.example.com/hook")
    if not (secrets := read_list(_SECRET_SETTING)):
        raise InputError(f"{WEBHOOK_SETTING} needs {_SECRET_SETTING}, to sign with; {_MAKE_ONE}")
    return Receiver(url, tuple(map(_key, secrets)))


def _is_one_url(typed: str) -> bool:
    try:
        parts = urlsplit(typed)
        has_place = bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return has_place and parts.scheme in ("http", "https") and len(typed.split()) == 1


def _key(secret: str) -> bytes:
    digits = secret.removeprefix(_SECRET_PREFIX).rstrip("=")
    try:
        key = base64.b64decode(digits + "=" * (-len(digits) % 4), validate=True)
    except ValueError:
        key = b""
    if len(key) < _SHORTEST_KEY or not secret.startswith(_SECRET_PREFIX):
        raise InputError(
            f"{_SECRET_SETTING} must be {_SECRET_PREFIX} and at least {_SHORTEST_KEY} bytes in "
            f"base64; {_MAKE_ONE}"
        )
    return key
