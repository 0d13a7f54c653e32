"""What enters the pipeline: a document that has been checked and given its id."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from crawler_svc.urls import parse_url
from xunlu.errors import RefusedError
from xunlu.limits import MAX_DOCUMENT_BYTES, MIB
from xunlu.v1.document_pb2 import Document, Refusal

MAX_ID_LENGTH = 500
BATCH_ITEMS = 250
BATCH_BYTES = 4 * MIB

_YEARS_1900_TO_2200 = range(-2_209_100_000, 7_289_700_000)


@dataclass
class Input:
    """A document on its way in, or the refusal that stands in its place."""

    origin: str
    """What a report calls it: a URL, an id, or a file and line."""
    document: Document = field(default_factory=Document)
    keep_all: bool = False
    refusal: Refusal | None = None
    size: int = 0

    @cached_property
    def version(self) -> str:
        """Changes with anything that could change the document's tetrad."""
        return digest(self.document.SerializeToString())


def admit(origin: str, document: Document, *, city: str = "", keep_all: bool = False) -> Input:
    """Check a document, and fill in its id and, if it has none, its city."""
    size = document.ByteSize()
    document.title = " ".join(document.title.split())
    try:
        _check(document, size)
        document.url = document.url.strip()
        url_key = _url_key(document.url) if document.url else ""
    except RefusedError as error:
        return Input(origin, Document(id=document.id[:MAX_ID_LENGTH]), refusal=error.refusal)
    document.id = document.id or digest(url_key or _content(document))
    document.city = document.city or city
    return Input(origin, document, keep_all, size=size)


def batches(inputs: Iterable[Input]) -> Iterator[list[Input]]:
    """Group inputs, in order, by count and by bytes. A batch has one value of `keep_all`."""
    batch: list[Input] = []
    size = 0
    keep_all = None
    for item in inputs:
        mixed = not item.refusal and keep_all not in (None, item.keep_all)
        if batch and (mixed or len(batch) == BATCH_ITEMS or size + item.size > BATCH_BYTES):
            yield batch
            batch, size = [], 0
        batch.append(item)
        size += item.size
        keep_all = keep_all if item.refusal else item.keep_all
    if batch:
        yield batch


def digest(content: str | bytes) -> str:
    data = content.encode() if isinstance(content, str) else content
    return hashlib.sha256(data).hexdigest()[:24]


def too_large(what: str) -> RefusedError:
    return RefusedError("too_large", f"{what} is over {MAX_DOCUMENT_BYTES // MIB} MB.")


def _check(document: Document, size: int) -> None:
    if size > MAX_DOCUMENT_BYTES:
        raise too_large("The document")
    body = document.text or document.html
    if document.picture_only:
        if not document.title:
            raise RefusedError("empty", "The document is only a picture, and has no title.")
    elif not body or body.isspace():
        raise RefusedError("empty", "The document has no body: no text, html or 正文.")
    if len(document.id) > MAX_ID_LENGTH:
        raise RefusedError("bad_id", f"The id is over {MAX_ID_LENGTH} characters.")
    if document.published.seconds not in _YEARS_1900_TO_2200:
        raise RefusedError("bad_date", "published is not between the years 1900 and 2200.")


def _url_key(url: str) -> str:
    """A fragment such as #/notice/12 names a page of its own in a single-page site."""
    fragment = url.partition("#")[2]
    return parse_url(url).key + (f"#{fragment}" if fragment.startswith(("/", "!")) else "")


def _content(document: Document) -> str:
    """The same words on another day, or from another city, are another notice."""
    day = str(document.published.seconds)
    return "\0".join([document.title, document.text or document.html, day, document.city])
