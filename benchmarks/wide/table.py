"""The figures of both sizes, as Markdown."""

from collections import defaultdict
from collections.abc import Iterator

from benchmarks.wide.coverage import UNTIMED
from benchmarks.wide.inputs import Size
from benchmarks.wide.operation import Figure, Operation

LEAST_BYTES = 50
"""A store that grows by less for each item is left out."""


class Table:
    def __init__(self, small: Size, large: Size) -> None:
        self._sizes = small, large
        self._times: dict[str, dict[Size, tuple[str, str]]] = defaultdict(dict)
        self._amounts: dict[str, dict[Size, tuple[str, str]]] = defaultdict(dict)
        self._budgets: dict[str, str] = {}
        self._missed: set[str] = set()

    def add_times(self, size: Size, operation: Operation, figure: Figure) -> None:
        title = operation.title
        self._times[title][size] = duration(figure.wall), duration(figure.cpu)
        if operation.budget:
            self._judge(title, duration(operation.budget), figure.wall > operation.budget)
        for store, each in figure.stored.items():
            if operation.stores and each >= LEAST_BYTES and size == self._sizes[-1]:
                title = f"Disk for each {operation.stores[0]}: `{store}`"
                self.add_amount(size, title, each / 1e3, "KB")

    def add_amount(
        self, size: Size, title: str, amount: float, unit: str, budget: float | None = None
    ) -> None:
        self._amounts[title][size] = f"{amount:,.{int(amount < 100)}f} {unit}", ""
        if budget:
            self._judge(title, f"{budget:g} {unit}", amount > budget)

    def lines(self) -> Iterator[str]:
        small, large = self._sizes
        counts = {
            name: f"{few:,} / {many:,}"
            for name, few, many in zip(Size._fields, small, large, strict=True)
        }
        heads = " | ".join(f"{size.notices:,} notices | CPU" for size in self._sizes)
        yield f"| Operation | {heads} | Budget |"
        yield "|---|--:|--:|--:|--:|---|"
        for title, by_size in (self._times | self._amounts).items():
            figures = (cell for size in self._sizes for cell in by_size.get(size, ("", "")))
            budget = self._budgets.get(title, "") + ", missed" * (title in self._missed)
            yield f"| {' | '.join([title.format(**counts), *figures, budget])} |"
        yield ""
        yield f"Not timed: {'; '.join(f'{name} {why}' for name, why in UNTIMED.items())}."

    def _judge(self, title: str, budget: str, is_over: bool) -> None:
        self._budgets[title] = budget
        if is_over:
            self._missed.add(title)


def duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.1f} s"
    return f"{seconds * 1000:.{int(seconds < 0.01)}f} ms"
