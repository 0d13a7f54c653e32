"""OpenSearch's texts, which all replicas read and whichever needs them first brings up to date."""

import logging
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from index_svc import fields
from index_svc.engines import EVERYTHING
from index_svc.engines.opensearch import OpenSearchEngine, Texts, TextsLostError
from index_svc.replicas.progress import Progress
from index_svc.source.database import Source
from index_svc.source.history import ReplacedError
from xunlu.database import LockTakenError, Storage
from xunlu.errors import XunluError
from xunlu.settings import Settings

_WRITE_POLL_SECONDS = 0.02
_BUILD_POLL_SECONDS = 0.5

log = logging.getLogger(__name__)


class SharedTexts:
    def __init__(self, settings: Settings, storage: Storage, source: Source) -> None:
        self.progress = Progress()
        self._storage = storage
        self._source = source
        self._engine = OpenSearchEngine(settings, source.history.identity)
        self._working = threading.Lock()
        self.snapshot = self._engine.snapshot
        self.health = self._engine.health

    def catch_up(self) -> None:
        """Return once the texts hold all that is committed, by another replica's work or ours."""
        latest = self._source.sequence()
        with self._working, self.progress.attempt():
            while (applied := self._applied()) < latest:
                with self._turn(_WRITE_POLL_SECONDS) as is_ours:
                    if is_ours and (applied := self._applied()) < latest:
                        self._write(self._engine, applied)
            self.progress.settle(applied)

    def mend(self, verify: bool = False) -> None:
        """First build them if they are missing or, with `verify`, not as many as the tetrads."""
        try:
            self.catch_up()
            if not (verify and self._is_unsound()):
                return
        except TextsLostError:
            pass
        with self.progress.attempt():
            self._rebuild()
        self.catch_up()

    def close(self) -> None:
        with suppress(XunluError):
            try:
                self._source.sequence()
            except ReplacedError:
                self._engine.discard()
        self._engine.close()

    def _applied(self) -> int:
        if (applied := self._engine.applied()) is None:
            raise TextsLostError("The OpenSearch index is missing, and is being rebuilt.")
        self._source.history.witness(applied)
        return applied

    def _is_unsound(self) -> bool:
        try:
            applied = self._applied()
            with self.snapshot() as texts:
                differ = texts.count(EVERYTHING) != self._source.count()
        except TextsLostError:
            return True
        return differ and self._source.sequence() == applied  # else a write may explain it

    def _rebuild(self) -> None:
        while self._is_unsound():
            with self._turn(_BUILD_POLL_SECONDS) as is_ours:
                if is_ours and self._is_unsound():
                    if self._source.sequence():
                        log.warning("building the OpenSearch index from the source database")
                    with self._engine.rebuilding() as draft:
                        self._write(draft, 0)
                    return

    @contextmanager
    def _turn(self, pause: float) -> Iterator[bool]:
        """Whether this replica may write. If it may not, the pause has passed.

        The turn only saves work: versions keep a writer that has lost it from doing harm.
        """
        with ExitStack() as held:
            try:
                held.enter_context(self._storage.lock("texts", wait=False))
                is_ours = True
            except LockTakenError:
                self.progress.pause(pause)
                is_ours = False
            yield is_ours

    def _write(self, texts: Texts, after: int) -> None:
        """All later changes go in one write, from one state of the database.

        The database keeps only each tetrad's last change. A checkpoint halfway would claim to hold
        a tetrad whose change had since moved beyond it.
        """
        with self._source.frozen() as source:
            texts.write(source.withdrawn(after), self._texts(source, after), source.sequence())

    def _texts(self, source: Source, after: int) -> Iterator[tuple[int, fields.Text]]:
        for page in source.pages(after):
            self.progress.pause(0)
            for number, change in page.items():
                if not change.withdrawn:
                    yield number, fields.text(change.entry)
