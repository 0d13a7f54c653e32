"""robots.txt, by RFC 9309."""

from collections.abc import Callable
from typing import NamedTuple

from protego import Protego

from crawler_svc.crawl.asking import Asker, status_fault
from crawler_svc.crawl.download import AGENT, MAX_REDIRECTS, Ask
from crawler_svc.crawl.faults import SiteDownError
from crawler_svc.crawl.media import decode
from crawler_svc.crawl.plan import MAX_DELAY
from crawler_svc.urls import Url, parse_url
from xunlu.errors import RefusedError
from xunlu.markup import TAG

MAX_BYTES = 500 * 1024
TRIES = 4
RULES_SECONDS = 24 * 3600
UNREACHABLE_SECONDS = 60

# Other reasons, such as dns, say more than that robots.txt could not be had.
_UNANSWERED = frozenset(["timeout", "bad_response", "http_error"])


class UnreadableRulesError(RefusedError):
    """Nothing at the origin may be fetched for now."""


class _Known(NamedTuple):
    rules: Protego | RefusedError
    expires: float


class Robots:
    """The rules of each origin, fetched when first needed."""

    def __init__(self, asker: Asker, delay: float, now: Callable[[], float]) -> None:
        self._asker = asker
        self._delay = delay
        self._now = now
        self._known: dict[str, _Known] = {}

    async def check(self, url: Url) -> float:
        """Refuse a URL that may not be fetched; otherwise return the seconds between requests."""
        rules = await self._rules(url.origin)
        if isinstance(rules, RefusedError):
            kind = SiteDownError if isinstance(rules, SiteDownError) else UnreadableRulesError
            raise kind(rules.reason, str(rules))
        if not rules.can_fetch(url.text, AGENT):
            raise RefusedError(
                "robots", f"The site's robots.txt forbids it. Ask its owner to allow {AGENT}."
            )
        delay = max(self._delay, rules.crawl_delay(AGENT) or 0.0)
        if delay > MAX_DELAY:
            raise RefusedError(
                "robots", f"The site's robots.txt asks for over {MAX_DELAY} s between requests."
            )
        return delay

    async def sitemaps(self, origin: str) -> list[str]:
        rules = await self._rules(origin)
        return [] if isinstance(rules, RefusedError) else list(rules.sitemaps)

    async def _rules(self, origin: str) -> Protego | RefusedError:
        if origin not in self._known or self._known[origin].expires < self._now():
            try:
                rules = Protego.parse(await self._text(origin))
                self._known[origin] = _Known(rules, self._now() + RULES_SECONDS)
            except RefusedError as error:
                fault = _explained(origin, error)
                self._known[origin] = _Known(fault, self._now() + UNREACHABLE_SECONDS)
        return self._known[origin].rules

    async def _text(self, origin: str) -> str:
        """The file, which is empty where the site has none (4xx, or redirects to nowhere)."""
        url = parse_url("/robots.txt", origin)
        for _ in range(MAX_REDIRECTS + 1):
            ask = Ask(url, first_bytes=MAX_BYTES)
            reply = await self._asker.ask(ask, self._delay, max_tries=TRIES)
            if fault := status_fault(reply):
                if reply.status >= 500:
                    raise fault
                break
            if not reply.location:
                # Some sites wrap their rules in HTML. Any other page holds none.
                return TAG.sub("\n", decode(reply.body, reply.content_type)[1])
            try:
                url = parse_url(reply.location, url.text)
            except RefusedError:
                break
        return ""


def _explained(origin: str, error: RefusedError) -> RefusedError:
    if error.reason not in _UNANSWERED:
        return error
    return type(error)(
        "robots_unreachable",
        f"{origin}/robots.txt cannot be read, so nothing there may be fetched for now. {error}",
    )
