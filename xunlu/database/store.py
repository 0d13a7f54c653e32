"""A store's tables and format version, and the way from each older format to today's."""

from collections.abc import Callable
from dataclasses import dataclass

import sqlalchemy as sa

from xunlu.database.transactions import take_write_lock
from xunlu.errors import ConflictError

Migration = Callable[[sa.Connection], None]
"""Takes a store from one format to the next. Its plain SQL names tables without a schema."""

FORMATS = sa.Table(
    "formats",
    sa.MetaData(),
    sa.Column("store", sa.Text, primary_key=True),
    sa.Column("version", sa.Integer, nullable=False),
)
GENERATION = sa.Table("generation", sa.MetaData(), sa.Column("number", sa.Integer, nullable=False))
"""How often a restore has replaced the store. Only PostgreSQL has it."""


@dataclass(frozen=True)
class Store:
    name: str
    file: str
    """Where SQLite keeps it, within the data directory."""
    tables: sa.MetaData
    """As they are today, after every migration."""
    migrations: tuple[Migration, ...] = ()

    @property
    def version(self) -> int:
        return 1 + len(self.migrations)

    @property
    def schema(self) -> str:
        """Where PostgreSQL keeps it."""
        return f"xunlu_{self.name}"


def prepare(store: Store, engine: sa.Engine, where: str) -> None:
    """Create or migrate the store, wholly or not at all. `where` names it in a refusal."""
    with engine.connect() as connection:
        if _stored_version(store, connection, where) == store.version:
            return
    with engine.begin() as connection:
        take_write_lock(connection, "format", idle_seconds=0)
        if connection.dialect.name == "postgresql":
            if not sa.inspect(connection).has_schema(store.schema):  # which needs no right
                connection.execute(sa.schema.CreateSchema(store.schema))
            connection.execute(sa.select(sa.func.set_config("search_path", store.schema, True)))
        stored = _stored_version(store, connection, where)  # another replica may have come first
        if stored is None:
            FORMATS.create(connection, checkfirst=True)
            store.tables.create_all(connection)
            connection.execute(FORMATS.insert().values(store=store.name, version=store.version))
            if connection.dialect.name == "postgresql":
                GENERATION.create(connection)
                connection.execute(GENERATION.insert().values(number=0))
        else:
            for migrate in store.migrations[stored - 1 :]:
                migrate(connection)
            connection.execute(FORMATS.update().values(version=store.version))


def _stored_version(store: Store, connection: sa.Connection, where: str) -> int | None:
    if not sa.inspect(connection).has_table(FORMATS.name, connection.schema_for_object(FORMATS)):
        return None
    stored: int | None = connection.scalar(
        sa.select(FORMATS.c.version).where(FORMATS.c.store == store.name)
    )
    if stored is not None and not 1 <= stored <= store.version:
        raise ConflictError(
            f"{where} has format {stored}, and this Xunlu reads format {store.version}. "
            "Use the release that wrote it, or a later one."
        )
    return stored
