"""A store's file as a stream of messages, and back."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import IO

from xunlu.limits import MIB
from xunlu.v1.store_pb2 import StoreChunk

Opener = Callable[[str], IO[bytes]]
"""Opens a file by its path in a data directory."""


def split(files: Iterable[str], open_file: Opener) -> Iterator[StoreChunk]:
    for file in files:
        with open_file(file) as stream:
            while data := stream.read(MIB):
                yield StoreChunk(file=file, data=data)


def join(chunks: Iterable[StoreChunk], open_file: Opener) -> None:
    for file, pieces in groupby(chunks, lambda chunk: chunk.file):
        with open_file(file) as stream:
            for piece in pieces:
                stream.write(piece.data)
