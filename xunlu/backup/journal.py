"""The record of the latest load, which alone can tell that only some services committed it.

The service that is prepared last, and commits last, keeps it. It is a store of its own, since the
load has the others locked.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import sqlalchemy as sa

from xunlu.database import Store

_LOADS = sa.Table(
    "loads",
    sa.MetaData(),
    sa.Column("origin", sa.Text, nullable=False),
    sa.Column("unfinished", sa.Boolean, nullable=False),
    info={"transient": True},
)
STORE = Store("loads", "index/loads.db", _LOADS.metadata)


class Load(NamedTuple):
    origin: str = ""
    unfinished: bool = False


class Journal:
    def __init__(self, database: sa.Engine) -> None:
        self._database = database

    def latest(self) -> Load:
        with self._database.connect() as connection:
            return Load(*connection.execute(_LOADS.select()).first() or ())

    @contextmanager
    def committing(self, origin: str) -> Iterator[None]:
        """The load stays unfinished unless the block ends well."""
        self._note(Load(origin, unfinished=True))
        yield
        self._note(Load(origin))

    def _note(self, load: Load) -> None:
        with self._database.begin() as connection:
            connection.execute(_LOADS.delete())
            connection.execute(_LOADS.insert(), load._asdict())
