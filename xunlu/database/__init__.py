"""Where services keep their stores: SQLite files on one machine, PostgreSQL in a cluster."""

from xunlu.database.failures import explain
from xunlu.database.locks import take_write_lock
from xunlu.database.storage import Storage
from xunlu.database.store import Migration, Store

__all__ = ["Migration", "Storage", "Store", "explain", "take_write_lock"]
