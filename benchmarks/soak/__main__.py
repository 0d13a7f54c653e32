"""Kill, restart and starve a stack at work. Exits with 1 if it breaks a promise."""

import shutil
import sys
import tempfile
from itertools import chain
from pathlib import Path

import click

from benchmarks.cluster.disk import enter_own_mounts
from benchmarks.cluster.stack import Stack
from benchmarks.soak.faults import schedule
from benchmarks.soak.installation import cluster, single
from benchmarks.soak.run import soak
from benchmarks.soak.table import table

_INSTALLATIONS = {"cluster": cluster, "single": single}


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--stores", type=click.Choice(list(_INSTALLATIONS)), default="cluster")
@click.option("--kills", type=click.IntRange(1), default=50, help="Of the five services, in turn.")
@click.option("--seed", default=1, help="Sets the faults' order and victims, and what is pushed.")
@click.option("--disks/--no-disks", default=True, help="Whether to fill the disks.")
def main(stores: str, kills: int, seed: int, disks: bool) -> None:
    if disks and not enter_own_mounts():
        raise click.UsageError(
            "A small disk cannot be mounted: that takes `unshare`, and root or user namespaces. "
            "Add --no-disks to run the other faults."
        )
    with (
        tempfile.TemporaryDirectory(prefix="xunlu-soak-") as folder,
        _INSTALLATIONS[stores](Path(folder), with_disks=disks) as installation,
    ):
        result = soak(installation.stack, schedule(installation, kills, seed), seed)
        logs = _keep_logs(installation.stack) if result.broken else None
    click.echo("\n".join(table(result.episodes)))
    counts = ", ".join(f"{count:,} {how}" for how, count in result.notices.items())
    click.echo(f"\nNotices acknowledged: {counts}.")
    if not disks:
        click.echo("No disk was filled.")
    for sentence in result.broken:
        click.echo(f"BROKEN: {sentence}")
    click.echo(f"The logs are in {logs}." if logs else "Every promise was kept.")
    sys.exit(1 if result.broken else 0)


def _keep_logs(stack: Stack) -> str:
    kept = tempfile.mkdtemp(prefix="xunlu-soak-logs-")
    for replica in chain.from_iterable(stack.replicas.values()):
        shutil.copy(replica.log, kept)
    return kept


if __name__ == "__main__":
    main()
