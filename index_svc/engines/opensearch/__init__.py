"""OpenSearch, the engine whose texts all replicas share.

Searches go to the alias `NAME-SOURCE-vFORMAT`, so that no replica can read the texts of another
database or format. Writes go to a second alias, which is the index's own for life. A write to the
name of a deleted index would create a new one, which would pass for whole.
"""

import hashlib
import logging
import re
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from index_svc import fields
from index_svc.engines.opensearch.layout import definition
from index_svc.engines.opensearch.nodes import WRITE_SECONDS, Nodes, TextsLostError
from index_svc.engines.opensearch.snapshot import Snapshot
from index_svc.engines.opensearch.texts import CHECKPOINT, Texts, writing_alias
from xunlu.errors import XunluError
from xunlu.settings import Settings

__all__ = ["OpenSearchEngine", "Texts", "TextsLostError"]

_POINT_KEPT = "30m"
"""How long a point in time outlives a replica that died holding it."""

log = logging.getLogger(__name__)


class OpenSearchEngine(Texts):
    """It writes to the index that it last built or asked `applied` of.

    Changes since one index's checkpoint would leave a gap in another that had taken its place.
    """

    def __init__(self, settings: Settings, source: str) -> None:
        """`source` is the identity of the database."""
        self._name = settings.opensearch_index
        self._family = f"{self._name}-{hashlib.sha256(source.encode()).hexdigest()[:12]}"
        self._alias = f"{self._family}-v{fields.FORMAT}"
        self._definition = definition(settings.opensearch_shards, settings.opensearch_replicas)
        super().__init__(Nodes(settings), self._alias)

    def applied(self) -> int | None:
        """The sequence number up to which texts are searchable, or None if there is no index."""
        path = f"/{self._alias}/_doc/{CHECKPOINT}"
        with suppress(TextsLostError):
            if found := self._nodes.ask("GET", path, preference="_local"):
                self._index = found["_index"]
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
            self._definition | {"aliases": {writing_alias(index): {}}},
            seconds=WRITE_SECONDS,
            tolerated="resource_already_exists_exception",
        )
        draft = Texts(self._nodes, index)
        draft.write([], [], 0)
        yield draft
        swap = [
            {"remove": {"index": f"{self._alias}-*", "alias": self._alias}},
            {"add": {"index": index, "alias": self._alias}},
        ]
        self._nodes.ask("POST", "/_aliases", {"actions": swap}, seconds=WRITE_SECONDS)
        self._index = index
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
        """Green; yellow while a shard lacks a copy; red without a shard, a manager or an answer."""
        with suppress(XunluError):
            path = f"/_cluster/health/{self._alias}"
            found = self._nodes.ask("GET", path, seconds=2, local="true", timeout="0s")
            return str(found["status"])
        return "red"

    def discard(self) -> None:
        """Drop the indexes of this database, in every format."""
        self._drop(self._nodes.ask("GET", f"/{self._family}-v*/_alias"))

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
        named = re.compile(rf"{self._family}-v(\d+)-\w+")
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
