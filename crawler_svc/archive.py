"""Every input, compressed, so that the pipeline can be replayed with no network."""

import hashlib
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import sqlalchemy as sa

from crawler_svc.inputs import Input
from xunlu.database import Storage, Store
from xunlu.v1.document_pb2 import Document

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_ROWS_PER_READ = 50

_TABLES = sa.MetaData()
_DOCUMENTS = sa.Table(
    "documents",
    _TABLES,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("keep_all", sa.Boolean, nullable=False),
    sa.Column("version", sa.Text, nullable=False),
    sa.Column("document", sa.LargeBinary, nullable=False),
)
_VERSION = sa.select(_DOCUMENTS.c.version).where(_DOCUMENTS.c.id == sa.bindparam("id"))


def pack(data: bytes) -> bytes:
    return zstd.compress(data, level=1)


def unpack(packed: bytes) -> bytes:
    return zstd.decompress(packed)


def version_of(document: Document) -> str:
    """Changes with anything that could change the document's tetrad."""
    return hashlib.sha256(document.SerializeToString()).hexdigest()[:24]


class Archive:
    """The latest input under each id."""

    def __init__(self, database: sa.Engine) -> None:
        self._database = database

    def keep(self, inputs: Iterable[Input]) -> None:
        rows = {
            item.document.id: {
                "id": item.document.id,
                "keep_all": item.keep_all,
                "version": version_of(item.document),
                "document": pack(item.document.SerializeToString()),
            }
            for item in inputs
        }
        if rows:
            with self._database.begin() as connection:
                connection.execute(_DOCUMENTS.delete().where(_DOCUMENTS.c.id.in_(rows)))
                connection.execute(_DOCUMENTS.insert(), list(rows.values()))

    def forget(self, ids: Collection[str]) -> None:
        with self._database.begin() as connection:
            connection.execute(_DOCUMENTS.delete().where(_DOCUMENTS.c.id.in_(ids)))

    def get(self, id_: str) -> Input | None:
        return next(iter(self._inputs(_DOCUMENTS.c.id == id_)), None)

    def version(self, id_: str) -> str:
        """Empty if nothing is kept under the id."""
        with self._database.connect() as connection:
            return connection.scalar(_VERSION, {"id": id_}) or ""

    def still_latest(self, inputs: list[Input]) -> set[str]:
        """The ids of the inputs that have been neither replaced nor forgotten."""
        given = {(i.document.id, version_of(i.document), i.keep_all) for i in inputs}
        query = sa.select(_DOCUMENTS.c.id, _DOCUMENTS.c.version, _DOCUMENTS.c.keep_all)
        query = query.where(_DOCUMENTS.c.id.in_([item.document.id for item in inputs]))
        with self._database.connect() as connection:
            return {row.id for row in connection.execute(query) if tuple(row) in given}

    def replay(self) -> Iterator[Input]:
        """Yield everything, those with one `keep_all` together so that batches stay full."""
        for keep_all in (False, True):
            after = ""
            while items := self._inputs(_DOCUMENTS.c.id > after, _DOCUMENTS.c.keep_all == keep_all):
                after = items[-1].document.id
                yield from items

    def count(self) -> int:
        with self._database.connect() as connection:
            return connection.scalar(sa.select(sa.func.count()).select_from(_DOCUMENTS)) or 0

    def _inputs(self, *conditions: sa.ColumnElement[bool]) -> list[Input]:
        query = _DOCUMENTS.select().where(*conditions).order_by("id").limit(_ROWS_PER_READ)
        with self._database.connect() as connection:
            return [_input(row) for row in connection.execute(query)]


def _input(row: sa.Row[*tuple[Any, ...]]) -> Input:
    data = unpack(row.document)
    document = Document.FromString(data)
    return Input(document.url or document.id, document, row.keep_all, size=len(data))


STORE = Store("archive", "crawler/archive.db", _TABLES)


@contextmanager
def open_archive(storage: Storage) -> Iterator[Archive]:
    with storage.open(STORE) as database:
        yield Archive(database)
