"""JSON too large to hold, read a value at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import ijson  # type: ignore[import-untyped]

from xunlu.errors import InvalidInputError
from xunlu.files import open_text

_CHUNK_CHARACTERS = 1 << 16
_MAX_DEPTH = 32


def values_at(path: Path, prefix: str) -> Iterator[Any]:
    """The values at an ijson prefix: "features.item" gives each of the features."""
    with _source(path) as source:
        yield from ijson.items(source, prefix, use_float=True, multiple_values=True)


def opening_members(path: Path, until: tuple[str, ...]) -> dict[str, str]:
    """The outer object's keys and strings, by prefix, as far as the first key in `until`."""
    members: dict[str, str] = {}
    with _source(path) as source:
        # Without `use_float`, an integer of thousands of digits crashes ijson's C parser.
        for prefix, event, value in ijson.parse(source, use_float=True, multiple_values=True):
            if prefix.count(".") > _MAX_DEPTH:
                raise InvalidInputError("it is nested too deeply to be GeoJSON")
            if event == "string":
                members[prefix] = value
            elif not prefix and event == "map_key":
                members[value] = ""
            if not prefix and (value in until or event in ("start_array", "end_map")):
                break
    return members


@contextmanager
def _source(path: Path) -> Iterator[object]:
    with open_text(path) as file:
        chunks = iter(partial(file.read, _CHUNK_CHARACTERS), "")
        try:
            yield ijson.from_iter(chunk.encode() for chunk in chunks)
        except (ijson.JSONError, UnicodeError) as error:
            cause = str(error).partition("\n")[0][:80]
            raise InvalidInputError(f"it is not valid JSON, or is cut short ({cause})") from error
