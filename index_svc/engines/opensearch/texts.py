"""Writing to one index. Each document's version is a sequence number, so none can go back."""

from collections.abc import Iterable, Iterator

import msgspec

from index_svc import fields
from index_svc.engines.bitmap import position
from index_svc.engines.opensearch.layout import Json
from index_svc.engines.opensearch.nodes import WRITE_SECONDS, Nodes
from xunlu.limits import MIB

CHECKPOINT = "checkpoint"
"""The id of an empty document, whose version is the sequence number last applied."""
_BULK_BYTES = 5 * MIB

_Documents = Iterable[tuple[int | str, Json]]


def writing_alias(index: str) -> str:
    return f"{index}-write"


class Texts:
    def __init__(self, nodes: Nodes, index: str) -> None:
        self._nodes = nodes
        self._index = index

    def write(
        self, deleted: Iterable[int], texts: Iterable[tuple[int, fields.Text]], sequence: int
    ) -> None:
        """Bring texts to what they were at a sequence number, unless they are newer already.

        A deleted text leaves an empty document, since OpenSearch soon forgets the version of a
        real deletion, and a writer that was frozen could then bring the text back.
        """
        gone = set(deleted)

        def documents() -> _Documents:
            for number, text in texts:
                gone.discard(number)
                yield number, {**text, **position(number)}
            yield from ((number, {}) for number in gone)

        self._send(documents(), sequence, refresh="true")
        self._send([(CHECKPOINT, {})], sequence, refresh="false")

    def _send(self, documents: _Documents, version: int, refresh: str) -> None:
        for bulk in _bulks(documents, version):
            self._nodes.ask(
                "POST",
                f"/{writing_alias(self._index)}/_bulk",
                bulk,
                seconds=WRITE_SECONDS,
                timeout="5s",  # for a shard that has no primary
                refresh=refresh,
                require_alias="true",
                filter_path="error,errors,items.*.status,items.*.error",
            )


def _bulks(documents: _Documents, version: int) -> Iterator[bytes]:
    encoder, bulk = msgspec.json.Encoder(), bytearray()
    for key, document in documents:
        action = {"index": {"_id": str(key), "version": version, "version_type": "external_gte"}}
        bulk += encoder.encode_lines([action, document])
        if len(bulk) >= _BULK_BYTES:
            yield bytes(bulk)
            bulk.clear()
    if bulk:
        yield bytes(bulk)
