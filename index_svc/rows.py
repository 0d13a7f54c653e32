"""An entry as a row of the source database, and back."""

import hashlib
from typing import Any

from index_svc.fields import place_terms
from xunlu.v1.document_pb2 import Terms
from xunlu.v1.index_pb2 import Entry
from xunlu.v1.tetrad_pb2 import Tetrad


def to_row(entry: Entry) -> dict[str, Any]:
    outline = Tetrad()
    outline.CopyFrom(entry.tetrad)
    if text := outline.topic.text:
        outline.topic.text = ""
    context = outline.context
    return {
        "wording": hashlib.sha256(f"{outline.topic.title}\n{text}".encode()).digest()[:8],
        "published": context.published.seconds if context.HasField("published") else None,
        "outline": outline.SerializeToString(),
        "place_terms": place_terms(outline).encode(),
        "title_terms": entry.terms.title.encode(),
        "text_terms": entry.terms.text.encode(),
        "text": text.encode(),
    }


def to_entry(row: Any) -> Entry:
    return Entry(tetrad=to_tetrad(row), terms=Terms(title=row.title_terms, text=row.text_terms))


def to_tetrad(row: Any) -> Tetrad:
    tetrad = Tetrad.FromString(row.outline)
    if row.text:
        tetrad.topic.text = row.text
    return tetrad
