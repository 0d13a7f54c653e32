"""Saved routes. They are the user's own work, so they are kept apart from what can be rebuilt."""

from collections.abc import Iterator
from contextlib import contextmanager

import sqlalchemy as sa

from xunlu.database import Storage, Store, take_write_lock
from xunlu.errors import InvalidInputError, NotFoundError
from xunlu.v1.route_pb2 import Route

MAX_NAME_CHARACTERS = 100

_TABLES = sa.MetaData()
_ROUTES = sa.Table(
    "routes",
    _TABLES,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("outline", sa.LargeBinary, nullable=False),  # the route without its geometry
    sa.Column("geometry", sa.Text, nullable=False),
)


class SavedRoutes:
    def __init__(self, database: sa.Engine) -> None:
        self._database = database

    def put(self, route: Route) -> bool:
        """Save a route, and say whether it replaced one."""
        outline = Route.FromString(route.SerializeToString())
        outline.name, outline.geometry = _name(route.name), ""
        row = (outline.name, outline.SerializeToString(), route.geometry)
        with self._database.begin() as connection:
            take_write_lock(connection, "routes")
            replaced = connection.execute(_ROUTES.delete().where(_named(route.name))).rowcount
            connection.execute(_ROUTES.insert().values(row))
        return bool(replaced)

    def get(self, name: str) -> Route:
        with self._database.connect() as connection:
            row = connection.execute(_ROUTES.select().where(_named(name))).first()
        if row is None:
            raise _missing(name)
        route = Route.FromString(row.outline)
        route.geometry = row.geometry
        return route

    def outlines(self) -> list[Route]:
        """Every route without its geometry, by name."""
        with self._database.connect() as connection:
            routes = map(Route.FromString, connection.scalars(sa.select(_ROUTES.c.outline)))
            return sorted(routes, key=lambda route: route.name)

    def delete(self, name: str) -> None:
        with self._database.begin() as connection:
            take_write_lock(connection, "routes")  # or a route being replaced would seem missing
            if not connection.execute(_ROUTES.delete().where(_named(name))).rowcount:
                raise _missing(name)


STORE = Store("routes", "index/routes.db", _TABLES)


@contextmanager
def open_saved_routes(storage: Storage) -> Iterator[SavedRoutes]:
    with storage.open(STORE) as database:
        yield SavedRoutes(database)


def _name(typed: str) -> str:
    name = " ".join(typed.split())
    if not (0 < len(name) <= MAX_NAME_CHARACTERS and name.isprintable()):
        raise InvalidInputError(
            f"A saved route needs a name of 1 to {MAX_NAME_CHARACTERS} printable characters."
        )
    return name


def _named(name: str) -> sa.ColumnElement[bool]:
    return _ROUTES.c.name == _name(name)


def _missing(name: str) -> NotFoundError:
    return NotFoundError(f"No route is saved as {name!r}. See `xunlu route list`.")
