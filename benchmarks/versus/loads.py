"""Loading ready-made batches into a side, one at a time."""

from collections.abc import Iterable
from typing import Protocol, TypeVar

import psutil

from benchmarks.versus.meter import Cost, Meter, settle

Batch_contra = TypeVar("Batch_contra", contravariant=True)
Batch = TypeVar("Batch")


class Loader(Protocol[Batch_contra]):
    name: str

    def processes(self) -> Iterable[psutil.Process]: ...

    def put(self, batch: Batch_contra, /) -> None: ...

    def finish(self) -> None:
        """Make all that was put searchable."""

    def size(self) -> int: ...


def run(side: Loader[Batch], batches: Iterable[Batch]) -> Cost:
    """The merges that the batches cause count, however long they go on."""
    processes = list(side.processes())
    meter = Meter(side.name, lambda: processes)
    with meter.running():
        for batch in batches:
            with meter.call():
                side.put(batch)
            meter.weigh()
        side.finish()
        settle(processes)
    return meter.cost(side.size())
