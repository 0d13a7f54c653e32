"""URLs: the form that is fetched, and the key by which two spellings are one page."""

import re
from functools import cache
from typing import NamedTuple
from urllib.parse import quote, unquote_to_bytes, urljoin

from w3lib.url import safe_url_string

from xunlu.errors import RefusedError
from xunlu.limits import MAX_URL_LENGTH

# Most links need no mending, and mending is the dearest step for each link.
_CLEAN = re.compile(
    r"https?://[a-z0-9.-]+(?::\d+)?/(?!\.)(?:[\w~,;=&?:+-]++|[./](?!\.))*+", re.ASCII
)
_PARTS = re.compile(
    r"(?P<origin>(?P<scheme>https?)://(?P<host>[\w.-]+|\[[\da-f:.]+\])(?::(?P<port>\d{0,5}))?)"
    r"(?P<path>/[^?#]*)?(?:\?(?P<query>[^#]*))?(?:#(?P<fragment>.*))?",
    re.ASCII | re.IGNORECASE,
)
_DEFAULT_PORTS = {"http": 80, "https": 443}
# ;jsessionid=AB12.node1, or ASP.NET's /(S(lit3py55t21z5v55vlm25s55))
_SESSION = re.compile(r";jsessionid=[^/;&]*|/\((?:[a-z]\([\w-]+\))+\)(?=/)", re.IGNORECASE)
# A name that could also choose the content, such as from or sessionid, needs a telling value.
_TRACKING = re.compile(
    r"(?:utm_\w+|spm|spm_id_from|gclid|fbclid|msclkid|bd_vid|tt_from|share_token|wxshare_count"
    r"|isappinstalled|jsessionid|phpsessid|aspsessionid\w*|asp\.net_sessionid|cfid|cftoken)="
    r"|from=(?:timeline|singlemessage|groupmessage)$|session_?id=[\w.-]{20,}$|_=\d{13}$",
    re.IGNORECASE,
)
_ESCAPE = re.compile(r"%[\da-fA-F]{2}")


class Url(NamedTuple):
    """An http or https address."""

    text: str
    """As written, but absolute, escaped and without its fragment."""
    origin: str
    """Scheme, host and port: what one robots.txt governs."""
    site: str
    """Host and port, the same with or without www. and for http and https."""
    path: str
    key: str
    """The same for every spelling of one page. It is never fetched.

    A folder and its index.html stay apart: one is often a splash page or a 403, and the other
    the list."""


def parse_url(written: str, base: str = "", encoding: str = "utf-8") -> Url:
    """Read an address as a browser would on a page with that base and encoding.

    >>> parse_url("list?b=1&a=七星", "http://www.example.cn/news/", "gb18030").text
    'http://www.example.cn/news/list?b=1&a=%C6%DF%D0%C7'
    >>> parse_url("https://www.example.cn/a;jsessionid=AB12?b=1&a=2&utm_source=x#top").key
    'example.cn/a?a=2&b=1'
    """
    parts = _PARTS.fullmatch(_absolute(written.strip(), base, encoding))
    if not parts or len(parts[0]) > MAX_URL_LENGTH or int(parts["port"] or 0) > 65535:
        raise RefusedError(
            "bad_url",
            f"{written[:100]!r} is not an http or https address, such as https://example.cn/, "
            f"of at most {MAX_URL_LENGTH} characters and with no password.",
        )
    site = parts["host"].lower().removeprefix("www.").removesuffix(".")
    if parts["port"] and int(parts["port"]) != _DEFAULT_PORTS[parts["scheme"].lower()]:
        site += f":{int(parts['port'])}"
    path = _SESSION.sub("", parts["path"] or "/")
    key = site + _plain(path) + _query_key(parts["query"])
    return Url(parts[0].partition("#")[0], parts["origin"].lower(), site, path, key)


def _absolute(written: str, base: str, encoding: str) -> str:
    if _CLEAN.fullmatch(written):
        return written
    try:
        joined = urljoin(base, written)
        return joined if _CLEAN.fullmatch(joined) else safe_url_string(joined, encoding)
    except ValueError:
        return ""


def _query_key(query: str | None) -> str:
    if not query:
        return ""
    written = _plain(_SESSION.sub("", query)).split("&")
    pairs = [pair for pair in written if pair and not _TRACKING.match(pair)]
    pairs.sort(key=lambda pair: pair.partition("=")[0])
    return "?" + "&".join(pairs) if pairs else ""


def _plain(part: str) -> str:
    """Spell each escape one way: %7e is ~, and %e8 is %E8."""
    return _ESCAPE.sub(lambda escape: _spelling(escape[0]), part)


@cache
def _spelling(escape: str) -> str:
    return quote(unquote_to_bytes(escape), safe="")
