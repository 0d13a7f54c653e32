"""The backup file: a ZIP of the stores, laid out as in a data directory, and a manifest."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import msgspec

from xunlu.archives import DAMAGE
from xunlu.errors import ConflictError, InvalidInputError

FORMAT = 1

_MANIFEST = "xunlu-backup.json"
_MAX_MANIFEST_BYTES = 1 << 20


class _Versioned(msgspec.Struct):
    format: int


class Manifest(_Versioned):
    made: datetime
    files: list[str]
    rows: dict[str, int]
    samples: bool
    """Whether the data is the demo's, which is made up."""


class Draft:
    """A backup being written."""

    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive

    def add(self, file: str) -> IO[bytes]:
        return self._archive.open(file, "w", force_zip64=True)

    def finish(self, made: datetime, rows: dict[str, int], samples: bool) -> None:
        manifest = Manifest(FORMAT, made, self._archive.namelist(), rows, samples)
        self._archive.writestr(_MANIFEST, msgspec.json.format(msgspec.json.encode(manifest)))


@contextmanager
def drafting(path: Path) -> Iterator[Draft]:
    """The file appears whole or not at all, and only its owner may read it."""
    try:
        with tempfile.TemporaryDirectory(".partial", f"{path.name}.", path.parent) as folder:
            draft = Path(folder, path.name)
            draft.touch(0o600)
            with draft.open("wb") as file:
                with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
                    yield Draft(archive)
                file.flush()
                os.fsync(file)
            draft.replace(path)
    except OSError as error:
        raise ConflictError(f"Cannot write {path}: {error.strerror}.") from error


@contextmanager
def reading(path: Path) -> Iterator[tuple[Manifest, ZipFile]]:
    """Open a backup, after checking every byte of it."""
    with _judging(path):
        archive = ZipFile(path)
    with archive:
        with _judging(path):
            manifest = _manifest(path, archive)
            if odd := set(archive.namelist()) ^ {_MANIFEST, *manifest.files}:
                raise BadZipFile(f"it and its manifest disagree about {min(odd)}")
            if damaged := archive.testzip():
                raise BadZipFile(f"{damaged} fails its checksum")
        yield manifest, archive


def _manifest(path: Path, archive: ZipFile) -> Manifest:
    if _MANIFEST not in archive.namelist():
        raise BadZipFile("it has no manifest")
    with archive.open(_MANIFEST) as member:
        text = member.read(_MAX_MANIFEST_BYTES)
    if (found := msgspec.json.decode(text, type=_Versioned).format) > FORMAT:
        raise ConflictError(
            f"{path} has format {found}, and this Xunlu reads format {FORMAT}. "
            "Use the release that wrote it, or a later one."
        )
    return msgspec.json.decode(text, type=Manifest)


@contextmanager
def _judging(path: Path) -> Iterator[None]:
    try:
        yield
    except (*DAMAGE, OSError, RuntimeError, ValueError, msgspec.DecodeError) as error:
        raise InvalidInputError(
            f"{path} is damaged, cut short or not a backup of Xunlu: {error}."
        ) from error
