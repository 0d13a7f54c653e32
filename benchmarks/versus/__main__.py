"""Measure Xunlu beside its peers, as docs/performance.md describes. The table goes to stdout."""

import tempfile
from collections.abc import Callable
from pathlib import Path

import click

from benchmarks.data import folder_argument
from benchmarks.versus import crawl, table
from benchmarks.versus.contests import Contests
from benchmarks.versus.corpus import Corpus
from benchmarks.versus.meter import Row

PARTS = ("crawl", "opensearch", "whoosh", "bulk")
_COUNT = click.IntRange(min=2)


@click.command(help=__doc__, context_settings={"show_default": True})
@folder_argument
@click.option(
    "--keep",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    default=Path(tempfile.gettempdir(), "xunlu-bench"),
    help="Build the corpus and the indexes here, or reuse them.",
)
@click.option("--only", type=click.Choice(PARTS), multiple=True, default=PARTS, help="Repeatable.")
@click.option("--pages", type=_COUNT, default=crawl.PAGES, help="Pages to crawl.")
@click.option("--large", type=_COUNT, default=1_000_000, help="Documents, beside OpenSearch.")
@click.option("--small", type=_COUNT, default=100_000, help="Documents, beside Whoosh.")
@click.option("--bulk", type=_COUNT, default=100_000, help="Documents to index in bulk.")
@click.option("--queries", type=_COUNT, default=1_000, help="Distinct queries to measure.")
@click.option("--warming", type=_COUNT, default=2_000, help="Other queries to ask first.")
@click.option("--recall-peers", is_flag=True, help="Reuse the peers' search and bulk figures.")
@click.option("--chart", type=click.Path(dir_okay=False, path_type=Path), help="Draw it here.")
def main(
    data: Path,
    keep: Path,
    only: tuple[str, ...],
    pages: int,
    large: int,
    small: int,
    bulk: int,
    queries: int,
    warming: int,
    recall_peers: bool,
    chart: Path | None,
) -> None:
    keep.mkdir(parents=True, exist_ok=True)
    corpus = Corpus(keep)
    if set(only) != {"crawl"} and not corpus.articles.exists():
        corpus.analyse(data / "text" / "news_2023.jsonl.gz")
    contests = Contests(corpus, recall_peers)

    def search(peer: str, size: int) -> Row:
        return contests.search(peer, size, contests.queries(queries, warming))

    parts: dict[str, Callable[[], Row]] = {
        "crawl": lambda: crawl.row(data, pages),
        "opensearch": lambda: search("opensearch", large),
        "whoosh": lambda: search("whoosh", small),
        "bulk": lambda: contests.bulk(bulk),
    }
    rows = []
    try:
        for part in only:
            click.echo(f"Measuring: {part}", err=True)
            rows.append(parts[part]())
    finally:  # a part that fails must not cost the figures of those before it
        click.echo("\n".join(table.lines(rows)))
    if chart:
        from benchmarks.versus.chart import draw  # only `make peers` installs matplotlib

        draw(rows, chart)


if __name__ == "__main__":
    main()
