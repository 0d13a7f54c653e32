"""Time every command, call and action of the page, at a tenth of the usual size and ten times it.

The table goes to stdout. It has the median wall time, and the mean CPU time of the stack, the
command and the client, but not of the browser.
"""

import re
import tempfile
from contextlib import ExitStack
from pathlib import Path

import click

from benchmarks.data import folder_argument
from benchmarks.wide.coverage import left_out
from benchmarks.wide.inputs import USUAL, Inputs
from benchmarks.wide.installation import Installation
from benchmarks.wide.operation import Subject
from benchmarks.wide.plan import OPERATIONS, Plan
from benchmarks.wide.table import Table

SMALL = 0.1


@click.command(help=__doc__)
@folder_argument
@click.option("--times", default=10.0, show_default=True, help="The large size over the usual.")
@click.option(
    "--keep",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    help="Build the installations here, or reuse them and skip the jobs that fill them.",
)
@click.option("--only", default="", metavar="REGEX", help="Of the other rows, those that match.")
def main(data: Path, times: float, keep: Path | None, only: str) -> None:
    if missing := left_out(operation.title for operation in OPERATIONS):
        raise click.ClickException(f"Neither timed nor named as untimed: {', '.join(missing)}.")
    sizes = USUAL.scaled(SMALL), USUAL.scaled(times)
    table = Table(*sizes)
    with tempfile.TemporaryDirectory() as scratch:
        folder = keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        inputs = Inputs(data, folder)
        for size in dict.fromkeys(sizes):
            installation = Installation(folder / str(size.notices))
            with inputs.site(size) as site:
                subject = Subject(size, inputs, installation, site, ExitStack())
                Plan(subject, table, re.compile(only)).carry_out()
    click.echo("\n".join(table.lines()))


if __name__ == "__main__":
    main()
