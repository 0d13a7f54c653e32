"""An entry as a row of the source database, and back."""

import hashlib
from typing import Any

from xunlu.packing import pack, unpack
from xunlu.v1.document_pb2 import Terms
from xunlu.v1.index_pb2 import Entry
from xunlu.v1.tetrad_pb2 import Tetrad

MOST_SHRINKING = 3
"""Terms that would shrink more stay as they are, so that a row's size bounds its entry's."""
_PACKED = b"\x28\xb5\x2f\xfd"
"""How Zstandard begins, and UTF-8 cannot."""


def to_row(entry: Entry, place_terms: str) -> dict[str, Any]:
    outline = Tetrad()
    outline.CopyFrom(entry.tetrad)
    if text := outline.topic.text:
        outline.topic.text = ""
    context = outline.context
    return {
        "wording": hashlib.sha256(f"{outline.topic.title}\n{text}".encode()).digest()[:8],
        "published": context.published.seconds if context.HasField("published") else None,
        "outline": outline.SerializeToString(),
        "place_terms": place_terms.encode(),
        "title_terms": entry.terms.title.encode(),
        "text_terms": _packed(entry.terms.text.encode()),
        "text": text.encode(),
    }


def to_entry(row: Any) -> Entry:
    entry = Entry(terms=Terms(title=row.title_terms, text=unpacked(row.text_terms).decode()))
    _fill(entry.tetrad, row)
    return entry


def to_tetrad(row: Any) -> Tetrad:
    return _fill(Tetrad(), row)


def unpacked(terms: bytes) -> bytes:
    return unpack(terms) if terms.startswith(_PACKED) else terms


def _packed(terms: bytes) -> bytes:
    packed = pack(terms)
    return packed if len(packed) < len(terms) <= MOST_SHRINKING * len(packed) else terms


def _fill(tetrad: Tetrad, row: Any) -> Tetrad:
    tetrad.ParseFromString(row.outline)
    if text := row.text:
        tetrad.topic.text = text
    return tetrad
