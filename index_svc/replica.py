"""An engine kept in step with the source database, by the sequence number it last applied."""

import logging
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain, islice
from typing import TYPE_CHECKING

from index_svc import fields
from index_svc.cache import Cache, Checkpoint, claim_cache
from index_svc.engines import EVERYTHING, Engine, Snapshot
from index_svc.history import ReplacedError
from index_svc.progress import Progress
from index_svc.source import Source
from xunlu.database import Storage
from xunlu.errors import UnavailableError
from xunlu.settings import Settings
from xunlu.v1.index_pb2 import Change

if TYPE_CHECKING:
    from index_svc.shared_texts import SharedTexts

_ROWS_A_READ = 1_000
_CHANGES_A_COMMIT = 2_000

log = logging.getLogger(__name__)


class Replica:
    """Opening it catches up or, if the engine's files cannot be trusted, rebuilds them."""

    engine: Engine
    applied: int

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
        is_whole = source.sequence() == self.applied
        while not is_whole:
            self.progress.pause(0)
            changes, is_whole = _next_changes(source, self.applied)
            if not changes:
                break
            latest = max(change.sequence for change in changes.values())
            relinked = sorted(set(source.relinked(self.applied, latest)) - changes.keys())
            with self._cache.writing():
                self.engine.write([*changes, *relinked], _rows(source, changes, relinked))
                self._cache.save(Checkpoint(fields.FORMAT, source.history.identity, latest))
            source.history.witness(latest)
            self.applied = latest
        # The database keeps only each tetrad's last change. Until the end is reached, an old
        # tetrad may be missing because its change has moved on.
        self.progress.settle(self.applied)

    def _open(self, applied: int) -> None:
        self.applied = applied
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
                from index_svc.shared_texts import SharedTexts  # others start without its client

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


def _next_changes(source: Source, after: int) -> tuple[dict[int, Change], bool]:
    """The changes for one commit, and whether they are the last."""
    changes: dict[int, Change] = {}
    for page in source.pages(after):
        changes |= page
        if len(changes) >= _CHANGES_A_COMMIT:
            return changes, False
    return changes, True


def _rows(source: Source, changes: dict[int, Change], relinked: list[int]) -> Iterator[fields.Row]:
    written = ((number, each.entry) for number, each in changes.items() if not each.withdrawn)
    entries = chain(written, source.entries(relinked))
    while page := dict(islice(entries, _ROWS_A_READ)):
        links = source.links(page)
        for number, entry in page.items():
            yield fields.Row(number, entry, links.get(number))
