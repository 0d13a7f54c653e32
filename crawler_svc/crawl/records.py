"""The ledger's rows: what each source, or each set of seeds, knows of a URL."""

from contextlib import AbstractContextManager
from dataclasses import dataclass

import sqlalchemy as sa

from crawler_svc.crawl.discovery import Lead
from xunlu.database import Storage, Store


@dataclass(slots=True)
class Record:
    """Times are in Unix seconds, and 0 means never."""

    key: str
    lead: Lead
    depth: int
    referrer: str = ""
    outcome: str = ""
    """`indexed`, or the reason that the last try gave nothing to index."""
    message: str = ""
    fetched: float = 0.0
    since: float = 0.0
    """When it first had this outcome or, if it was never asked for, when it was last met."""
    due: float = 0.0
    searchable: bool = False
    """Whether a version is in the index. That outlasts a passing fault."""
    leaving: bool = False
    """Whether to withdraw it once its site is seen to work."""
    # The rest describes the last good reading.
    read_as: str = ""
    """Its outcome."""
    verdict: str = ""
    """Its message."""
    etag: str = ""
    last_modified: str = ""
    options: str = ""
    """A digest of the options that it was read under."""
    version: str = ""
    """A digest of its content."""
    gist: str = ""
    """A digest of its title and text alone, which a visitor counter does not change."""
    dated: float = 0.0
    """When it was published, or its text last changed."""
    in_force_until: float = 0.0
    leads: bytes = b""


_TYPES: dict[object, type[sa.types.TypeEngine]] = {  # type: ignore[type-arg]
    str: sa.Text,
    int: sa.Integer,
    float: sa.Double,
    bool: sa.Boolean,
    bytes: sa.LargeBinary,
    Lead: sa.LargeBinary,
}
_TABLES = sa.MetaData()
RECORDS = sa.Table(
    "records",
    _TABLES,
    sa.Column("owner", sa.Text, nullable=False),
    *(
        sa.Column(name, _TYPES[kind], nullable=False)
        for name, kind in Record.__annotations__.items()
    ),
    sa.PrimaryKeyConstraint("key", "owner"),
    sa.Index("records_by_owner", "owner", "key"),
)


STORE = Store("ledger", "crawler/ledger.db", _TABLES)


def open_records(storage: Storage) -> AbstractContextManager[sa.Engine]:
    return storage.open(STORE)
