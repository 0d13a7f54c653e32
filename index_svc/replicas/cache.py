"""The folder of one replica's engine. All that it holds can be rebuilt from the source database."""

import fcntl
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import msgspec

from xunlu.database import Storage
from xunlu.errors import OverloadedError, UnavailableError
from xunlu.limits import MIB

_NEARLY_FULL = 64 * MIB


class Checkpoint(msgspec.Struct):
    format: int
    source: str
    sequence: int


class LostCacheError(UnavailableError):
    """The folder was deleted, and another replica may have made one of the same name."""


class Cache:
    def __init__(self, folder: Path, lock: Path) -> None:
        self.folder = folder
        self._lock = lock
        self._locked = lock.stat()
        self._checkpoint = folder / "checkpoint.json"

    def checkpoint(self) -> Checkpoint:
        """Raises OSError or ValueError if it is missing or damaged."""
        try:
            return msgspec.json.decode(self._checkpoint.read_bytes(), type=Checkpoint)
        except msgspec.DecodeError as error:
            raise ValueError(f"its checkpoint is damaged: {error}") from error

    def save(self, checkpoint: Checkpoint) -> None:
        draft = self._checkpoint.with_suffix(".new")
        draft.write_bytes(msgspec.json.encode(checkpoint))
        draft.replace(self._checkpoint)

    def clear(self) -> None:
        self._checkpoint.unlink(missing_ok=True)  # first, in case of a crash
        for path in set(self.folder.iterdir()) - {self._lock}:
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()

    def check(self) -> None:
        if not (self._lock.exists() and os.path.samestat(self._lock.stat(), self._locked)):
            raise LostCacheError(f"The index's cache in {self.folder} was deleted.")

    def is_nearly_full(self) -> bool:
        return shutil.disk_usage(self.folder).free < _NEARLY_FULL

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Tell a full disk from damage, which Tantivy's errors do not."""
        self.check()
        try:
            yield
        except (OSError, ValueError) as error:
            self.check()
            if self.is_nearly_full():
                raise OverloadedError(
                    f"The disk of {self.folder} is full. Free some space, then try again."
                ) from error
            raise


@contextmanager
def claim_cache(storage: Storage, engine: str) -> Iterator[Cache]:
    """Replicas may share a data directory, so each takes the first folder that no other has."""
    for folder in _folders(storage, engine):
        folder.mkdir(parents=True, exist_ok=True)
        with (path := folder / "replica.lock").open("w") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                continue
            yield Cache(folder, path)
            return


def _folders(storage: Storage, engine: str) -> Iterator[Path]:
    index = storage.directory / "index"
    if not storage.shared:
        yield index / engine
    for number in count(1):
        yield index / "replicas" / f"{engine}-{number}"
