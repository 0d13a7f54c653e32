"""Taking secrets out of text: those in the settings by value, and any others by their look."""

import os
import re
from collections.abc import Iterator
from urllib.parse import quote, unquote

from xunlu.settings import Settings

MASK = "***"
MIN_SECRET = 6
"""A shorter secret is masked only by its look: masking it inside every word would spell it out."""

_LOOKS = re.compile(
    r"""
      (://[^\s:/@]*:) [^\s/]+ (?=@)                          # postgresql://me:SECRET@db
    | (\b(?:Bearer|Basic)\ ) [\w.~+/=-]{8,}                  # Authorization: Bearer SECRET
    | ((?:password|token|secret|[?&](?:tk|key))=) (?:'[^']*'|[^\s&'"]+)  # ?tk=SECRET
    """,
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_PASSWORD = re.compile(r"(?:^|://)[^\s:/@]*:(?!//)(\S+)@|password=([^\s&]+)")


class Redactor:
    """
    >>> Redactor(Settings(tianditu_key="0a1b2c3d"))("0a1b2c3d at socks5://me:pw@10.0.0.1:1080")
    '*** at socks5://me:***@10.0.0.1:1080'
    """

    def __init__(self, settings: Settings) -> None:
        spellings = {
            spelling
            for secret in _secrets(settings)
            for spelling in (secret, unquote(secret), quote(secret, safe=""), repr(secret)[1:-1])
            if len(spelling) >= MIN_SECRET
        }
        self._known = sorted(spellings, key=len, reverse=True)  # one may hold another

    def __call__(self, text: str) -> str:
        for secret in self._known:
            text = text.replace(secret, MASK)
        return _LOOKS.sub(rf"\1\2\3{MASK}", text)


def _secrets(settings: Settings) -> Iterator[str]:
    for name in settings.__struct_fields__:
        if name.endswith(("token", "password", "_key")):
            yield getattr(settings, name)
    yield os.environ.get("PGPASSWORD", "")
    proxies = [value for name, value in os.environ.items() if name.lower().endswith("_proxy")]
    nodes = re.split(r"[\s,]+(?=https?://)", settings.opensearch_url)
    for url in (settings.database_url, settings.overpass_url, settings.proxy, *nodes, *proxies):
        for found in _PASSWORD.findall(url):
            yield from found
