"""A search as an Atom feed (RFC 4287)."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from urllib.parse import quote, urlencode
from uuid import NAMESPACE_URL, uuid5
from xml.etree.ElementTree import Element, SubElement, tostring

from frontend.guards import link_host
from frontend.search import ENUMS, FILTERS, NAMED_TIMES, Search
from frontend.words import listed, phrases, say
from xunlu.client import Client
from xunlu.times import CHINA
from xunlu.v1 import tetrad_pb2 as pb
from xunlu.v1.index_pb2 import ORDER_DATE, Hit, SearchRequest

ENTRIES = 100
LIFTED_STAYS = timedelta(days=7)
_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_IN_URLS = "%/:?#[]@!$&'()*+,;="


def atom(client: Client, search: Search, site: str) -> bytes:
    """The newest matches. `site` is the page's own address."""
    request = search.request()
    request.order, request.page_size, request.skip = ORDER_DATE, ENTRIES, 0
    found = client.index.Search(request)
    hits = {hit.tetrad.id: hit for hit in (*_lifted(client, request), *found.hits)}
    entries = sorted(hits.values(), key=_updated, reverse=True)
    address = search.address(order="", ranking="")
    feed = Element("feed", {"xmlns": "http://www.w3.org/2005/Atom", "xml:lang": phrases().language})
    _add(feed, "id", _urn(f"search{address}"))
    _add(feed, "title", say("feed_title", search=_subject(search) or say("feed_everything")))
    caveats = [say("feed_subtitle"), say("relaxed") if found.relaxed else ""]
    _add(feed, "subtitle", listed(caveats, "space"))
    _add(feed, "updated", _time(_updated(entries[0]) if entries else 0))
    _add(_add(feed, "author"), "name", say("brand"))
    _add(feed, "link", rel="self", type="application/atom+xml", href=f"{site}feed.atom{address}")
    _add(feed, "link", rel="alternate", type="text/html", href=site + search.address())
    for hit in entries:
        _add_entry(feed, hit, site)
    document: bytes = tostring(feed, "utf-8", xml_declaration=True)
    return document


def _lifted(client: Client, request: SearchRequest) -> Iterator[Hit]:
    """What has just been lifted is no longer in force, but is the news that a reader waits for."""
    if not request.filter.HasField("in_force"):
        return
    before = SearchRequest()
    before.CopyFrom(request)
    interval = before.filter.in_force
    interval.end.CopyFrom(interval.start)
    interval.start.seconds -= int(LIFTED_STAYS.total_seconds())
    found = client.index.Search(before)
    if not found.relaxed:
        yield from (hit for hit in found.hits if any(link.lifts for link in _links(hit.tetrad)))
    # What is called off was never in force, so it is sought among the newest of any time.
    since = interval.start.seconds
    before.filter.ClearField("in_force")
    found = client.index.Search(before)
    for hit in () if found.relaxed else found.hits:
        called_off = (
            link for link in _links(hit.tetrad) if link.lifts and not link.HasField("end")
        )
        if any(link.published.seconds >= since for link in called_off):
            yield hit


def _add_entry(feed: Element, hit: Hit, site: str) -> None:
    tetrad, words, entry = hit.tetrad, phrases(), _add(feed, "entry")
    _add(entry, "id", _urn(f"notice/{tetrad.id}"))
    _add(entry, "title", _title(hit))
    _add(entry, "updated", _time(_updated(hit)))
    if tetrad.context.HasField("published"):
        _add(entry, "published", _time(tetrad.context.published.seconds))
    detail = f"{site}?{urlencode({'id': tetrad.id})}"
    host = link_host(tetrad.topic.url)
    _add(entry, "link", rel="alternate", href=quote(tetrad.topic.url, _IN_URLS) if host else detail)
    if host:
        _add(entry, "link", rel="related", href=detail)
        _add(_add(entry, "author"), "name", host)
    if category := words.category(tetrad):
        _add(entry, "category", term=category)
    body = _add(_add(entry, "content", type="xhtml"), "div", xmlns="http://www.w3.org/1999/xhtml")
    facts = [words.state(tetrad, hit.state), words.whereabouts(tetrad), words.published(tetrad)]
    lines = [
        listed(facts, "dot"),
        *words.impacts(tetrad, in_full=True),
        say("read_original") if tetrad.topic.read_original else "",
        "".join(fragment.text for fragment in hit.snippet),
    ]
    for line in filter(None, lines):
        _add(body, "p", line)


def _title(hit: Hit) -> str:
    """Readers show titles, so the last change leads. Only the whole notice is called lifted."""
    heading = phrases().heading(hit.tetrad)
    if not (links := _links(hit.tetrad)):
        return heading
    if hit.state == pb.STATE_LIFTED:
        change = "STATE_LIFTED"
    else:
        last = max(links, key=lambda link: link.published.seconds)
        change = "feed_amended" if last.lifts else "GROUND_EXTENDED"
    return say("feed_changed", change=say(change), heading=heading)


def _updated(hit: Hit) -> int:
    """Dates are often whole days, so each amendment adds a second: one on the same day shows."""
    links = {link.id: link.published.seconds for link in _links(hit.tetrad)}
    first = hit.tetrad.context.published.seconds or hit.learned.seconds
    return max(first, hit.revised.seconds, *links.values()) + len(links)


def _links(tetrad: pb.Tetrad) -> Sequence[pb.Amendment]:
    return [link for impact in tetrad.context.impacts for link in impact.amendments]


def _subject(search: Search) -> str:
    chosen = [
        say(f"{name}_{value}".upper()) if name in ENUMS else value
        for name in FILTERS
        for value in search.chosen(name)
    ]
    is_named = search.time in NAMED_TIMES
    time = say(f"when_{search.time}") if is_named else search.time.replace("any", "")
    return listed([search.q, *chosen, time], "dot")


def _add(parent: Element, tag: str, text: str = "", **attributes: str) -> Element:
    child = SubElement(parent, tag, attributes)
    child.text = _NOT_XML.sub("", text)
    return child


def _urn(name: str) -> str:
    """The same wherever the page is served."""
    return uuid5(NAMESPACE_URL, f"xunlu:{name}").urn


def _time(seconds: int) -> str:
    return datetime.fromtimestamp(seconds, CHINA).isoformat()
