"""One HTTP request, with its size and its time capped and each fault named."""

import asyncio
import zlib
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, suppress
from dataclasses import dataclass
from importlib.metadata import version
from urllib.parse import quote

import httpx

from crawler_svc.crawl import media
from crawler_svc.crawl.connections import Connections
from crawler_svc.crawl.faults import PassingError
from crawler_svc.crawl.page import Media, Validators
from crawler_svc.urls import Url
from xunlu.errors import RefusedError
from xunlu.limits import MAX_DOCUMENT_BYTES, MIB

AGENT = "Xunlu"
"""The name that robots.txt can address."""
MAX_ATTACHMENT_BYTES = 30 * MIB
MAX_ERROR_BYTES = 256 * 1024
"""Enough of an error page to tell a firewall's from the site's own."""
MAX_SECONDS = 60.0
"""From looking up the host to the last byte."""
MAX_ATTACHMENT_SECONDS = 180.0
MAX_CONNECT_SECONDS = 10.0
MAX_SILENCE_SECONDS = 20.0
MAX_REDIRECTS = 5
MAX_COOKIES = 50

_PRINTABLE = bytes(range(0x21, 0x7F))
_GZIP_OR_ZLIB = 32 + zlib.MAX_WBITS
_PIECE_BYTES = 64 * 1024


@dataclass(frozen=True)
class Ask:
    """A request."""

    url: Url
    validators: Validators | None = None
    post: str = ""
    """A form or JSON body; empty for a GET."""
    first_bytes: int = 0
    """If set, the body is cut here and is read whatever it is."""


@dataclass
class Reply:
    status: int
    headers: httpx.Headers
    media: Media | None = None
    body: bytes = b""
    """Decompressed. Empty unless the media can be read."""

    @property
    def content_type(self) -> str:
        return str(self.headers.get("content-type", ""))

    @property
    def location(self) -> str:
        """Where a redirect points. Old servers send raw GBK here, and want the same bytes back."""
        if self.status not in (301, 302, 303, 307, 308):
            return ""
        written = self.headers.get("location", "")
        return quote(written.encode(self.headers.encoding), safe=_PRINTABLE)

    @property
    def validators(self) -> Validators:
        return Validators(self.headers.get("etag", ""), self.headers.get("last-modified", ""))


def user_agent(contact: str) -> str:
    """
    >>> user_agent("ops@example.cn").partition(" ")[2]
    '(traffic information crawler; obeys robots.txt; ops@example.cn)'
    """
    notes = ["traffic information crawler", "obeys robots.txt", quote(contact, " :/@+?=&#%,<>")]
    return f"{AGENT}/{version('xunlu')} ({'; '.join(filter(None, notes))})"


async def download(connections: Connections, agent: str, cookies: httpx.Cookies, ask: Ask) -> Reply:
    """Make one request and follow no redirect."""
    site = ask.url.site
    try:
        request = _request(ask, agent, cookies)
        async with asyncio.timeout(MAX_SECONDS) as deadline, connections.send(request) as response:
            # A challenge's cookie is not handed back.
            if "set-cookie" in response.headers and not response.is_error:
                if len(cookies) > MAX_COOKIES:
                    cookies.clear()
                cookies.extract_cookies(response)
            return await _read(response, ask, deadline)
    except (TimeoutError, httpx.TimeoutException) as error:
        raise PassingError("timeout", f"{site} took too long. Try again later.") from error
    except (httpx.InvalidURL, UnicodeError) as error:
        raise RefusedError("bad_url", f"The address cannot be requested: {error}") from error
    except (httpx.HTTPError, OSError) as error:
        detail = str(error)[:200] or "it hung up."
        raise PassingError(
            "bad_response", f"{site} sent no whole reply: {detail}", tries=3
        ) from error


def _request(ask: Ask, agent: str, cookies: httpx.Cookies) -> httpx.Request:
    headers = {
        "User-Agent": agent,
        "Accept": "text/html,application/xhtml+xml,*/*;q=0.5",
        "Accept-Encoding": "gzip",
        "Accept-Language": "zh-CN,zh;q=0.9",
    }
    body = None
    if ask.post.lstrip().startswith(("{", "[")):
        headers["Content-Type"], body = "application/json", ask.post
    elif ask.post:
        headers["Content-Type"] = "application/x-www-form-urlencoded"
        body = quote(ask.post, safe=_PRINTABLE)
    elif ask.validators:
        conditions = zip(["If-None-Match", "If-Modified-Since"], ask.validators, strict=True)
        headers |= {name: value for name, value in conditions if value and value.isascii()}
    timeout = httpx.Timeout(MAX_SILENCE_SECONDS, connect=MAX_CONNECT_SECONDS)
    return httpx.Request(
        "POST" if ask.post else "GET",
        ask.url.text,
        headers=headers,
        cookies=cookies,
        content=body,
        extensions={"timeout": timeout.as_dict()},
    )


async def _read(response: httpx.Response, ask: Ask, deadline: asyncio.Timeout) -> Reply:
    reply = Reply(response.status_code, response.headers)
    body = bytearray()
    async with aclosing(_pieces(response)) as pieces:
        if response.is_error:
            with suppress(RefusedError, httpx.HTTPError):  # the status says enough
                await _fill(body, pieces, MAX_ERROR_BYTES)
        elif response.is_success and ask.first_bytes:
            await _fill(body, pieces, ask.first_bytes)
            del body[ask.first_bytes :]
        elif response.is_success:
            await _fill(body, pieces, media.HEAD_BYTES)
            name = response.headers.get("content-disposition", "").rstrip('"; ')
            name = name if "." in name else ask.url.path
            reply.media = media.sniff(bytes(body[: media.HEAD_BYTES]), reply.content_type, name)
            if reply.media in (None, "attachment"):
                return reply
            limit = MAX_DOCUMENT_BYTES
            if reply.media in ("pdf", "docx"):
                limit = MAX_ATTACHMENT_BYTES
                deadline.reschedule(asyncio.get_running_loop().time() + MAX_ATTACHMENT_SECONDS)
            with suppress(KeyError, ValueError):
                _check_size(int(response.headers["content-length"]), limit)
            await _fill(body, pieces, limit)
            _check_size(len(body), limit)
    reply.body = bytes(body)
    return _opened(reply)


def _opened(reply: Reply) -> Reply:
    """Look inside a file that is itself packed, such as sitemap.xml.gz."""
    if reply.media == "docx" and not media.is_docx(reply.body):
        reply.media, reply.body = "attachment", b""
    elif reply.media == "data" and reply.body.startswith(media.GZIP_MAGIC):
        unpacker = zlib.decompressobj(_GZIP_OR_ZLIB)
        try:
            reply.body = unpacker.decompress(reply.body, MAX_DOCUMENT_BYTES + 1)
        except zlib.error as error:
            raise RefusedError("bad_response", "The file is not valid gzip.") from error
        _check_size(len(reply.body), MAX_DOCUMENT_BYTES)
        if not unpacker.eof:
            raise _cut_short()
        inner = media.sniff(reply.body[: media.HEAD_BYTES], "text/plain", "")
        reply.media = inner if inner in ("html", "data") else None
    return reply


async def _fill(body: bytearray, pieces: AsyncIterator[bytes], limit: int) -> None:
    """Read until the body is past the limit or whole."""
    while len(body) <= limit and (piece := await anext(pieces, None)) is not None:
        body += piece


async def _pieces(response: httpx.Response) -> AsyncGenerator[bytes]:
    """Decompress here, a piece at a time: a small chunk may hold gigabytes."""
    coding = response.headers.get("content-encoding", "").lower()
    if coding in ("br", "zstd", "compress"):
        raise RefusedError("bad_response", f"The body is in {coding}, which was not asked for.")
    packed = coding in ("gzip", "x-gzip", "deflate")
    unpacker = zlib.decompressobj(_GZIP_OR_ZLIB)
    async for chunk in response.aiter_raw():
        if not packed:
            yield chunk
            continue
        try:
            while piece := unpacker.decompress(chunk, _PIECE_BYTES):
                yield piece
                chunk = unpacker.unconsumed_tail
        except zlib.error as error:
            raise RefusedError("bad_response", f"The body is not valid {coding}.") from error
        if unpacker.unused_data:
            return
    if packed and response.num_bytes_downloaded and not unpacker.eof:
        raise _cut_short()


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise RefusedError("too_large", f"It is over {limit // MIB} MB.")


def _cut_short() -> RefusedError:
    return PassingError("bad_response", "The body was cut short.", tries=3)
