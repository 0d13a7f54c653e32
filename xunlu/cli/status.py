"""The commands that ask how the services are."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from datetime import UTC, datetime

import click

from xunlu.cli import advice, health
from xunlu.cli.output import json_form, print_facts, print_json, print_table, tell
from xunlu.cli.survey import DEADLINE, Replica, disagreements, survey
from xunlu.client import Client
from xunlu.errors import ConflictError, XunluError
from xunlu.limits import MIB
from xunlu.plain import plain
from xunlu.settings import GRPC_SERVICES, Service, Settings
from xunlu.stack import Lease, is_running, lease
from xunlu.v1.crawler_pb2 import ListSourcesRequest, Source

_HOLDINGS = {
    "gazetteer_divisions": "{:,} divisions",
    "gazetteer_places": "{:,} imported places",
    "index_tetrads": "{:,} tetrads in {engine}",
    "index_lag": "{:,} changes behind",
    "archive_documents": "{:,} documents kept",
    "crawl_queued_urls": "{:,} URLs queued",
}
_NOT_RUNNING = "not running"


@click.command()
@click.option("--page", "pages", metavar="URL", multiple=True, help="Ask the page there too.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.pass_obj
def status(settings: Settings, pages: tuple[str, ...], as_json: bool) -> None:
    """Exits with 1 if a replica does not answer, or names a problem."""
    running = is_running(settings)
    with ExitStack() as stack:
        held, unstarted = _hold(settings, stack)
        client = stack.enter_context(Client(held.addresses, DEADLINE, settings=held.settings))
        if held.page and not pages:
            pages = (f"http://{held.page}",)
        replicas = [*survey(client, held.settings, pages), *unstarted]
        for each in replicas:
            if not (running or each.service == "frontend" or settings.remote_address(each.service)):
                each.address = _NOT_RUNNING  # it was started only to be asked
        well = {each.service for each in replicas if each.state == "ok"}
        problems = [
            f"{each.service} ({each.address}): {problem}"
            for each in replicas
            for problem in each.problems
        ]
        sources = None
        try:
            if "crawler" in well:
                sources = client.crawler.ListSources(ListSourcesRequest()).sources
        except XunluError as error:
            problems.append(str(error))
        warnings = list(disagreements(replicas))
        if as_json:
            _print_json(replicas, sources, problems, warnings)
        else:
            _print_replicas(settings, replicas)
            _print_sources(sources, held.lasting)
            for warning in warnings:
                tell(warning)
            if not problems:
                with suppress(XunluError):
                    advice.on_index(client)
    if problems:
        raise click.ClickException("\n".join(map(plain, problems)))


@click.command()
@click.argument("name", type=click.Choice(GRPC_SERVICES), metavar="NAME")
@click.pass_obj
def ping(settings: Settings, name: Service) -> None:
    """NAME is nlp, geo, index or crawler. It starts nothing, so it serves as a health check."""
    with Client.from_settings(settings, deadline=5) as client:
        client.check(name)
    click.echo(f"{name} is serving at {settings.address(name)}")


def _hold(settings: Settings, stack: ExitStack) -> tuple[Lease, list[Replica]]:
    """Lease all the services or, if some will not start, the others."""
    with suppress(ConflictError):
        return stack.enter_context(lease(settings, GRPC_SERVICES)), []
    leases, unstarted = [], []
    for service in GRPC_SERVICES:
        try:
            leases.append(stack.enter_context(lease(settings, [service])))
        except ConflictError as error:
            unstarted.append(Replica(service, _NOT_RUNNING, "down", [str(error)]))
    if not leases:  # then the fault is in the settings or the directory
        raise ConflictError(unstarted[0].problems[0])
    addresses = {service: at for held in leases for service, at in held.addresses.items()}
    return replace(leases[0], addresses=addresses), unstarted


def _print_json(
    replicas: Sequence[Replica],
    sources: Sequence[Source] | None,
    problems: list[str],
    warnings: list[str],
) -> None:
    print_json(
        {
            "ok": not problems,
            "problems": problems,
            "warnings": warnings,
            "replicas": [
                {
                    "service": each.service,
                    "address": each.address,
                    "state": each.state,
                    "problems": each.problems,
                    "status": json_form(each.status) if each.status.service else None,
                }
                for each in replicas
            ],
            "sources": None if sources is None else list(map(json_form, sources)),
        }
    )


def _print_replicas(settings: Settings, replicas: Sequence[Replica]) -> None:
    samples = " (made-up samples)" if settings.sample_marker.exists() else ""
    click.echo(f"Data directory: {settings.directory}{samples}\n")
    print_table(
        ["SERVICE", "ADDRESS", "STATE", "VERSION", "UP", "MEMORY", "CALLS", "ERRORS", "HOLDS"],
        [
            [each.service, each.address, each.state, *_vitals(each), ", ".join(_holdings(each))]
            for each in replicas
        ],
    )
    statuses = [each.status for each in replicas]
    facts = {
        "Database": [each.database for each in statuses],
        "Formats": sorted(f"{name} {n}" for each in statuses for name, n in each.formats.items()),
        "Metrics": [each.metrics_url for each in statuses],
    }
    if any(map(any, facts.values())):
        click.echo()
    print_facts({name: ", ".join(dict.fromkeys(filter(None, of))) for name, of in facts.items()})


def _vitals(replica: Replica) -> list[str]:
    found = replica.status
    if not found.service or replica.address == _NOT_RUNNING:
        return [found.version or "-", *"----"]
    up = (datetime.now(UTC) - found.started.ToDatetime(UTC)).total_seconds()
    memory = f"{found.memory_bytes / MIB:,.0f} MiB"
    return [found.version, health.duration(up), memory, f"{found.calls:,}", f"{found.errors:,}"]


def _holdings(replica: Replica) -> Iterator[str]:
    gauges = {each.name: each for each in replica.status.gauges}
    engine = ""
    if found := gauges.get("index_engine"):
        engine = found.labels["engine"]
        if engine == "opensearch":
            engine += f" ({found.labels['health']})"
    for name, words in _HOLDINGS.items():
        if name in gauges:
            yield words.format(int(gauges[name].value), engine=engine)


def _print_sources(sources: Sequence[Source] | None, lasting: bool) -> None:
    if sources is None:
        click.echo("\nNo crawler could say how the sources are.")
    elif not sources:
        click.echo("\nNo sources. `xunlu source add URL --city CITY` keeps a site current.")
    else:
        visits = "They are visited when due" if lasting else "No visits until `xunlu up` runs"
        click.echo(f"\nSources: {health.census(sources)}. {visits}.\n")
        health.print_sources(sources)
