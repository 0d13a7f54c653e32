"""Which run of changes a sequence number belongs to.

A restore, a fail-over to a standby that lagged, or an old file put back would use the same numbers
for other changes. The database then gets a new identity, and what was derived from it is rebuilt.
"""

import math
import uuid

import sqlalchemy as sa

from index_svc.source.tables import IDENTITY, TETRADS
from xunlu.database import take_write_lock
from xunlu.errors import UnavailableError

WRITE_LOCK = "tetrads"

_HEAD = sa.select(
    sa.select(IDENTITY).scalar_subquery(), sa.func.coalesce(sa.func.max(TETRADS.c.sequence), 0)
)


class ReplacedError(UnavailableError):
    """The database is not the one that this replica has followed."""


class History:
    identity: str
    _known: float
    """The highest sequence number that this history is known to have reached."""

    def __init__(self, database: sa.Engine) -> None:
        self._database = database
        self._join()

    def latest(self, connection: sa.Connection) -> int:
        """The sequence number of the latest change, provided that no known one has been lost."""
        known = self._known
        identity, sequence = connection.execute(_HEAD).one()
        if identity != self.identity or sequence < known:
            self._known = math.inf  # later changes must not hide the loss
            raise ReplacedError("The index's database was replaced, and is being read anew.")
        self.witness(sequence)
        return int(sequence)

    def witness(self, sequence: int) -> None:
        """Learn that the history once reached this far."""
        if sequence > self._known:
            self._known = sequence

    def end(self) -> None:
        """Tell every replica, also those that are stopped, that this history is over."""
        with self._database.begin() as connection:
            connection.execute(IDENTITY.delete().where(IDENTITY.c.value == self.identity))

    def renew(self) -> None:
        self.end()
        self._join()

    def _join(self) -> None:
        with self._database.begin() as connection:
            if not (identity := connection.scalar(sa.select(IDENTITY))):
                take_write_lock(connection, WRITE_LOCK)  # others may be starting too
                if not (identity := connection.scalar(sa.select(IDENTITY))):
                    identity = uuid.uuid4().hex
                    connection.execute(IDENTITY.insert().values(value=identity))
        self.identity = identity
        self._known = 0
