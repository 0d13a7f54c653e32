"""Folders for stores in transit. They are in the data directory, as /tmp is often small."""

import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from xunlu.errors import OverloadedError

TRANSIT = "transit"


@contextmanager
def scratch_folder(directory: Path) -> Iterator[Path]:
    """An empty folder for the length of the block. Any that a killed process left are removed."""
    parent = directory / TRANSIT
    try:
        parent.mkdir(parents=True, exist_ok=True)
        with _locked(parent, fcntl.LOCK_SH), tempfile.TemporaryDirectory(dir=parent) as folder:
            yield Path(folder)
    except OSError as error:
        raise OverloadedError(f"Cannot keep a copy in {parent}: {error.strerror}.") from error
    finally:
        with suppress(OSError), _locked(parent, fcntl.LOCK_EX | fcntl.LOCK_NB):  # if none is in use
            for left in parent.iterdir():
                shutil.rmtree(left)


@contextmanager
def _locked(folder: Path, how: int) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, how)
        yield
    finally:
        os.close(descriptor)
