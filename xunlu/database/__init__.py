"""Where services keep their stores: SQLite files on one machine, PostgreSQL in a cluster."""

from sqlalchemy.dialects.sqlite import insert  # its ON CONFLICT serves both databases

from xunlu.database.failures import LockTakenError, explain
from xunlu.database.sqlite import claim_file
from xunlu.database.storage import Storage
from xunlu.database.store import GENERATION, Migration, Store
from xunlu.database.transactions import allow_idling, begin_snapshot, take_write_lock

__all__ = [
    "GENERATION",
    "LockTakenError",
    "Migration",
    "Storage",
    "Store",
    "allow_idling",
    "begin_snapshot",
    "claim_file",
    "explain",
    "insert",
    "take_write_lock",
]
