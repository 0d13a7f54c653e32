"""The commands that send documents through the pipeline."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import click

from xunlu.cli import advice, arguments, crawling
from xunlu.cli.folders import document_files
from xunlu.cli.output import json_form, print_json, tell
from xunlu.cli.progress import PAGES_SHOWN, Failures, follow, resuming, summary
from xunlu.errors import ConflictError
from xunlu.files import send_files
from xunlu.places import main_city
from xunlu.plain import plain
from xunlu.settings import Settings
from xunlu.stack import connected
from xunlu.v1.crawler_pb2 import (
    AnalyzeFilesRequest,
    ImportFilesRequest,
    ImportFilesResponse,
    ReindexRequest,
    ReindexResponse,
)


@click.command()
@crawling.options
@click.pass_obj
def crawl(settings: Settings, /, **options: Any) -> None:
    """The crawl stays inside the sites of the URLs. If it is stopped, the same command resumes.

    To keep a site current, use `xunlu source add` instead.
    """
    how, failures = crawling.Crawling(**options), Failures()
    cities = defaultdict(list)
    for seed in how.seeds(failures):
        cities[seed.city].append(seed.url)
    failures.finish()
    if not cities:
        raise click.UsageError("Give a URL or --file.")
    failed = 0
    with connected(settings) as client, advice.on_job(client, how.city):
        for city, urls in cities.items():  # a crawl has one city
            prefix = f"{plain(city) or 'No city'}: " if len(cities) > 1 else ""
            updates = resuming(partial(client.crawler.Crawl, how.request(urls, city)))
            try:
                click.echo(prefix + summary(follow("Crawling", updates, shown=PAGES_SHOWN)[0]))
            except ConflictError as error:
                if len(cities) == 1:
                    raise
                tell(f"{prefix}{error}")
                failed += 1
    if failed:
        raise click.ClickException(f"{failed:,} of {len(cities):,} crawls did not finish.")


@click.command("import")
@arguments.files
@arguments.city_hint
@click.option("--keep-all", is_flag=True, help="Index off-topic documents too.")
@click.pass_obj
def import_files(settings: Settings, files: list[Path], city: str, keep_all: bool) -> None:
    """Each FILE is JSON Lines, CSV, Excel, HTML, text, PDF or DOCX, gzipped or not, or a folder.

    A bad row is reported and the others go in.
    """
    files = document_files(files)
    size = sum(file.stat().st_size for file in files)

    def send() -> Iterator[ImportFilesResponse]:
        return client.crawler.ImportFiles(
            ImportFilesRequest(chunk=chunk, city=city, keep_all=keep_all)
            for chunk in send_files(files)
        )

    with connected(settings) as client, advice.on_job(client, city):
        # A pipe cannot be read again.
        updates = resuming(send, repeats=True) if all(map(Path.is_file, files)) else send()
        progress, failures = follow("Importing", updates, size)
        click.echo(summary(progress))
    if failures and not progress.indexed:
        raise click.ClickException("Nothing was indexed.")
    if progress.skipped.get("duplicate"):
        tell(
            "Of the documents with one id, or with one link and no id, only the last is kept. "
            "To keep them all, give each an id such as GL-2026-17."
        )
    if not progress.indexed and progress.skipped.get("off_topic"):
        tell("Nothing was about traffic. Add --keep-all to index it anyway.")


@click.command()
@arguments.files
@arguments.city_hint
@click.pass_obj
def analyze(settings: Settings, files: list[Path], city: str) -> None:
    """Prints one line of JSON for each document, in order. A bad one has only its `refusal`."""
    files = document_files(files)
    requests = (AnalyzeFilesRequest(chunk=chunk, city=city) for chunk in send_files(files))
    read, refused = 0, Failures()
    cities: Counter[str] = Counter()
    with connected(settings, ["nlp", "geo", "crawler"]) as client:
        for response in client.crawler.AnalyzeFiles(requests):
            analysis = response.analysis
            if analysis.HasField("refusal"):
                refused.add(response.origin, analysis.refusal.reason, analysis.refusal.message)
                print_json({"origin": response.origin, "refusal": json_form(analysis.refusal)})
            else:
                read += 1
                cities[analysis.tetrad.location.city] += analysis.on_topic
                print_json(json_form(analysis))
        refused.finish()
        advice.on_cities(client, [city or main_city(cities)])
    if refused and not read:
        raise click.ClickException("Nothing could be read.")


@click.command()
@click.option("--places-only", is_flag=True, help="Only place the stored tetrads again.")
@click.pass_obj
def reindex(settings: Settings, places_only: bool) -> None:
    request = ReindexRequest(places_only=places_only)

    def carry_on() -> Iterator[ReindexResponse]:
        for update in client.crawler.Reindex(request):
            request.resume_token = update.resume_token
            yield update

    with connected(settings) as client:
        progress, _ = follow("Reindexing", resuming(carry_on, repeats=places_only))
    click.echo(summary(progress))
