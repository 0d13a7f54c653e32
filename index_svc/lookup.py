"""A statement about the rows that have some keys, however many or few."""

from collections.abc import Iterable
from typing import Any

import sqlalchemy as sa
from more_itertools import chunked

_KEYS_A_STATEMENT = 10_000


class Lookup:
    """Make it once: to build a statement costs more than to run it for a few rows."""

    def __init__(
        self, statement: "sa.Select[*tuple[Any, ...]] | sa.Delete", key: sa.Column[Any]
    ) -> None:
        self._statement = statement.where(key.in_(sa.bindparam("keys", expanding=True)))

    def __call__(self, connection: sa.Connection, keys: Iterable[object]) -> list[Any]:
        rows: list[Any] = []
        for some in chunked(keys, _KEYS_A_STATEMENT):
            result = connection.execute(self._statement, {"keys": some})
            rows += result.all() if result.returns_rows else ()
        return rows
