"""A short, seeded run of the fuzzer, and the kinds of input that longer runs have found."""

import io
import random
import zipfile
from contextlib import suppress

import pytest

from benchmarks.fuzz.targets import SAMPLES, open_parsers, write_input
from xunlu.errors import InvalidInputError
from xunlu.shapes import from_geojson


@pytest.fixture(scope="module")
def parsers(tmp_path_factory):
    with open_parsers(tmp_path_factory.mktemp("fuzz")) as opened:
        yield opened


@pytest.mark.filterwarnings("ignore:overflow encountered")  # of 1e999, which is then refused
@pytest.mark.parametrize("target", SAMPLES)
def test_mutated_input_is_read_or_refused(parsers, target, tmp_path):
    chance, read = random.Random(1), 0
    for _ in range(100):
        with suppress(InvalidInputError):
            getattr(parsers, target)(write_input(target, tmp_path, chance))
            read += 1
    assert read > 5


def zipped(change):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("word/document.xml", "<w:p/>")
    return change(packed.getvalue())


DEEP_WKT = "GEOMETRYCOLLECTION(" * 200_000 + "POINT(110 25)" + ")" * 200_000


@pytest.mark.parametrize(
    ("target", "name", "content", "cause"),
    [
        ("maps", "a.json", b'{"id": %b}' % (b"9" * 5000), "not valid JSON"),
        ("maps", "a.csv", f"name,wkt\na,{DEEP_WKT}\n".encode(), "malformed"),
        ("documents", "a.docx", zipped(lambda data: data[:8] + data[9:]), "damaged"),
        ("documents", "a.docx", zipped(lambda d: d.replace(b"\3\x14\0", b"\3\x63\0")), "damaged"),
    ],
    ids=["long number", "deep collection", "lost byte", "unknown zip version"],
)
def test_a_file_that_would_crash_its_library_is_refused(
    parsers, tmp_path, target, name, content, cause
):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InvalidInputError, match=cause):
        getattr(parsers, target)(tmp_path / name)


def test_a_collection_too_deep_for_geos_is_malformed():
    nested = '{"type": "GeometryCollection", "geometries": ['
    assert from_geojson(nested * 3 + "]}" * 3).is_empty
    assert from_geojson(nested * 200_000 + "]}" * 200_000) is None
