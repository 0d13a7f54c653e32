"""The frontier's database: one row for each URL that an unfinished crawl has heard of."""

from collections.abc import Callable
from contextlib import AbstractContextManager

import sqlalchemy as sa

from xunlu.database import Storage, Store

QUEUED = "queued"

Fence = Callable[[sa.Connection], None]
"""Fails a transaction on the frontier if another replica has taken its crawl over."""

_TABLES = sa.MetaData()
URLS = sa.Table(
    "urls",
    _TABLES,
    sa.Column("crawl", sa.Text, primary_key=True),
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("site", sa.Text, nullable=False),
    sa.Column("lead", sa.LargeBinary, nullable=False, doc="The link that reached it."),
    sa.Column("referrer", sa.Text, nullable=False),
    sa.Column("depth", sa.Integer, nullable=False),
    sa.Column("turns", sa.Integer, nullable=False, doc="Steps in a row that cost no depth."),
    sa.Column("suspect", sa.Boolean, nullable=False, doc="Whether it may lead into a trap."),
    sa.Column("kind", sa.Integer, nullable=False),
    sa.Column("priority", sa.Float, nullable=False, doc="Among the URLs of its kind."),
    sa.Column("position", sa.BigInteger, nullable=False, doc="The order in which it was found."),
    sa.Column("state", sa.Text, nullable=False, doc="queued, indexed, or the reason it is not."),
    sa.Column("message", sa.Text, doc="The reason as a sentence, once it has been tried."),
    sa.Column("requested", sa.Boolean, nullable=False, doc="Whether it counts as a fetch."),
    sa.Column("read", sa.Boolean, nullable=False, doc="Whether it gave a document."),
    sa.Column("reward", sa.Float, doc="What it taught the focus, from 0 to 1."),
    sa.Column("links", sa.LargeBinary, doc="Their keys, in case a shorter way to it is found."),
)
KINDS = sa.Table(
    "kinds",
    _TABLES,
    sa.Column("crawl", sa.Text, primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("traits", sa.LargeBinary, nullable=False),
)
LEASES = sa.Table(
    "leases",
    _TABLES,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("holder", sa.Text, nullable=False, doc="The last to take it."),
    sa.Column("expires", sa.Double, nullable=False, doc="Or when it was released."),
    sa.Column("vacant", sa.Double, nullable=False, default=0, doc="Seconds before it was taken."),
    sa.Column("stopped", sa.Boolean, nullable=False, doc="Whether its holder was asked to stop."),
    sa.Column("heir", sa.Text, nullable=False, default="", doc="The next in line."),
    sa.Column("heir_expires", sa.Double, nullable=False, default=0),
    sa.Column("state", sa.LargeBinary, nullable=False, default=b""),
    info={"transient": True},
)
IS_QUEUED = URLS.c.state == sa.literal_column(f"'{QUEUED}'")
sa.Index(
    "urls_queue",
    *(URLS.c.crawl, URLS.c.kind, URLS.c.priority.desc(), URLS.c.position),
    sqlite_where=IS_QUEUED,
    postgresql_where=IS_QUEUED,
)


STORE = Store("frontier", "crawler/frontier.db", _TABLES, (LEASES.create,))


def unfenced(_: sa.Connection) -> None:
    """The fence of a crawler that has its database to itself."""


def open_frontiers(storage: Storage) -> AbstractContextManager[sa.Engine]:
    return storage.open(STORE)


def count_queued(database: sa.Engine) -> int:
    with database.connect() as connection:
        return connection.scalar(sa.select(sa.func.count()).where(IS_QUEUED)) or 0
