"""Compare the `classic` ranking with scores that Lucene computed, on every engine.

python benchmarks/classic.py DATA_FOLDER
"""

import json
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from index_svc.index import open_index
from xunlu.database import Storage
from xunlu.settings import Settings
from xunlu.v1.document_pb2 import Terms
from xunlu.v1.index_pb2 import RANKING_CLASSIC, Entry, SearchRequest
from xunlu.v1.nlp_pb2 import Word
from xunlu.v1.tetrad_pb2 import Tetrad, Topic

TOLERANCE = 1e-5
FIELDS = {"title": "title", "body": "text"}


def as_cut(texts: Sequence[str]) -> list[list[Word]]:
    """The reference's queries are cut into words already."""
    return [[Word(term=text)] for text in texts]


def entry(document: dict[str, Any]) -> Entry:
    title, text = document["title"], document["body"]
    topic = Topic(title="，".join(title), text="，".join(text))
    terms = Terms(title=" ".join(title), text=" ".join(text))
    return Entry(tetrad=Tetrad(id=document["id"], topic=topic), terms=terms)


def differences(reference: dict[str, Any], engine: Literal["tantivy", "whoosh"]) -> list[float]:
    """How far each score is from Lucene's. A hit that only one side has counts in full."""
    found = []
    with (
        tempfile.TemporaryDirectory() as folder,
        open_index(Settings(engine=engine), Storage(Path(folder)), as_cut) as index,
    ):
        index.put([entry(document) for document in reference["documents"]])
        for case in reference["queries"]:
            query = " ".join(
                f"{FIELDS[t['field']]}:{t['text']}^{t['boost']}" for t in case["terms"]
            )
            request = SearchRequest(query=query, ranking=RANKING_CLASSIC, page_size=1000)
            ours = {hit.tetrad.id: hit.score for hit in index.search(request).hits}
            theirs = case["scores"]
            found += [abs(ours.get(key, 0) - theirs.get(key, 0)) for key in ours | theirs]
    return found


def main(data: Path) -> bool:
    reference = json.loads((data / "text" / "lucene_classic_scores.json").read_bytes())
    worst = 0.0
    for engine in ("tantivy", "whoosh"):
        found = differences(reference, engine)
        print(f"{engine}: {len(found)} scores, greatest difference {max(found):.1e}")
        worst = max(worst, *found)
    return worst <= TOLERANCE


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    sys.exit(0 if main(Path(sys.argv[1])) else 1)
