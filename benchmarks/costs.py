"""What a crawled page costs each service, on SQLite and on PostgreSQL. See docs/operations.md."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import click
import psutil

from benchmarks.cluster.postgres import Postgres, running_postgres
from benchmarks.data import folder_argument
from benchmarks.versus import crawl, meter
from xunlu.settings import GRPC_SERVICES

_DATABASE = "PostgreSQL"


@click.command(help=__doc__)
@folder_argument
@click.option("--pages", type=click.IntRange(2), default=crawl.PAGES, show_default=True)
def main(data: Path, pages: int) -> None:
    names = [*GRPC_SERVICES, _DATABASE]
    click.echo(f"| CPU a page, ms | {' | '.join(names)} |\n|---|{'--:|' * len(names)}")
    with crawl.Sites(data, pages) as sites, running_postgres() as server:
        for title, postgres in (("SQLite", None), (_DATABASE, server)):
            spent: dict[str, float] = {}
            sites.measure(partial(_metered, postgres, spent))
            figures = (f"{1000 * spent.get(name, 0) / pages:.1f}" for name in names)
            click.echo(f"| {title} | {' | '.join(figures)} |")


@contextmanager
def _metered(
    postgres: Postgres | None, spent: dict[str, float], directory: str
) -> Iterator[crawl.Crawler]:
    """A crawler that leaves in `spent` the seconds of its latest crawl."""

    def seconds() -> dict[str, float]:
        processes = list(meter.stack(directory))
        groups: dict[str, list[psutil.Process]] = {
            name: [each for each in processes if f"{name}_svc" in each.cmdline()]
            for name in GRPC_SERVICES
        }
        groups[_DATABASE] = meter.family(postgres.pid) if postgres else []
        return {name: meter.cpu_seconds(group) for name, group in groups.items()}

    def metered(seeds: list[str]) -> int:
        before, kept = seconds(), crawler.crawl(seeds)
        spent.update({name: after - before[name] for name, after in seconds().items()})
        return kept

    with crawl.xunlu(directory, postgres.new_database() if postgres else "") as crawler:
        yield crawler._replace(crawl=metered)


if __name__ == "__main__":
    main()
