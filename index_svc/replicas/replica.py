"""An engine kept in step with the source database, by the sequence number it last applied."""

import logging
import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING

from more_itertools import chunked

from index_svc import fields
from index_svc.engines import EVERYTHING, Engine, Snapshot
from index_svc.replicas.cache import Cache, Checkpoint, claim_cache
from index_svc.replicas.progress import Progress
from index_svc.source.database import Source
from index_svc.source.history import ReplacedError
from xunlu.database import Storage
from xunlu.errors import UnavailableError
from xunlu.settings import Settings
from xunlu.v1.index_pb2 import Entry

if TYPE_CHECKING:
    from index_svc.replicas.shared_texts import SharedTexts

_ROWS_A_READ = 1_000
_CHANGES_A_COMMIT = 20_000

log = logging.getLogger(__name__)


class Replica:
    """Opening it catches up or, if the engine's files cannot be trusted, rebuilds them."""

    engine: Engine
    applied: int
    staged: int
    """How far the engine has been written. Its next commit shows that much."""

    def __init__(
        self, name: str, cache: Cache, source: Source, shared: "SharedTexts | None"
    ) -> None:
        self.shared = shared
        self.progress = Progress()
        self.name = name
        self._cache = cache
        self._source = source
        self._applying = threading.Lock()
        try:
            self._open(self._read_checkpoint())
        except (OSError, ValueError) as error:
            if source.sequence():
                log.warning("building the %s index from the source database: %s", name, error)
            cache.clear()
            self._open(0)

    def catch_up(self) -> None:
        """Apply all that is committed. To apply a change twice, after a crash, is harmless."""
        with self._applying, self._reporting():
            self._cache.check()
            self._apply(self._source)

    def stage(self) -> None:
        """Do the most of catching up, and leave the commit for later."""
        with self._applying, self._reporting():
            self._stage(self._source)

    def is_sound(self) -> bool:
        """Whether a later commit can be counted on."""
        with suppress(OSError):
            return not (self.progress.fault or self._cache.is_nearly_full())
        return False

    @contextmanager
    def frozen(self) -> Iterator[tuple[Snapshot, Source]]:
        """The engine and the database at one sequence number, whatever is written meanwhile."""
        with ExitStack() as held:
            with self._applying:
                source = held.enter_context(self._source.frozen())
                with self._reporting():
                    self._apply(source)
                snapshot = held.enter_context(self.engine.snapshot(pinned=True))
            yield snapshot, source

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        with self.progress.attempt():
            try:
                yield
            except (OSError, ValueError) as error:
                raise UnavailableError(
                    f"The index cannot write to {self._cache.folder}: {error}"
                ) from error

    def _apply(self, source: Source) -> None:
        self._stage(source)
        self._commit()
        # The database keeps only each tetrad's last change. Until the end is reached, an old
        # tetrad may be missing because its change has moved on.
        self.progress.settle(self.applied)

    def _stage(self, source: Source) -> None:
        for page in source.pages(self.staged) if source.sequence() != self.staged else ():
            self.progress.pause(0)
            latest = max(change.sequence for change in page.values())
            written = {number: each.entry for number, each in page.items() if not each.withdrawn}
            relinked = sorted(set(source.relinked(self.staged, latest)) - page.keys())
            with self._writing():
                self.engine.write(page, _rows(source, written))
                for some in chunked(source.entries(relinked), _ROWS_A_READ):
                    self.engine.relink(_rows(source, dict(some)))
            source.history.witness(latest)
            self.staged = latest
            if self.staged - self.applied >= _CHANGES_A_COMMIT:
                self._commit()

    def _commit(self) -> None:
        if self.staged > self.applied:
            checkpoint = Checkpoint(fields.FORMAT, self._source.history.identity, self.staged)
            with self._writing():
                self.engine.commit()
                self._cache.save(checkpoint)
            self.applied = self.staged

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """After a failure, all that was staged is staged again."""
        with self._cache.writing():
            try:
                yield
            except BaseException:
                self.staged = self.applied
                self.engine.rollback()
                raise

    def _open(self, applied: int) -> None:
        self.applied = self.staged = applied
        self._source.history.witness(applied)
        with self._cache.writing():
            self.engine = Engine(self.name, self._cache.folder, self.shared)
        try:
            self._apply(self._source)
            if applied and not self._holds_all():
                raise ValueError("it does not hold what its checkpoint says")
        except BaseException:
            self.engine.close()
            raise

    def _holds_all(self) -> bool:
        with self.engine.snapshot() as snapshot:
            held = self.engine.size if self.shared else snapshot.count(EVERYTHING)
        is_equal = held == self._source.count()
        return is_equal or self._source.sequence() != self.applied  # a write may explain it

    def _read_checkpoint(self) -> int:
        found = self._cache.checkpoint()
        if found.format != fields.FORMAT:
            raise ValueError(f"it has format {found.format}, not {fields.FORMAT}")
        if found.source != self._source.history.identity:
            raise ValueError("it was built from another database")
        return found.sequence


@contextmanager
def open_replica(settings: Settings, storage: Storage, source: Source) -> Iterator[Replica]:
    with claim_cache(storage, settings.engine) as cache, ExitStack() as opened:

        def start() -> Replica:
            shared = None
            if settings.engine == "opensearch":
                from index_svc.replicas.shared_texts import (
                    SharedTexts,  # others start without its client
                )

                shared = SharedTexts(settings, storage, source)
                opened.callback(shared.close)
                shared.mend(verify=True)
            replica = Replica(settings.engine, cache, source, shared)
            opened.callback(replica.engine.close)
            return replica

        try:
            replica = start()
        except ReplacedError:
            log.warning("the source database lacks changes that were applied: it has gone back")
            opened.close()
            source.history.renew()
            replica = start()
        yield replica


def _rows(source: Source, entries: Mapping[int, Entry]) -> list[fields.Row]:
    links = source.links(entries)
    return [fields.Row(number, entry, links.get(number)) for number, entry in entries.items()]
