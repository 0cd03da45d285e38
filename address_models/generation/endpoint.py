"""A client for any OpenAI-compatible chat-completions server."""

import re
import time
from contextlib import suppress
from typing import Annotated

import msgspec
import requests
from requests.adapters import HTTPAdapter
from urllib3.exceptions import InvalidHeader, LocationParseError, ProtocolError, ReadTimeoutError
from urllib3.util import Retry, Url, parse_url

LONGEST_WAIT_SECONDS = 60

_ROUTE = "/chat/completions"
_CUT_OFF = ("length", "content_filter")
_RETRIES = 5
_BUSY = (408, 429, 500, 502, 503, 504, 529)
# Some servers say this with status 400, which otherwise concerns one request only.
_NO_MODEL = re.compile("model.{0,80}not.?(found|exist)|(unknown|invalid).model|模型不存在", re.I)
# Status 429 also stands for an empty account, which no wait mends.
_NO_CREDIT = re.compile("insufficient.(quota|balance)|arrearage|余额不足|欠费", re.I)


class EndpointError(ValueError):
    """The endpoint can't be used. The message names the cause, and never holds the key."""


class RequestError(EndpointError):
    """One request failed; the next may not."""


class ReplyError(RequestError):
    """One reply was not of the shape asked for."""


class _Message(msgspec.Struct):
    content: str | None = None


class _Choice(msgspec.Struct):
    message: _Message
    finish_reason: str | None = None


class _Completion(msgspec.Struct):
    choices: Annotated[list[_Choice], msgspec.Meta(min_length=1)]


class Endpoint:
    def __init__(self, url: str, model: str, key: str | None = None, timeout: float = 60) -> None:
        self.model, self._key, self._timeout = model, (key or "").strip(), timeout
        if not re.fullmatch("[!-~]*", self._key):
            raise EndpointError("the key holds a space or a character outside ASCII")
        if not 0 < timeout < float("inf"):
            raise EndpointError("the time-out must be a number of seconds above 0")
        base = _parse(url)
        path = (base.path or "").rstrip("/").removesuffix(_ROUTE) + _ROUTE
        self._url = base._replace(path=path).url
        # Messages leave out the URL's password and query, where some put a key.
        self._place = f"{base.netloc}{path}"
        # A request that timed out may still be charged for, so it is sent again only once.
        retry = Retry(
            connect=2,
            read=1,
            other=0,
            allowed_methods=["POST"],
            backoff_factor=1,
            respect_retry_after_header=False,
        )
        self._session = requests.Session()
        self._session.mount(f"{base.scheme}://", HTTPAdapter(max_retries=retry))

    def complete(self, prompt: str, seed: int) -> str:
        """The model's reply to one message."""
        messages = [{"role": "user", "content": prompt}]
        response = self._post_patiently({"model": self.model, "messages": messages, "seed": seed})
        if response.status_code != 200:
            raise self._refusal(response)
        try:
            choice = msgspec.json.decode(response.content, type=_Completion).choices[0]
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            raise ReplyError(f"{self._place} did not answer with a chat completion") from None
        if choice.finish_reason in _CUT_OFF:
            raise ReplyError(f"{self._place} cut its reply off ({choice.finish_reason})")
        if not (reply := choice.message.content or "").strip():
            raise ReplyError(f"{self._place} gave an empty reply")
        return reply

    def _post_patiently(self, body: dict[str, object]) -> requests.Response:
        """urllib3 would go by the status alone, and only the body tells busy from out of credit."""
        for tries in range(_RETRIES):
            response = self._post(body)
            if response.status_code not in _BUSY or _is_out_of_credit(response):
                return response
            time.sleep(_retry_after(response) or 2**tries)
        return self._post(body)

    def _post(self, body: dict[str, object]) -> requests.Response:
        try:
            return self._session.post(
                self._url,
                data=msgspec.json.encode(body),
                headers={"Content-Type": "application/json"},
                auth=self._sign if self._key else None,
                timeout=self._timeout,
                allow_redirects=False,
            )
        except requests.RequestException as error:
            wrapped = error.args[0] if error.args else error
            cause = getattr(wrapped, "reason", wrapped)
        if isinstance(cause, ReadTimeoutError):
            raise RequestError(f"{self._place} did not answer within {self._timeout:g} s")
        if isinstance(cause, ProtocolError):
            raise RequestError(f"{self._place} broke off its answer")
        reason = self._quoted(str(getattr(cause, "__cause__", None) or cause))
        raise EndpointError(f"can't reach {self._place}: {reason}")

    def _sign(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        # As a plain header, the key would lose to an entry in the user's .netrc.
        request.headers["Authorization"] = f"Bearer {self._key}"
        return request

    def _refusal(self, response: requests.Response) -> EndpointError:
        status = response.status_code
        if status in (401, 403):
            # The body is left out: servers quote part of the key in it.
            cause = "refused the key" if self._key else "needs a key"
            return EndpointError(f"{self._place} {cause} (HTTP {status})")
        said = self._quoted(response.content.decode("utf-8", "replace"))
        answer = f"{self._place} answered HTTP {status}: {said}"
        if _is_out_of_credit(response):
            return EndpointError(f"the account is out of credit: {answer}")
        if status < 400 or status in (404, 405) or _NO_MODEL.search(said):
            return EndpointError(f"check the URL and the model's name, {self.model!r}: {answer}")
        return RequestError(answer)

    def _quoted(self, text: str) -> str:
        return " ".join((text.replace(self._key, "<key>") if self._key else text).split())[:200]


def _is_out_of_credit(response: requests.Response) -> bool:
    said = response.content.decode("utf-8", "replace")
    return response.status_code == 402 or bool(_NO_CREDIT.search(said))


def _retry_after(response: requests.Response) -> float:
    with suppress(InvalidHeader):
        asked = Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
        return min(asked, LONGEST_WAIT_SECONDS)
    return 0


def _parse(url: str) -> Url:
    try:
        parsed = parse_url(url.strip())
    except LocationParseError:
        parsed = Url()
    if parsed.scheme not in ("http", "https") or not parsed.host:
        raise EndpointError("the endpoint must be an http:// or https:// URL, often ending in /v1")
    return parsed
