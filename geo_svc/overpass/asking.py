"""One query to an Overpass server, within its usage policy, and each way in which it can fail."""

import asyncio
import html
import math
import re
from collections.abc import Callable
from importlib.metadata import version

import httpx
import msgspec

from geo_svc.overpass.turns import Turns
from xunlu.limits import MIB
from xunlu.markup import TAG
from xunlu.retry_after import retry_after

QUERY_SECONDS = 180
"""How long the server may work. It admits a query the less readily, the more this asks for."""
PAUSE_SECONDS = 30.0
"""What the policy asks for after a refusal."""
MAX_PAUSE_SECONDS = 300.0
ATTEMPTS = 3
MAX_REPLY_BYTES = 200 * MIB
MAX_REPLY_SECONDS = 900.0
MAX_TOTAL_BYTES = 1000 * MIB
"""What the public servers allow one user in a day."""

_AGENT = f"Xunlu/{version('xunlu')} (traffic notice search; fetches a city's roads on request)"
_TIMEOUT = httpx.Timeout(QUERY_SECONDS + 60, connect=15)
_BUSY_STATUSES = (429, 502, 503, 504)
_BUSY = re.compile("too busy|rate_limited")  # The server is probably too busy to handle your …
_TOO_BIG = re.compile("timed out|out of memory")  # runtime error: Query timed out in "query" …
_PAGE_BYTES = 4096
_QUOTED_CHARACTERS = 160


class OverpassError(Exception):
    """The server gave no whole answer. The message continues a sentence that names it."""


class TooBigError(OverpassError):
    """A smaller box may be answered."""


class _PassingError(OverpassError):
    """The same query may be answered after a pause."""


class _Reply(msgspec.Struct):
    elements: list[msgspec.Raw]
    remark: str = ""


class Server:
    """An Overpass server, for the length of one fetch. `say` hears what is happening."""

    def __init__(self, url: str, turns: Turns, say: Callable[[str], None]) -> None:
        self._url = url
        self._turns = turns
        self._say = say
        self._received = 0

    async def ask(self, query: str, subject: str) -> list[msgspec.Raw]:
        """The elements of a whole answer."""
        for _ in range(ATTEMPTS):
            async with self._turns.take(self._say):
                await self._sit_out_pause()
                self._say(f"Asking Overpass for {subject}. This can take a few minutes.")
                try:
                    return _elements(await self._post(query))
                except _PassingError as error:
                    fault = error
                    self._say(f"Overpass {error}.")
                    self._turns.pause(self._url, PAUSE_SECONDS)
        raise OverpassError(f"{fault}, on the last of {ATTEMPTS} tries")

    async def _sit_out_pause(self) -> None:
        left = self._turns.pause_left(self._url)
        if left > MAX_PAUSE_SECONDS:
            raise OverpassError(f"asks for a pause of {math.ceil(left / 60)} minutes")
        if left:
            self._say(f"Pausing for {math.ceil(left)} s, as Overpass's usage policy asks.")
            await asyncio.sleep(left)

    async def _post(self, query: str) -> bytearray:
        try:
            async with (
                asyncio.timeout(MAX_REPLY_SECONDS),
                _client() as client,
                client.stream("POST", self._url, data={"data": query}) as response,
            ):
                if response.status_code == httpx.codes.OK:
                    return await self._body(response)
                asked = retry_after(response.headers.get("retry-after", ""))
                self._turns.pause(self._url, max(asked, PAUSE_SECONDS))
                raise await _refusal(response)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            raise OverpassError(
                f"cannot be reached ({_quoted(str(error) or 'no answer')})"
            ) from error
        except (TimeoutError, httpx.TimeoutException) as error:
            raise OverpassError("took too long to answer") from error
        except httpx.HTTPError as error:
            raise _PassingError("sent a reply that was cut short") from error

    async def _body(self, response: httpx.Response) -> bytearray:
        body = bytearray()
        async for chunk in response.aiter_bytes():
            body += chunk
            self._received += len(chunk)
            if self._received > MAX_TOTAL_BYTES:
                raise OverpassError(f"has sent {MAX_TOTAL_BYTES // MIB} MB, a whole day's share")
            if len(body) > MAX_REPLY_BYTES:
                raise TooBigError(f"sent over {MAX_REPLY_BYTES // MIB} MB for one box")
        return body


def _client() -> httpx.AsyncClient:
    """It goes through the proxy that HTTPS_PROXY, HTTP_PROXY or ALL_PROXY names."""
    try:
        return httpx.AsyncClient(headers={"User-Agent": _AGENT}, timeout=_TIMEOUT)
    except (ImportError, ValueError, httpx.InvalidURL) as error:
        raise OverpassError(
            "cannot be reached through the proxy in your variables: give an http:// proxy, "
            "or install socksio for a socks5:// one"
        ) from error


async def _refusal(response: httpx.Response) -> OverpassError:
    status = response.status_code
    if status in _BUSY_STATUSES:
        return _PassingError(f"is too busy (HTTP {status})")
    if status == httpx.codes.NOT_ACCEPTABLE:
        return OverpassError("turns this program or this network away (HTTP 406)")
    if response.has_redirect_location:
        return OverpassError(f"has moved to {_quoted(response.headers['location'])}")
    page = _page_text(await anext(response.aiter_bytes(_PAGE_BYTES), b""))
    return OverpassError(f"answered HTTP {status} ({_quoted(page or response.reason_phrase)})")


def _elements(body: bytearray) -> list[msgspec.Raw]:
    """Errors come with HTTP 200 too: as a page, or as a remark after part of the data."""
    try:
        reply = msgspec.json.decode(body, type=_Reply)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        start = bytes(body[:_PAGE_BYTES]).lstrip()
        if start[:1] in (b"{", b"") and not isinstance(error, msgspec.ValidationError):
            raise _PassingError("sent a reply that was cut short") from error
        raise _complaint(_page_text(start)) from error
    if reply.remark:
        raise _complaint(reply.remark)
    return reply.elements


def _complaint(text: str) -> OverpassError:
    if _BUSY.search(text):
        return _PassingError("is too busy")
    kind = TooBigError if _TOO_BIG.search(text) else OverpassError
    return kind(f"sent an error in place of the data ({_quoted(text)})")


def _page_text(page: bytes) -> str:
    """
    >>> _page_text(b"<p>ODbL</p><p><strong>Error</strong>: line 1: bad &quot;x&quot;</p>")
    'line 1: bad "x"'
    """
    text = html.unescape(TAG.sub("", page.decode(errors="replace")))
    return text.split("Error:", 1)[-1].strip()


def _quoted(text: str) -> str:
    return " ".join(text.split())[:_QUOTED_CHARACTERS]
