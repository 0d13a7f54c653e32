"""The running totals of an import or a reindex."""

from collections import Counter

from crawler_svc.pipeline import Result
from xunlu.v1.crawler_pb2 import Failure, Progress

INDEXED = "indexed"


class Tally:
    """Counts each id once, by what became of its latest version."""

    def __init__(self, earlier: Progress | None = None) -> None:
        earlier = earlier or Progress()
        self._latest: dict[str, str] = {}
        self._counts = Counter({INDEXED: earlier.indexed, **earlier.skipped})
        self._failures: list[Failure] = []
        self.documents = earlier.documents

    def add(self, results: list[Result]) -> None:
        for result in results:
            outcome = result.refusal.reason if result.refusal else INDEXED
            self._counts[outcome] += 1
            self.documents += bool(result.id)
            if result.failed:
                self._failures.append(Failure(origin=result.origin, refusal=result.refusal))
                continue
            if earlier := self._latest.get(result.id):
                self._counts[earlier] -= 1
                self._counts["duplicate"] += 1
            self._latest[result.id] = outcome

    def progress(self, done: int, total: int) -> Progress:
        """The totals so far, with the failures since the last call."""
        failures, self._failures = self._failures, []
        skipped = +self._counts
        return Progress(
            done=done,
            total=total,
            documents=self.documents,
            indexed=skipped.pop(INDEXED, 0),
            skipped=skipped,
            failures=failures,
        )
