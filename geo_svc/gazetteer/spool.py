"""Features wait on disk between reading and joining, so a file need not fit in memory."""

import sqlite3
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

from more_itertools import chunked

from geo_svc.formats.feature import Feature
from geo_svc.gazetteer.joining import Families, family_of
from geo_svc.gazetteer.packing import pack, unpack

BATCH = 4_000


class Spool:
    def __init__(self) -> None:
        # A database with no name is a temporary file that goes with its process, even a killed one.
        self._database = sqlite3.connect("")
        self._database.execute("CREATE TABLE ways (family TEXT, feature BLOB)")

    def write(self, features: Iterable[Feature]) -> None:
        for batch in chunked(features, BATCH):
            rows = zip(map(family_of, batch), pack(batch), strict=True)
            self._database.executemany("INSERT INTO ways VALUES (?, ?)", rows)

    def batches(self) -> Iterator[Families]:
        """All that was written, with no family split between two batches."""
        rows = self._database.execute("SELECT family, feature FROM ways ORDER BY family, rowid")
        batch, size = {}, 0
        for family, ways in groupby(rows, key=itemgetter(0)):
            batch[family] = unpack(feature for _, feature in ways)
            size += len(batch[family])
            if size >= BATCH:
                yield batch
                batch, size = {}, 0
        if batch:
            yield batch

    def close(self) -> None:
        self._database.close()
