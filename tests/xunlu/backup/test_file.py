import json
import random
import zipfile
from datetime import UTC, datetime

import pytest

from xunlu.backup.file import drafting, reading
from xunlu.errors import ConflictError, InvalidInputError

MADE = datetime(2026, 3, 10, tzinfo=UTC)
CONTENT = random.Random(1).randbytes(300)


@pytest.fixture
def path(tmp_path):
    with drafting(tmp_path / "backup.zip") as draft:
        with draft.add("index/tetrads.db") as file:
            file.write(CONTENT)
        draft.finish(MADE, {"tetrads.tetrads": 3}, samples=True)
    return tmp_path / "backup.zip"


def read(path):
    with reading(path) as (manifest, archive):
        return manifest, [archive.read(file) for file in manifest.files]


def test_it_reads_back_and_is_private(path):
    manifest, contents = read(path)
    assert (manifest.made, manifest.rows, manifest.samples) == (MADE, {"tetrads.tetrads": 3}, True)
    assert contents == [CONTENT]
    assert path.stat().st_mode & 0o777 == 0o600


def test_a_cut_at_any_byte_is_refused(path):
    whole = path.read_bytes()
    for length in range(len(whole)):
        path.write_bytes(whole[:length])
        with pytest.raises(InvalidInputError, match="cut short"):
            read(path)


def test_a_flip_of_any_byte_is_refused_or_harmless(path):
    whole, expected, refused = path.read_bytes(), read(path), 0
    for at in range(len(whole)):
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :])
        try:
            assert read(path) == expected
        except InvalidInputError:
            refused += 1
    assert refused > len(CONTENT)


@pytest.mark.parametrize(
    ("change", "error", "words"),
    [
        (None, InvalidInputError, "no manifest"),
        ({"files": ["index/tetrads.db", "index/routes.db"]}, InvalidInputError, "routes.db"),
        ({"rows": "many"}, InvalidInputError, "damaged"),
        ({"format": 2, "rows": "many"}, ConflictError, "has format 2"),
    ],
)
def test_a_manifest_that_does_not_fit_is_refused(path, change, error, words):
    with zipfile.ZipFile(path) as archive:
        manifest = json.loads(archive.read("xunlu-backup.json"))
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("index/tetrads.db", CONTENT)
        if change:
            archive.writestr("xunlu-backup.json", json.dumps(manifest | change))
    with pytest.raises(error, match=words):
        read(path)


def test_an_interrupted_backup_leaves_the_last_one(path):
    whole = path.read_bytes()
    with pytest.raises(KeyboardInterrupt), drafting(path):
        raise KeyboardInterrupt
    assert list(path.parent.iterdir()) == [path]
    assert path.read_bytes() == whole


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(ConflictError, match="Cannot write"), drafting(tmp_path / "no" / "b.zip"):
        pass
