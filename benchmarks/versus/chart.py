"""The rows, as a picture: a pair of bars for each, on a scale of its own."""

from collections.abc import Sequence
from pathlib import Path
from textwrap import fill

from matplotlib.figure import Figure

from benchmarks.versus.meter import Row

_COLOURS = ("#1f6feb", "#9aa4af")


def draw(rows: Sequence[Row], path: Path) -> None:
    figure = Figure(figsize=(8, 0.5 + 1.1 * len(rows)), layout="constrained")
    figure.suptitle("CPU time, summed over all processes (shorter is better)")
    for axes, row in zip(figure.subplots(len(rows), squeeze=False).flat, rows, strict=True):
        sides = [fill(cost.side, 22) for cost in (row.ours, row.peer)]
        times = [cost.cpu_each * 1000 for cost in (row.ours, row.peer)]
        bars = axes.barh(sides, times, color=_COLOURS)
        axes.bar_label(bars, [f"{each:.3g} ms a {row.unit}" for each in times], padding=4)
        axes.set_title(f"{row.work}: {row.ratio:.1f}×", loc="left", fontsize=10, weight="bold")
        axes.set(xlim=(0, 1.35 * max(times)), xticks=[], frame_on=False)
        axes.tick_params(length=0)
        axes.invert_yaxis()
    figure.savefig(path, dpi=120)
