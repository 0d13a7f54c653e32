"""Fuzz the parsers. Exits with 1 if any fails other than by a refusal, or is slow."""

import random
import resource
import shutil
import signal
import sys
import tempfile
import time
import traceback
from pathlib import Path

import click

from benchmarks.fuzz.targets import SAMPLES, open_parsers, write_input
from xunlu.errors import InvalidInputError
from xunlu.limits import MIB

MAX_MEMORY = 2048 * MIB
SLOW_SECONDS = 5


class TooSlow(BaseException):
    """No parser's `except` may swallow it."""


@click.command(help=__doc__)
@click.argument("targets", nargs=-1, type=click.Choice(SAMPLES))
@click.option("--seconds", default=60.0, help="For each target.")
@click.option("--seed", default=0)
def main(targets: tuple[str, ...], seconds: float, seed: int) -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
    signal.signal(signal.SIGPROF, _interrupt)
    folder, faults = Path(tempfile.mkdtemp(prefix="xunlu-fuzz-")), set[str]()
    click.echo(f"After a crash, the input is in {folder}", err=True)
    with open_parsers(folder / "data") as parsers:
        for target in targets or SAMPLES:
            chance, end, tried, refused = random.Random(seed), time.monotonic() + seconds, 0, 0
            while time.monotonic() < end:
                path, tried = write_input(target, folder, chance), tried + 1
                try:
                    signal.setitimer(signal.ITIMER_PROF, SLOW_SECONDS)
                    getattr(parsers, target)(path)
                except InvalidInputError:
                    refused += 1
                except KeyboardInterrupt:
                    raise
                except BaseException as error:  # a panic in Rust is no Exception
                    _report(error, path, faults)
                finally:
                    signal.setitimer(signal.ITIMER_PROF, 0)
            click.echo(f"{target}: {tried:,} inputs, of which {refused:,} were refused")
    if faults:
        sys.exit(f"{len(faults)} kinds of fault. Their inputs are in {folder}")
    shutil.rmtree(folder)


def _interrupt(*_: object) -> None:
    raise TooSlow


def _report(error: BaseException, path: Path, known: set[str]) -> None:
    """Once for each kind of error at each line of ours."""
    frames = traceback.extract_tb(error.__traceback__)
    last = [each for each in frames if "_svc/" in each.filename or "/xunlu/" in each.filename][-1:]
    kind = " ".join([type(error).__name__, *(f"{each.filename}:{each.lineno}" for each in last)])
    if kind not in known:
        known.add(kind)
        kept = shutil.copy(path, path.with_stem(f"fault-{len(known)}"))
        click.echo(f"{kind}: {str(error)[:150]} ({kept})")


if __name__ == "__main__":
    main()
