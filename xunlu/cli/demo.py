"""`xunlu demo`: the whole product on the bundled sample site."""

import shlex
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

import click
import msgspec

from xunlu.cli.map_files import import_gazetteer
from xunlu.cli.output import tell
from xunlu.cli.progress import follow, summary
from xunlu.cli.running import page_port, whole_stack
from xunlu.client import Client
from xunlu.demo import GAZETTEER, serve_site
from xunlu.errors import ConflictError
from xunlu.settings import DEFAULT_DATA_DIR, Settings
from xunlu.stack import is_running, make_directory
from xunlu.v1.crawler_pb2 import (
    AddSourcesRequest,
    CrawlRequest,
    ListSourcesRequest,
    RemoveSourceRequest,
    Source,
    VisitSourceRequest,
)

SOURCE_NAME = "Sample site"
_ELSEWHERE = ("database_url", "geo_address", "index_address", "crawler_address")


@click.command()
@page_port
@click.pass_obj
def demo(settings: Settings, port: int | None) -> None:
    """The samples are made up, and are kept apart from your own data."""
    settings = _apart(_off_cluster(settings))
    make_directory(settings)
    with (
        _sample_site(settings) as site,
        whole_stack(settings, port) as held,
        held.client() as client,
    ):
        import_gazetteer(client, [GAZETTEER])
        # The samples' dates move with the day, so every page is asked for.
        request = VisitSourceRequest(source=_register(client, site), everything=True)
        progress, _ = follow("Crawling", client.crawler.VisitSource(request))
        tell(f"Crawled the sample site: {summary(progress)}")
        directory = shlex.quote(str(settings.directory))
        tell(f"Try also: xunlu --data-dir {directory} search 桂林市主要道路")


@contextmanager
def _sample_site(settings: Settings) -> Iterator[str]:
    """The marker holds the site's port: a page's id comes from its URL, which should not change."""
    marker = settings.sample_marker
    with ExitStack() as servers:
        try:
            site = servers.enter_context(
                serve_site(int(marker.read_text() or 0) if marker.exists() else 0)
            )
        except ConflictError:
            if is_running(settings):  # it may be another demo that has the port
                raise
            site = servers.enter_context(serve_site())
        marker.write_text(str(urlsplit(site).port))
        yield site


def _register(client: Client, site: str) -> str:
    """Make the site a source, in place of any that an earlier run left at another port."""
    crawl = CrawlRequest(seeds=[site], city="桂林市", delay=0, allow_private=True)
    request = AddSourcesRequest(sources=[Source(name=SOURCE_NAME, crawl=crawl)])
    (added,) = client.crawler.AddSources(request).outcomes
    for source in client.crawler.ListSources(ListSourcesRequest()).sources:
        if source.name == SOURCE_NAME and source.id != added.id:
            client.crawler.RemoveSource(RemoveSourceRequest(source=source.id, withdraw=True))
    return added.id


def _off_cluster(settings: Settings) -> Settings:
    """Made-up notices and roads must never reach stores that are kept elsewhere."""
    shared = [name for name in _ELSEWHERE if getattr(settings, name)]
    if shared:
        variables = ", ".join(f"XUNLU_{name.upper()}" for name in shared)
        tell(f"The demo ignores {variables}. So must any command that is to see its samples.")
    return msgspec.structs.replace(settings, **dict.fromkeys(shared, ""))


def _apart(settings: Settings) -> Settings:
    """A directory given for the demo is used as it is, unless it already holds real data."""
    chosen = settings.data_dir != DEFAULT_DATA_DIR
    in_use = (settings.directory / "stack.lock").exists() or (settings.directory / "index").exists()
    if settings.sample_marker.exists() or (chosen and not in_use):
        return settings
    return msgspec.structs.replace(settings, data_dir=str(settings.directory / "demo"))
