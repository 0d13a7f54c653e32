"""What a piece of text looks like: an address, a page, a file or a title."""

import re
from html import unescape

from xunlu.limits import MAX_URL_LENGTH
from xunlu.markup import TAG

MAX_TITLE_CHARS = 200
GAP = "\0"
"""It stands for whatever a script computes between two strings."""

_END = r"(?![^?#&])"
PAGE = re.compile(rf"\.(?:s?html?|jhtml|jsp|aspx?|php|do|action){_END}", re.IGNORECASE)
FILE_TYPES = "pdf|docx?|wps|ofd|xlsx?"
FILE = re.compile(rf"\.(?:{FILE_TYPES}){_END}", re.IGNORECASE)
DATA = re.compile(rf"\.(?:json|xml){_END}", re.IGNORECASE)
PAGE_PARAMETER = r"(?i:\w{,12}page(?:_?(?:no|num|number|index))?|pn?)"
_ASSET = re.compile(
    rf"\.(?:jpe?g|png|gif|bmp|webp|svg|ico|css|js|mp[34]|m3u8|flv|swf){_END}", re.IGNORECASE
)
# Not '/a?id=' + id, {{url}}, <%=url%>
_WHOLE = re.compile(rf"""(?![.+]$|#|\.\w)[^{GAP}<>{{}}\\"'\n\ud800-\udfff]++(?<![?_])""")
# /a, ../a, news/12, detail?id=3
_PATH = re.compile(r"(?:https?:/|\.\.?|/)?/[\w?~%-]|[a-z][\w/-]*/\d+/?$|[\w/-]*+\?\w+=", re.ASCII)
_HAN = re.compile("[一-鿿]{2}")


def is_whole(href: str) -> bool:
    """Whether it can be an address as it stands, and is not part of a template."""
    return len(href) <= MAX_URL_LENGTH and "@@" not in href and bool(_WHOLE.fullmatch(href))


def is_address(text: str) -> bool:
    """Whether a value that may be anything is the address of a page or a file."""
    return bool(
        (_PATH.match(text) or PAGE.search(text) or FILE.search(text))
        and " " not in text
        and not text.endswith("=")
        and is_whole(text)
        and not _ASSET.search(text)
    )


def is_title(text: str) -> bool:
    return _HAN.search(text) is not None


def as_title(markup: str) -> str:
    """The words of a fragment, in a form that can be stored: JSON may hold half a surrogate."""
    text = unescape(TAG.sub("", markup[: 10 * MAX_TITLE_CHARS])).replace(GAP, "")
    return " ".join(text.split())[:MAX_TITLE_CHARS].encode(errors="ignore").decode()
