"""Which URLs belong to a crawl: what is inside the seeds' sites, and their attachments nearby."""

import re
from collections.abc import Iterable
from functools import lru_cache

from crawler_svc.crawl.media import DOCUMENT_NAME, PICTURE_NAME
from crawler_svc.urls import Url, parse_url
from xunlu.errors import RefusedError

OFF_SITE = "off_site"

_OF_NO_USE = re.compile(
    r"\.(?:svg|ico|css|woff2?|ttf|eot|mp[34]|m3u8|wav|flv|avi|wmv|mov|swf"
    r"|zip|rar|7z|t?(?<!xml\.)(?<!txt\.)gz|exe|msi|apk|pptx?)$",
    re.IGNORECASE,
)
# guilin.gov.cn in jtj.guilin.gov.cn. Under any other suffix, a sibling may be a stranger's.
_GOVERNMENT = re.compile(r"[^.]+\.gov\.cn$")
_ORIGIN = re.compile(r"(?:https?:)?//[\w.:-]++(?![^/?#])", re.ASCII)


class Scope:
    def __init__(self, seeds: Iterable[Url]) -> None:
        self._sites = {seed.site for seed in seeds}
        self._domains = {
            found[0] if (found := _GOVERNMENT.search(site)) else site for site in self._sites
        } - {"gov.cn"}
        self._is_far = lru_cache(5_000)(self._is_far_origin)

    def excludes(self, url: Url) -> str:
        """The reason to leave a URL alone, or the empty string if there is none."""
        if url.site not in self._sites and not self._is_nearby_attachment(url):
            return OFF_SITE
        return "not_html" if _OF_NO_USE.search(url.path) else ""

    def is_far(self, href: str) -> bool:
        """Whether the host alone excludes an address as written. Most links on a page are so."""
        return (origin := _ORIGIN.match(href)) is not None and self._is_far(origin[0])

    def _is_far_origin(self, origin: str) -> bool:
        schemes = ["http:", "https:"] if origin.startswith("//") else [""]
        try:
            sites = {parse_url(f"{scheme}{origin}/").site for scheme in schemes}
        except RefusedError:
            return False
        return not any(site in self._sites or self._is_nearby(site) for site in sites)

    def _is_nearby_attachment(self, url: Url) -> bool:
        """Files are often kept on a host of their own, such as file.guilin.gov.cn."""
        is_file = DOCUMENT_NAME.search(url.path) or PICTURE_NAME.search(url.path)
        return bool(is_file) and self._is_nearby(url.site)

    def _is_nearby(self, site: str) -> bool:
        labels = site.split(".")
        return any(".".join(labels[start:]) in self._domains for start in range(len(labels)))
