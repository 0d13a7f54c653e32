"""What discovery finds: a clue is an address as written, and a lead is a URL for the frontier."""

from typing import Literal, NamedTuple

from xunlu.v1.nlp_pb2 import BLOCK_LABEL_LINKS

NOISE = "noise"

Way = Literal[
    "seed",
    "anchor",
    "frame",
    "paging",
    "inline",
    "data",
    "sitemap",
    "feed",
    "endpoint",
    "attachment",
]


class Lead(NamedTuple):
    """A URL that a crawl has heard of."""

    key: str
    url: str
    site: str
    way: Way = "anchor"
    title: str = ""
    """The link's best title. An attachment is indexed under it."""
    relevance: float = 0.0
    block: int = BLOCK_LABEL_LINKS
    excluded: str = ""
    """The reason not to follow it; empty if there is none."""
    post: str = ""
    """The body to POST; empty for a GET."""
    published: int = 0
    """In Unix seconds, the date of an attachment's article or of a feed's item; 0 if unknown."""
    modified: int = 0
    """In Unix seconds, a sitemap's lastmod; 0 if unknown."""
    series: str = ""
    """What one page of a list hands on to the next. Only discovery reads it."""
    guessed: bool = False
    """Whether the site never named it, so that its absence is no failure."""


class Found(NamedTuple):
    """Where a page leads."""

    leads: list[Lead]
    off_site: set[str]
    """The addresses on other sites, which are only counted."""


class Clue(NamedTuple):
    """An address as a page writes it. The other fields are a lead's."""

    href: str
    way: Way
    title: str = ""
    relevance: float | None = None
    """None until the title is scored."""
    block: int = BLOCK_LABEL_LINKS
    post: str = ""
    published: int = 0
    modified: int = 0
    series: str = ""
