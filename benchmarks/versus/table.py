"""The rows, as Markdown."""

from collections.abc import Iterator, Sequence

from benchmarks.versus.meter import Cost, Row


def lines(rows: Sequence[Row]) -> Iterator[str]:
    yield "| Work | Side | CPU each | Wall | p50 | p95 | Memory | Unmapped | Ratio | Target |"
    yield "|---|---|--:|--:|--:|--:|--:|--:|--:|---|"
    for row in rows:
        work = f"{row.work}: {row.ours.items:,} {_plural(row.unit)}"
        yield _line(work, *_figures(row.ours), f"**{_ratio(row)}**", _target(row))
        yield _line("", *_figures(row.peer), "", "")
    yield ""
    yield from (f"- **{row.work}.** {' '.join(row.notes)}" for row in rows if row.notes)
    for row in rows:
        if row.parts:
            yield ""
            yield from _parts(row)


def _parts(row: Row) -> Iterator[str]:
    heads = (f"{cost.side}: CPU each | p95" for cost in (row.ours, row.peer))
    yield _line(row.work, _plural(row.unit).capitalize(), *heads, "Ratio")
    yield "|---|--:|--:|--:|--:|--:|--:|"
    for part in row.parts:
        sides = (f"{_ms(each.cpu_each)} | {_latency(each, 95)}" for each in (part.ours, part.peer))
        yield _line(part.work, f"{part.ours.items:,}", *sides, _ratio(part))


def _figures(cost: Cost) -> list[str]:
    times = [_ms(cost.cpu_each), f"{cost.wall:.1f} s", _latency(cost, 50), _latency(cost, 95)]
    return [
        cost.side,
        *times,
        *(f"{each / 1e6:,.0f} MB" for each in (cost.resident, cost.anonymous)),
    ]


def _latency(cost: Cost, percent: int) -> str:
    return _ms(cost.percentile(percent)) if len(cost.latencies) > 1 else ""


def _ms(seconds: float) -> str:
    return f"{seconds * 1000:,.{(seconds < 0.1) + (seconds < 0.01)}f} ms"


def _ratio(row: Row) -> str:
    return f"{row.ratio:.{1 + (row.ratio < 10)}f}×"


def _target(row: Row) -> str:
    return f"{row.target:g}×{', missed' * (row.ratio < row.target)}" if row.target else ""


def _plural(unit: str) -> str:
    return f"{unit[:-1]}ies" if unit.endswith("y") else f"{unit}s"


def _line(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"
