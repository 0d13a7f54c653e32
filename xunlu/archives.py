"""Compressed files, unpacked within a limit."""

import bz2
import gzip
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path
from typing import IO

from xunlu.errors import RefusedError
from xunlu.files import temporary_file
from xunlu.limits import MAX_FILE_BYTES, MIB
from xunlu.packing import ZstdError

ZIP_MAGIC = b"PK\x03\x04"
OLE_MAGIC = b"\xd0\xcf\x11\xe0"
"""Of .xls and .doc, and of any Office file with a password."""
MAX_SHRINKAGE = 200
"""Tables and maps shrink 5 to 30 times."""

DAMAGE = (zipfile.BadZipFile, EOFError, zlib.error, ZstdError)
"""What unpacking raises, by whichever method a member says it was packed."""


def first_bytes(path: Path, count: int = 8) -> bytes:
    with path.open("rb") as file:
        return file.read(count)


@contextmanager
def unpacked(path: Path) -> Iterator[Path]:
    """The file itself, or a plain copy if its bytes are gzip's or bzip2's, whatever its name."""
    magic = first_bytes(path)
    if not magic.startswith((b"\x1f\x8b", b"BZh")):
        yield path
        return
    opener = bz2.open if magic.startswith(b"BZh") else gzip.open
    with opener(path) as source, plain_copy(source, path) as copy:
        yield copy


@contextmanager
def open_zip(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        archive = zipfile.ZipFile(path)
    except (*DAMAGE, NotImplementedError, UnicodeError) as error:
        raise _damaged(error) from error
    with archive:
        # zipfile reads no further than a member's stated size, so the sum can be trusted.
        _check_size(sum(member.file_size for member in archive.infolist()), path)
        if any(member.header_offset < 0 for member in archive.infolist()):
            raise _damaged(zipfile.BadZipFile("a member begins before the file does"))
        if any(member.flag_bits & 1 for member in archive.infolist()):
            raise RefusedError("encrypted", "it needs a password. Save it without one")
        try:
            yield archive
        except (zipfile.BadZipFile, NotImplementedError) as error:
            raise _damaged(error) from error


@contextmanager
def plain_copy(source: IO[bytes] | BufferedIOBase, archive: Path) -> Iterator[Path]:
    """A temporary file of what is being unpacked from an archive."""
    with temporary_file() as (copy, path):
        while data := _read(source):
            copy.write(data)
            _check_size(copy.tell(), archive)
        copy.flush()
        yield path


def _read(source: IO[bytes] | BufferedIOBase) -> bytes:
    try:
        return source.read(MIB)
    except (*DAMAGE, OSError) as error:
        raise _damaged(error) from error


def _check_size(size: int, archive: Path) -> None:
    limit = min(MAX_FILE_BYTES, max(32 * MIB, MAX_SHRINKAGE * archive.stat().st_size))
    if size > limit:
        raise RefusedError(
            "too_large", f"it unpacks to over {limit // MIB} MB, the limit for a file of its size"
        )


def _damaged(error: Exception) -> RefusedError:
    return RefusedError("bad_archive", f"it is damaged or cut short ({error})")
