"""The commands that ask how the services are."""

from collections.abc import Callable
from contextlib import suppress

import click

from xunlu.cli import advice, health
from xunlu.cli.output import plain
from xunlu.client import Client
from xunlu.errors import UnavailableError
from xunlu.settings import GRPC_SERVICES, Service, Settings
from xunlu.stack import is_running, lease
from xunlu.v1.crawler_pb2 import GetCrawlerStatsRequest, ListSourcesRequest
from xunlu.v1.geo_pb2 import GetGazetteerStatsRequest
from xunlu.v1.index_pb2 import GetIndexStatsRequest


def _nlp(client: Client) -> str:
    client.check("nlp")
    return "no state"


def _geo(client: Client) -> str:
    stats = client.geo.GetGazetteerStats(GetGazetteerStatsRequest())
    return f"{stats.divisions:,} divisions, {stats.places:,} imported places"


def _index(client: Client) -> str:
    stats = client.index.GetIndexStats(GetIndexStatsRequest())
    return f"{stats.tetrads:,} tetrads in {stats.engine}"


def _crawler(client: Client) -> str:
    stats = client.crawler.GetCrawlerStats(GetCrawlerStatsRequest())
    return f"{stats.documents:,} documents kept, {stats.queued:,} URLs queued"


_HOLDINGS: dict[Service, Callable[[Client], str]] = {
    "crawler": _crawler,
    "nlp": _nlp,
    "geo": _geo,
    "index": _index,
}


def _print_sources(client: Client, lasting: bool) -> None:
    if not (sources := client.crawler.ListSources(ListSourcesRequest()).sources):
        click.echo("\nNo sources. `xunlu source add URL --city CITY` keeps a site current.")
        return
    visits = "They are visited when due" if lasting else "No visits until `xunlu up` runs"
    click.echo(f"\nSources: {health.census(sources)}. {visits}.\n")
    health.print_sources(sources)


@click.command()
@click.pass_obj
def status(settings: Settings) -> None:
    """Exits with 1 if a service does not answer."""
    running = is_running(settings)
    samples = " (made-up samples)" if settings.sample_marker.exists() else ""
    click.echo(f"Data directory: {settings.directory}{samples}\n")
    click.secho(f"{'SERVICE':<9}{'ADDRESS':<23}HOLDS", bold=True)
    down = []
    with lease(settings, GRPC_SERVICES) as held, held.client() as client:
        for service, describe in _HOLDINGS.items():
            lasts = running or settings.remote_address(service)
            address = client.addresses[service] if lasts else "not running"
            try:
                holds = describe(client)
            except UnavailableError as error:
                down.append(str(error))
                holds = "down"
            click.echo(f"{service:<9}{address:<22} {holds}")
        with suppress(UnavailableError):
            _print_sources(client, held.lasting)
        if not down:
            advice.on_index(client)
    if down:
        raise click.ClickException("\n".join(map(plain, down)))


@click.command()
@click.argument("name", type=click.Choice(GRPC_SERVICES), metavar="NAME")
@click.pass_obj
def ping(settings: Settings, name: Service) -> None:
    """NAME is nlp, geo, index or crawler. It starts nothing, so it serves as a health check."""
    with Client.from_settings(settings, deadline=5) as client:
        client.check(name)
    click.echo(f"{name} is serving at {settings.address(name)}")
