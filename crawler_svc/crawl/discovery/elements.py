"""The records in XML. Real feeds are often ill-formed, and no declared entity is ever expanded."""

import re
from collections.abc import Iterator

from crawler_svc.crawl.discovery.records import Record
from crawler_svc.crawl.discovery.tags import attributes, without_entities
from xunlu.markup import ATTRIBUTES

CDATA = r"<!\[CDATA\[((?:[^\]]++|\](?!\]>))*+)(?:\]\]>)?"
_TOKEN = re.compile(rf"{CDATA}|<!--(?:[^-]++|-(?!->))*+|<(/?)([\w:.-]++)({ATTRIBUTES})>?|([^<]++)")
_MAX_NESTING = 100


def read_elements(xml: str) -> Iterator[tuple[str, Record]]:
    """Each element that has fields, with its name. Its attributes and plain children are those.

    >>> list(read_elements('<entry><title>封闭</title><link href="/1"/></entry>'))
    [('entry', {'title': '封闭', 'link': '/1'})]
    """
    nest: list[tuple[str, Record, list[str]]] = [("/", {}, [])]  # no tag can close it
    for cdata, closing, name, written, text in map(re.Match.groups, _TOKEN.finditer(xml)):
        if not name:
            nest[-1][2].append(cdata or without_entities(text or ""))
            continue
        name = name.rpartition(":")[2]
        if not closing and len(nest) < _MAX_NESTING:
            nest.append((name, attributes(written) if written else {}, []))
        if closing and len(nest) > 2 and nest[-1][0] != name == nest[-2][0]:
            nest.pop()  # a <br> left open
        if (closing or written.endswith("/")) and nest[-1][0] == name:
            _, record, pieces = nest.pop()
            if value := _value(name, record, pieces):
                nest[-1][1].setdefault(name, value)
            if record and name != "link":
                yield name, record


def _value(name: str, record: Record, pieces: list[str]) -> str:
    if name == "link" and "href" in record:  # Atom
        return record["href"] if record.get("rel", "alternate") == "alternate" else ""
    return "".join(pieces).strip()
