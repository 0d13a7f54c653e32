"""What the faults strike: a cluster, or the stores of a single machine."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.cluster import opensearch
from benchmarks.cluster.disk import Disk, small_disk
from benchmarks.cluster.postgres import Postgres, running_postgres
from benchmarks.cluster.stack import Stack, running
from xunlu.settings import SERVICES

DISK_MEBIBYTES = 512


@dataclass(frozen=True)
class Installation:
    stack: Stack
    disks: dict[str, Disk] = field(default_factory=dict)
    """Those that can be filled, by whose they are."""
    postgres: Postgres | None = None
    search_nodes: opensearch.OpenSearch | None = None


@contextmanager
def cluster(folder: Path, *, with_disks: bool) -> Iterator[Installation]:
    """PostgreSQL, two OpenSearch nodes and two replicas of each service."""
    folder.chmod(0o755)  # PostgreSQL may run as another user
    owned = {"PostgreSQL": folder / "database", "one index replica": folder / "index-1"}
    with (
        _disks(owned if with_disks else {}) as disks,
        running_postgres(folder / "database" if with_disks else None) as postgres,
        opensearch.running(nodes=2) as nodes,
        running(
            folder,
            dict.fromkeys(SERVICES, 2),
            XUNLU_DATABASE_URL=postgres.new_database(),
            XUNLU_ENGINE="opensearch",
            XUNLU_OPENSEARCH_URL=nodes.url,
        ) as stack,
    ):
        nodes.wait()  # for the second copy of the new index
        yield Installation(stack, disks, postgres, nodes)


@contextmanager
def single(folder: Path, *, with_disks: bool) -> Iterator[Installation]:
    """SQLite, Tantivy and one of each service, with their logs on the same disk."""
    with (
        _disks({"the machine": folder / "data"} if with_disks else {}) as disks,
        running(folder / "data", dict.fromkeys(SERVICES, 1)) as stack,
    ):
        yield Installation(stack, disks)


@contextmanager
def _disks(folders: dict[str, Path]) -> Iterator[dict[str, Disk]]:
    with ExitStack() as mounted:
        yield {
            owner: mounted.enter_context(small_disk(folder, DISK_MEBIBYTES))
            for owner, folder in folders.items()
        }
