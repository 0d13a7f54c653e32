"""`xunlu backup`, `restore` and `migrate`."""

import shutil
from collections.abc import Collection, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import click
import msgspec

from xunlu.backup import calls
from xunlu.backup.chunks import Opener
from xunlu.backup.file import drafting, reading
from xunlu.backup.scratch import TRANSIT
from xunlu.cli.output import print_facts, tell
from xunlu.client import Client
from xunlu.errors import ConflictError, NotFoundError
from xunlu.limits import MIB
from xunlu.settings import Settings
from xunlu.stack import connected, is_running
from xunlu.times import CHINA

_SHOWN = {
    "tetrads.tetrads": "Tetrads, with those withdrawn",
    "archive.documents": "Pages and documents",
    "sources.sources": "Sources",
    "ledger.records": "URLs in the ledger",
    "frontier.urls": "URLs of unfinished crawls",
    "routes.routes": "Saved routes",
    "gazetteer.entries": "Roads and stations",
}


class _Copy(NamedTuple):
    origin: str
    files: Collection[str]
    open_file: Opener
    samples: bool


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Write over FILE, once the new backup is whole.")
@click.pass_obj
def backup(settings: Settings, file: Path, replace: bool) -> None:
    """It shows one instant, though searches and crawls go on. Settings are not in it."""
    if file.exists() and not (replace and file.is_file()):
        raise ConflictError(f"{file} exists. Choose another name, or for a file add --replace.")
    with drafting(file) as draft, connected(settings, calls.STORING) as client:
        if not calls.holding_data(client):  # a mistyped --data-dir must not pass for a backup
            raise NotFoundError(f"There is nothing to back up in {_place(settings)}.")
        if (latest := calls.describe(client)).unfinished:
            tell(calls.cut_short(latest.origin))
        made = datetime.now(UTC)
        rows = calls.dump(client, draft.add)
        draft.finish(made, rows, _is_local(settings) and settings.sample_marker.exists())
    _print_rows(rows)
    tell(f"Backed up {_place(settings)} to {file} ({file.stat().st_size / MIB:,.1f} MiB).")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Destroy the data that is there now.")
@click.option("--check", is_flag=True, help="Only check FILE's checksums and say what it holds.")
@click.pass_obj
def restore(settings: Settings, file: Path, replace: bool, check: bool) -> None:
    """It works on a running stack, and on either database whichever the backup came from."""
    with reading(file) as (manifest, archive):
        made = f"{manifest.made.astimezone(CHINA):%Y-%m-%d %H:%M} China time"
        if check:
            _print_rows(manifest.rows)
            tell(f"{file} is whole. It was made at {made}.")
            return
        copy = _Copy(f"the backup of {made}", manifest.files, archive.open, manifest.samples)
        with connected(settings, calls.STORING) as client:
            _load(client, settings, copy, replace)
    tell(f"Restored {_place(settings)} to its backup of {made}.")


@click.command()
@click.option("--replace", is_flag=True, help="Destroy the data that the cluster has now.")
@click.pass_obj
def migrate(settings: Settings, replace: bool) -> None:
    """The cluster is XUNLU_DATABASE_URL, or the services at XUNLU_*_ADDRESS. The originals stay."""
    from xunlu.backup import originals  # the other two commands need no SQLAlchemy

    directory = settings.directory
    if not (settings.database_url or all(map(settings.remote_address, calls.STORING))):
        raise ConflictError(
            "Say where the cluster is: set XUNLU_DATABASE_URL. See docs/reference/cluster.md."
        )
    if is_running(settings):
        raise ConflictError(
            f"Xunlu is running on {directory}, and what it wrote from now on would be left behind. "
            "Stop it first."
        )
    # Services that are started for the move keep their caches and logs off the original's.
    cluster = msgspec.structs.replace(settings, data_dir=str(directory / TRANSIT / "migration"))
    with originals.claiming(directory) as files:
        if not files:
            raise NotFoundError(f"There is nothing to move in {directory}. Check --data-dir.")
        copy = _Copy(
            f"{directory} (digest {originals.fingerprint(directory, files)})",
            files,
            lambda file: (directory / file).open("rb"),
            settings.sample_marker.exists(),
        )
        with connected(cluster, calls.STORING) as client:
            latest = calls.describe(client)
            if not replace and latest.origin == copy.origin and not latest.unfinished:
                tell("It was copied before, and has not changed since. Nothing was written.")
            else:
                _load(client, cluster, copy, replace)
    shutil.rmtree(cluster.directory, ignore_errors=True)
    tell(f"{directory} is copied to {_place(settings)}. Keep the cluster's settings from now on.")


def _load(client: Client, settings: Settings, copy: _Copy, replace: bool) -> None:
    replicas = calls.answering(client)
    _print_rows(calls.load(client, copy.files, copy.open_file, copy.origin, replace=replace))
    _mark_samples(settings, copy.samples)
    tell("All is stored. The index is being built from it; Ctrl-C now loses nothing.")
    for service, address in calls.wait_for(client, replicas):
        tell(f"{service} at {address} is not ready yet. `xunlu status` says when it is.")


def _mark_samples(settings: Settings, samples: bool) -> None:
    """Made-up notices must not pass for real ones, nor real ones for made-up."""
    if samples:
        tell("These are the demo's made-up samples.")
    if _is_local(settings):
        if samples:
            settings.sample_marker.touch()
        else:
            settings.sample_marker.unlink(missing_ok=True)


def _is_local(settings: Settings) -> bool:
    return not settings.remote_address("index")


def _place(settings: Settings) -> str:
    if not _is_local(settings):
        return "the remote services"
    return "the cluster's database" if settings.database_url else str(settings.directory)


def _print_rows(rows: Mapping[str, int]) -> None:
    counts = {label: rows.get(table, 0) for table, label in _SHOWN.items()}
    counts["Rows in all tables"] = sum(rows.values())
    print_facts({label: f"{count:>11,}" for label, count in counts.items()})
