"""A client for any OpenAI-compatible chat-completions server."""

import re
from typing import Annotated

import msgspec
import requests
from requests.adapters import HTTPAdapter
from urllib3.exceptions import InvalidHeader, LocationParseError, ProtocolError, ReadTimeoutError
from urllib3.util import Retry, Url, parse_url

LONGEST_WAIT_SECONDS = 60

_ROUTE = "/chat/completions"
_BUSY = (408, 429, 500, 502, 503, 504, 529)
# Some servers say this with status 400, which otherwise concerns one request only.
_NO_MODEL = re.compile("model.{0,80}not.?(found|exist)|(unknown|invalid).model|模型不存在", re.I)


class EndpointError(ValueError):
    """The endpoint can't be used. The message names the cause, and never holds the key."""


class RequestError(EndpointError):
    """One request failed; the next may not."""


class ReplyError(RequestError):
    """One reply was not of the shape asked for."""


class _Message(msgspec.Struct):
    content: str


class _Choice(msgspec.Struct):
    message: _Message


class _Completion(msgspec.Struct):
    choices: Annotated[list[_Choice], msgspec.Meta(min_length=1)]


class _BoundedRetry(Retry):
    def parse_retry_after(self, retry_after: str) -> float:
        try:
            return min(super().parse_retry_after(retry_after), LONGEST_WAIT_SECONDS)
        except InvalidHeader:
            return 0  # the usual back-off then applies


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
        retry = _BoundedRetry(
            total=5,
            connect=2,
            read=1,  # a request that timed out may still be charged for
            other=0,
            allowed_methods=["POST"],
            status_forcelist=_BUSY,
            backoff_factor=1,
            raise_on_status=False,
        )
        self._session = requests.Session()
        self._session.mount(f"{base.scheme}://", HTTPAdapter(max_retries=retry))

    def complete(self, prompt: str, seed: int) -> str:
        """The model's reply to one message."""
        messages = [{"role": "user", "content": prompt}]
        response = self._post({"model": self.model, "messages": messages, "seed": seed})
        if response.status_code != 200:
            raise self._refusal(response)
        try:
            return (
                msgspec.json.decode(response.content, type=_Completion).choices[0].message.content
            )
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            raise ReplyError(f"{self._place} did not answer with a chat completion") from None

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
        if status < 400 or status in (404, 405) or _NO_MODEL.search(said):
            return EndpointError(f"check the URL and the model's name, {self.model!r}: {answer}")
        return RequestError(answer)

    def _quoted(self, text: str) -> str:
        return " ".join((text.replace(self._key, "<key>") if self._key else text).split())[:200]


def _parse(url: str) -> Url:
    try:
        parsed = parse_url(url.strip())
    except LocationParseError:
        parsed = Url()
    if parsed.scheme not in ("http", "https") or not parsed.host:
        raise EndpointError("the endpoint must be an http:// or https:// URL, often ending in /v1")
    return parsed
