"""OpenSearch's texts, which all replicas read and whichever needs them first brings up to date."""

import logging
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from index_svc import fields
from index_svc.engines import EVERYTHING
from index_svc.engines.opensearch import OpenSearchEngine, Texts, TextsLostError
from index_svc.history import ReplacedError
from index_svc.progress import Progress
from index_svc.source import Source
from xunlu.database import Storage
from xunlu.errors import ConflictError, XunluError
from xunlu.settings import Settings

TURN_SECONDS = 2.0
"""Then a second replica may write, in case the first has frozen. Versions make that harmless."""
_PAUSE_SECONDS = 0.02

log = logging.getLogger(__name__)


class SharedTexts:
    """One thread of a replica calls at a time, apart from `snapshot` and `health`."""

    def __init__(
        self, settings: Settings, storage: Storage, source: Source, progress: Progress
    ) -> None:
        self._storage = storage
        self._source = source
        self._engine = OpenSearchEngine(settings, source.history.identity)
        self._pause = progress.pause
        self._applied = 0
        self.snapshot = self._engine.snapshot
        self.health = self._engine.health

    def reach(self, sequence: int) -> None:
        """Return once the texts are as new as this, by another replica's work or by ours."""
        impatient = time.monotonic() + TURN_SECONDS
        while self._applied < sequence and self._look() < sequence:
            names = ["texts", "texts relief"] if time.monotonic() > impatient else ["texts"]
            with self._turn(names) as is_ours:
                if is_ours and self._look() < sequence:
                    self._write(self._engine, self._applied)

    def ensure(self, verify: bool = False) -> None:
        """Build the texts if they are missing or, with `verify`, not as many as the tetrads."""
        while self._is_wanting(verify):
            with self._turn(["texts"]) as is_ours:
                if is_ours and self._is_wanting(verify):
                    if self._source.sequence():
                        log.warning("building the OpenSearch index from the source database")
                    with self._engine.rebuilding() as draft:
                        self._write(draft, 0)
                    return

    def close(self) -> None:
        with suppress(XunluError):
            try:
                self._source.sequence()
            except ReplacedError:
                self._engine.discard()
        self._engine.close()

    def _look(self) -> int:
        if (applied := self._engine.applied()) is None:
            self._applied = 0
            raise TextsLostError("The OpenSearch index is missing, and is being rebuilt.")
        self._source.history.witness(applied)
        self._applied = applied
        return applied

    def _is_wanting(self, verify: bool) -> bool:
        try:
            applied = self._look()
            if not verify:
                return False
            with self.snapshot() as texts:
                differ = texts.count(EVERYTHING) != self._source.count()
        except TextsLostError:
            return True
        return differ and self._source.sequence() == applied  # else a write may explain it

    @contextmanager
    def _turn(self, locks: list[str]) -> Iterator[bool]:
        """Whether one of these locks was free. If none was, a moment has passed."""
        with ExitStack() as held:
            for name in locks:
                with suppress(ConflictError):
                    held.enter_context(self._storage.lock(name, wait=False))
                    break
            else:
                self._pause(_PAUSE_SECONDS)
                yield False
                return
            yield True

    def _write(self, texts: Texts, after: int) -> None:
        """All later changes go in one write, from one state of the database.

        The database keeps only each tetrad's last change. A checkpoint halfway would claim to hold
        a tetrad whose change had since moved beyond it.
        """
        with self._source.frozen() as source:
            sequence = source.sequence()
            texts.write(source.withdrawn(after), self._texts(source, after), sequence)
        self._applied = sequence

    def _texts(self, source: Source, after: int) -> Iterator[tuple[int, fields.Text]]:
        for page in source.pages(after):
            self._pause(0)
            for number, change in page.items():
                if not change.withdrawn:
                    yield number, fields.text(change.entry)
