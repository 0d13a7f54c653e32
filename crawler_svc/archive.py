"""Every input, compressed, so that the pipeline can be replayed with no network."""

import uuid
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import msgspec
import sqlalchemy as sa

from crawler_svc.inputs import Input
from xunlu.database import Storage, Store, insert
from xunlu.packing import pack, unpack
from xunlu.v1.document_pb2 import Document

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
_PENDING = sa.Table(
    "pending",
    _TABLES,
    sa.Column("token", sa.Text, primary_key=True),
    sa.Column("ids", sa.LargeBinary, nullable=False, doc="Those on which the index may differ."),
)
_KEEP = insert(_DOCUMENTS)
_KEEP = _KEEP.on_conflict_do_update(
    index_elements=["id"], set_={c.name: c for c in _KEEP.excluded if c.name != "id"}
)
_NOTE = insert(_PENDING).on_conflict_do_nothing(index_elements=["token"])
_VERSION = sa.select(_DOCUMENTS.c.version).where(_DOCUMENTS.c.id == sa.bindparam("id"))


class Stamp(NamedTuple):
    """What is kept under an id. The empty stamp stands for nothing."""

    version: str = ""
    keep_all: bool = False

    @classmethod
    def of(cls, item: Input) -> "Stamp":
        return cls(item.version, item.keep_all)


@dataclass
class Write:
    """A batch on its way to the index."""

    stamps: dict[str, Stamp | None]
    """What it gives the index under each id; None if that is not known."""
    token: str = field(default_factory=lambda: uuid.uuid4().hex)


class Archive:
    """The latest input under each id, and the writes that the index may not have had."""

    def __init__(self, database: sa.Engine) -> None:
        self._database = database

    def begin(self, write: Write, keep: Iterable[Input] = (), forget: Collection[str] = ()) -> None:
        """Change the archive and put the write on record, in one step that may be repeated."""
        rows = {
            item.document.id: {
                "id": item.document.id,
                "document": pack(item.document.SerializeToString()),
                **(write.stamps[item.document.id] or Stamp.of(item))._asdict(),
            }
            for item in keep
        }
        ids = msgspec.msgpack.encode(list(write.stamps))
        with self._database.begin() as connection:
            if forget:
                connection.execute(_DOCUMENTS.delete().where(_DOCUMENTS.c.id.in_(forget)))
            if rows:  # in one order, so that two writers cannot wait for each other
                connection.execute(_KEEP, [rows[id_] for id_ in sorted(rows)])
            connection.execute(_NOTE, {"token": write.token, "ids": ids})

    def conclude(self, write: Write) -> list[str]:
        """Take a write off the record or, if any of its ids have changed since, return those."""
        stamps = self.stamps(write.stamps)
        if not (stale := [id_ for id_, stamp in stamps.items() if stamp != write.stamps[id_]]):
            with self._database.begin() as connection:
                connection.execute(_PENDING.delete().where(_PENDING.c.token == write.token))
        return stale

    def pending(self) -> list[Write]:
        with self._database.connect() as connection:
            return [
                Write(dict.fromkeys(msgspec.msgpack.decode(row.ids)), row.token)
                for row in connection.execute(_PENDING.select())
            ]

    def get(self, id_: str) -> Input | None:
        return next(iter(self._inputs(_DOCUMENTS.c.id == id_)), None)

    def version(self, id_: str) -> str:
        """Empty if nothing is kept under the id."""
        with self._database.connect() as connection:
            return connection.scalar(_VERSION, {"id": id_}) or ""

    def stamps(self, ids: Collection[str]) -> dict[str, Stamp]:
        query = sa.select(_DOCUMENTS.c.id, _DOCUMENTS.c.version, _DOCUMENTS.c.keep_all)
        with self._database.connect() as connection:
            rows = connection.execute(query.where(_DOCUMENTS.c.id.in_(list(ids))))
            return dict.fromkeys(ids, Stamp()) | {id_: Stamp(*rest) for id_, *rest in rows}

    def replay(self, after: tuple[bool, str] = (False, "")) -> Iterator[Input]:
        """Yield all that follows a `keep_all` and an id, in that order, so batches stay full."""
        for keep_all, last in [after] if after[0] else [after, (True, "")]:
            while items := self._inputs(_DOCUMENTS.c.id > last, _DOCUMENTS.c.keep_all == keep_all):
                last = items[-1].document.id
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


STORE = Store("archive", "crawler/archive.db", _TABLES, (_PENDING.create,))


@contextmanager
def open_archive(storage: Storage) -> Iterator[Archive]:
    with storage.open(STORE) as database:
        yield Archive(database)
