"""OpenSearch, the engine whose texts all replicas share.

A database's texts are behind the alias `NAME-SOURCE-vFORMAT-GENERATION`, so that no replica can
read those of another database or format. Only aliases are written to: a write to a deleted index
would create a new one, which would pass for whole.
"""

import hashlib
import logging
import re
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

import msgspec

from index_svc import fields
from index_svc.engines.bitmap import position
from index_svc.engines.opensearch.layout import Json, definition
from index_svc.engines.opensearch.nodes import WRITE_SECONDS, Nodes, TextsLostError
from index_svc.engines.opensearch.snapshot import Snapshot
from xunlu.errors import XunluError
from xunlu.limits import MIB
from xunlu.settings import Settings

__all__ = ["OpenSearchEngine", "TextsLostError"]

_BULK_BYTES = 5 * MIB
_CHECKPOINT = "checkpoint"
"""The id of an empty document, whose version is the sequence number last applied."""
_POINT_KEPT = "30m"
"""How long a point in time outlives a replica that died holding it."""

log = logging.getLogger(__name__)


class Texts:
    """The texts behind one alias."""

    def __init__(self, nodes: Nodes, alias: str) -> None:
        self._nodes = nodes
        self._alias = alias

    def write(
        self, deleted: Iterable[int], texts: Iterable[tuple[int, fields.Text]], sequence: int
    ) -> None:
        """Bring texts to what they were at a sequence number, unless they are newer already.

        A deleted text leaves an empty document, since OpenSearch soon forgets the version of a
        real deletion, and a writer that was frozen could then bring the text back.
        """
        gone = set(deleted)

        def documents() -> Iterator[tuple[int | str, Json]]:
            for number, text in texts:
                gone.discard(number)
                yield number, {**text, **position(number)}
            yield from ((number, {}) for number in gone)

        self._send(documents(), sequence, refresh="true")
        self._send([(_CHECKPOINT, {})], sequence, refresh="false")

    def _send(
        self, documents: Iterable[tuple[int | str, Json]], version: int, refresh: str
    ) -> None:
        for bulk in _bulks(documents, version):
            self._nodes.ask(
                "POST",
                f"/{self._alias}/_bulk",
                bulk,
                seconds=WRITE_SECONDS,
                timeout="5s",  # for a shard that has no primary
                refresh=refresh,
                require_alias="true",
                filter_path="error,errors,items.*.status,items.*.error",
            )


class OpenSearchEngine(Texts):
    def __init__(self, settings: Settings, source: str, generation: str = "") -> None:
        """`source` identifies the database, and `generation` changes when it is restored."""
        self._name = settings.opensearch_index
        self._family = f"{self._name}-{_digest(source)}"
        self._definition = definition(settings.opensearch_shards, settings.opensearch_replicas)
        super().__init__(Nodes(settings), f"{self._family}-v{fields.FORMAT}-{_digest(generation)}")

    def applied(self) -> int | None:
        """The sequence number up to which texts are searchable, or None if there is no index."""
        with suppress(TextsLostError):
            if found := self._nodes.ask(
                "GET", f"/{self._alias}/_doc/{_CHECKPOINT}", preference="_local"
            ):
                return int(found["_version"])
        return None

    @contextmanager
    def rebuilding(self) -> Iterator[Texts]:
        """An empty index, which takes the place of the live one when the block ends well."""
        outdated = self._outdated()
        self._drop(name for name, is_read in outdated.items() if not is_read)
        index = f"{self._alias}-{secrets.token_hex(4)}"
        self._nodes.ask(
            "PUT",
            f"/{index}",
            self._definition | {"aliases": {f"{index}-draft": {}}},
            seconds=WRITE_SECONDS,
            tolerated="resource_already_exists_exception",
        )
        draft = Texts(self._nodes, f"{index}-draft")
        draft.write([], [], 0)
        yield draft
        swap = [
            {"remove": {"index": f"{self._alias}-*", "alias": self._alias}},
            {"add": {"index": index, "alias": self._alias}},
        ]
        self._nodes.ask("POST", "/_aliases", {"actions": swap}, seconds=WRITE_SECONDS)
        self._drop(outdated)

    @contextmanager
    def snapshot(self, pinned: bool = False) -> Iterator[Snapshot]:
        """Unless it is pinned it sees later writes, but also outlasts the death of a node."""
        if not pinned:
            yield Snapshot(self._nodes, self._alias)
            return
        path = "/_search/point_in_time"
        point = self._nodes.ask(
            "POST",
            f"/{self._alias}{path}",
            keep_alive=_POINT_KEPT,
            allow_partial_pit_creation="false",
        )["pit_id"]
        try:
            yield Snapshot(self._nodes, self._alias, point)
        finally:
            with suppress(XunluError):
                self._nodes.ask("DELETE", path, {"pit_id": [point]})

    def health(self) -> str:
        """Green; yellow while a shard lacks a copy; red if one is missing or no node answers."""
        with suppress(XunluError):
            path = f"/_cluster/health/{self._alias}"
            return str(
                self._nodes.ask("GET", path, seconds=2, local="true", timeout="0s")["status"]
            )
        return "red"

    def close(self) -> None:
        self._nodes.close()

    def _outdated(self) -> dict[str, bool]:
        """The indexes that a new one replaces, and whether each may be read until it does.

        Later formats and the last earlier one stay, for the replicas that run another version.
        """
        indexes = self._nodes.ask("GET", f"/{self._name}-*/_alias")
        if others := [name for name in indexes if not name.startswith(self._family)]:
            log.warning(
                "OpenSearch also holds %s, built from another database or before a restore. "
                "Delete what no installation uses.",
                ", ".join(others),
            )
        named = re.compile(rf"{self._family}-v(\d+)-\w+-\w+")
        formats = {name: int(found[1]) for name in indexes if (found := named.fullmatch(name))}
        earlier = max((each for each in formats.values() if each < fields.FORMAT), default=0)
        return {
            name: name.rpartition("-")[0] in indexes[name]["aliases"]
            for name, each in formats.items()
            if each == fields.FORMAT or each < earlier
        }

    def _drop(self, indexes: Iterable[str]) -> None:
        for index in indexes:
            self._nodes.ask("DELETE", f"/{index}", seconds=WRITE_SECONDS, ignore_unavailable="true")


def _bulks(documents: Iterable[tuple[int | str, Json]], version: int) -> Iterator[bytes]:
    encoder, bulk = msgspec.json.Encoder(), bytearray()
    for key, document in documents:
        action = {"index": {"_id": str(key), "version": version, "version_type": "external_gte"}}
        bulk += encoder.encode_lines([action, document])
        if len(bulk) >= _BULK_BYTES:
            yield bytes(bulk)
            bulk.clear()
    if bulk:
        yield bytes(bulk)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]
