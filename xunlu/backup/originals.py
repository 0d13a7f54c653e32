"""The stores of a data directory that is at rest, read straight from their files."""

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from xunlu.backup.calls import STORING
from xunlu.database import claim_file
from xunlu.errors import ConflictError

_SUFFIXES = (".db", ".sqlite")


@contextmanager
def claiming(directory: Path) -> Iterator[list[str]]:
    """Keep services off the stores, and yield their files' paths within the directory.

    They are not opened as stores, so they keep their format, and their release can still read them.
    """
    inside = (path for service in STORING for path in sorted(directory.glob(f"{service}/*")))
    paths = [path for path in inside if path.suffix in _SUFFIXES]
    with ExitStack() as claims:
        for path in paths:
            claims.enter_context(claim_file(path))
            _make_whole(path)
        yield [path.relative_to(directory).as_posix() for path in paths]


def fingerprint(directory: Path, files: list[str]) -> str:
    """The same for as long as nothing is written to the stores."""
    whole = hashlib.sha256()
    for file in files:
        with (directory / file).open("rb") as content:
            whole.update(hashlib.file_digest(content, "sha256").digest())
    return whole.hexdigest()[:16]


def _make_whole(path: Path) -> None:
    """After a crash, the latest commits are in a log beside the file."""
    try:
        with closing(sqlite3.connect(path)) as connection:
            [(busy, *_)] = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    except sqlite3.Error as error:
        raise ConflictError(f"Cannot open {path}: {error}.") from error
    if busy:
        raise ConflictError(f"{path} is in use by another program. Close it, then try again.")
