"""JSON: one document a line, or one for each object of an array."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TextIO

from crawler_svc.formats.record import Record, to_document
from crawler_svc.inputs import too_large
from xunlu.errors import RefusedError
from xunlu.files import UNDECODED, open_text
from xunlu.limits import MAX_DOCUMENT_BYTES, MIB
from xunlu.v1.document_pb2 import Document

MAX_LINE_LENGTH = 3 * MAX_DOCUMENT_BYTES
"""Room for the largest document, written in escapes."""

_STRING_OR_BRACE = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[{}]', re.DOTALL)
_BETWEEN_OBJECTS = " \t\r\n,[]\ufeff"
# Some tools leave control characters unescaped, and pandas writes a gap as NaN.
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)


def read(path: Path) -> Iterator[Record]:
    return _read(path, lambda file: enumerate(_lines(file), 1))


def read_objects(path: Path) -> Iterator[Record]:
    return _read(path, _objects)


def _read(path: Path, split: Callable[[TextIO], Iterator[tuple[int, str]]]) -> Iterator[Record]:
    size = path.stat().st_size
    with open_text(path, errors="surrogateescape") as file:
        for number, line in split(file):
            if line.isspace():
                continue
            share = file.buffer.tell() / size
            try:
                yield Record(_document(line), number, share)
            except RefusedError as error:
                yield Record(error, number, share)


def _lines(file: TextIO) -> Iterator[str]:
    """Yield each line, or only the start of one that is too long to hold."""
    while line := file.readline(MAX_LINE_LENGTH):
        yield line
        while len(line) == MAX_LINE_LENGTH and not line.endswith("\n"):
            line = file.readline(MAX_LINE_LENGTH)


def _objects(file: TextIO) -> Iterator[tuple[int, str]]:
    """Each outermost {…} and its line. Only braces are matched, so a fault stays in its object."""
    text, line = "", 1
    while True:
        chunk = file.read(max(MIB, len(text)))
        text += chunk
        start = 0
        for end in [*_object_edges(text), *([] if chunk else [len(text)])]:
            part, start = text[start:end], end
            if value := part.strip(_BETWEEN_OBJECTS):
                yield line + part.count("\n", 0, part.index(value[0])), value
            line += part.count("\n")
        text = text[start:]
        if len(text) > MAX_LINE_LENGTH:
            raise too_large(f"The object at line {line}")
        if not chunk:
            return


def _object_edges(text: str) -> Iterator[int]:
    depth = 0
    for token in _STRING_OR_BRACE.finditer(text):
        if token[0] == "{":
            depth += 1
            if depth == 1:
                yield token.start()
        elif token[0] == "}" and depth:
            depth -= 1
            if not depth:
                yield token.end()


def _document(line: str) -> Document:
    if len(line) >= MAX_LINE_LENGTH:
        raise too_large("The line")
    if UNDECODED.search(line):
        raise RefusedError("bad_encoding", "The line is not in the encoding of the file.")
    try:
        record = _DECODER.decode(line.lstrip("\ufeff"))  # files joined by cat keep their BOMs
    except json.JSONDecodeError as error:
        cause = f"{error.msg} (character {error.pos + 1})"
        raise RefusedError("bad_json", f"It is not JSON, or is cut short: {cause}.") from error
    except (ValueError, RecursionError) as error:
        raise RefusedError("bad_json", f"The line cannot be read: {error}.") from error
    if not isinstance(record, dict):
        raise RefusedError("bad_json", 'Each document must be one object, such as {"text": "…"}.')
    return to_document(record)
