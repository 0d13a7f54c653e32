"""The commands that keep sites current."""

from collections.abc import Iterator, Sequence
from concurrent.futures import as_completed
from functools import partial
from time import time
from typing import Any

import click
from more_itertools import chunked

from xunlu import tracing
from xunlu.cities import Cities
from xunlu.cli import advice, arguments, crawling, health
from xunlu.cli.output import json_form, print_facts, print_json, print_table, tell
from xunlu.cli.progress import PAGES_SHOWN, Failures, by_reason, follow, resuming, state, summary
from xunlu.client import Client
from xunlu.errors import ConflictError, NotFoundError
from xunlu.lengths import parse_length
from xunlu.limits import MAX_BATCH_ITEMS
from xunlu.plain import plain
from xunlu.seeds import Seed
from xunlu.settings import Settings
from xunlu.sources import find_source
from xunlu.stack import connected, lease
from xunlu.starters import Starter, starters
from xunlu.v1 import crawler_pb2 as pb

VISITS_AT_ONCE = 4

_NO_SOURCES = (
    "There are no sources. Add one with `xunlu source add URL --city CITY`; "
    "`xunlu source starters` has some addresses to try."
)
_UNVERIFIED = (
    "Starters are unverified: they were seen in public sources and never contacted, "
    "so one may have moved, hold no notices or refuse crawlers."
)

_which = click.argument("which", metavar="SOURCE", type=arguments.typed_text)


@click.group()
def source() -> None:
    """A SOURCE is given by its id, its name or its address."""


@source.command()
@crawling.options
@click.option(
    "--name", metavar="NAME", default="", type=arguments.typed_text, help="What to call it."
)
@click.option("--every", metavar="TIME", help="Between visits, such as 10m, 2h or 1d [30m].")
@click.option(
    "--starters",
    "starters_of",
    metavar="CITY",
    type=arguments.typed_text,
    help="Add the unverified starters for a city and its province.",
)
@click.pass_obj
def add(
    settings: Settings, /, name: str, every: str | None, starters_of: str | None, **options: Any
) -> None:
    """Add sites to keep current. A home page and --city are enough.

    Adding an address again replaces its options and keeps its history.
    """
    how, failures = crawling.Crawling(**options), Failures()
    interval = None if every is None else parse_length(every)
    seeds = how.seeds(failures)
    if not seeds and not starters_of:
        raise click.UsageError("Give a URL, --file or --starters.")
    with lease(settings, ["geo", "crawler"]) as held, held.client() as client:
        Cities(client, [how.city])[how.city]  # one error, and not one for each row
        if starters_of:
            seeds += [Seed(s.url, s.adcode, s.name) for s in _starters(client, starters_of)]
        wanted = [
            pb.Source(
                name=seed.name or name,
                crawl=how.request([seed.url], seed.city),
                interval=interval if seed.interval is None else seed.interval,
            )
            for seed in seeds
        ]
        known = {each.id for each in _sources(client)}
        ids = set()
        for seed, outcome in zip(seeds, _add(client, wanted), strict=True):
            if outcome.HasField("refusal"):
                refusal = outcome.refusal
                failures.add(seed.origin or seed.url, refusal.reason, refusal.message)
            else:
                ids.add(outcome.id)
        failures.finish()
        added = [each for each in _sources(client) if each.id in ids]
        for each in added:
            verb = "Updated" if each.id in known else "Added"
            facts = filter(None, [each.crawl.city, f"every {health.duration(each.interval)}"])
            click.echo(f"{verb} {health.label(each)}: {', '.join(facts)}.")
        if not added:
            raise click.ClickException("No source was added.")
        if starters_of:
            tell(_UNVERIFIED)
        _say_what_comes_next(added, held.lasting)
        advice.on_cities(client, [how.city])


@source.command("list")
@arguments.city_filter
@arguments.as_json
@click.pass_obj
def list_sources(settings: Settings, city: str, as_json: bool) -> None:
    """List the sources and how each is doing."""
    with connected(settings, ["geo", "crawler"] if city else ["crawler"]) as client:
        response = client.crawler.ListSources(pb.ListSourcesRequest(city=city))
    if as_json:
        print_json(json_form(response))
    elif response.sources:
        health.print_sources(response.sources)
    else:
        tell(f"No source covers {city}." if city else _NO_SOURCES)


@source.command()
@_which
@arguments.as_json
@click.pass_obj
def show(settings: Settings, which: str, as_json: bool) -> None:
    """Show one source in full: its counts by reason, and its failures."""
    with connected(settings, ["crawler"]) as client:
        found = find_source(_sources(client), which)
    if as_json:
        print_json(json_form(found))
        return
    facts, every = found.health, health.duration(found.interval)
    print_facts(
        {
            "Source": health.label(found),
            "Address": found.crawl.seeds[0],
            "City": found.crawl.city,
            "Endpoint": " ".join(endpoint.url for endpoint in found.crawl.endpoints),
            "Condition": health.condition(found),
            "Problem": facts.problem.message,
            "Visiting": state(facts.visiting) if facts.HasField("visiting") else "",
            "Last visit": health.when(facts.last_visit),
            "Last success": health.when(facts.last_success),
            "Last news": health.when(facts.last_news),
            "Due": f"{health.when(facts.next_visit)}, and every {every} while `xunlu up` runs",
            "Pages": f"{facts.pages:,}, of which {facts.indexed:,} are indexed",
            "Harvest rate": f"{facts.harvest_rate:.0%}" if facts.pages else "",
            "Left out": by_reason(facts.skipped),
        }
    )
    if facts.failures:
        click.echo("\nFailures of the last visit:")
    for failure in facts.failures:
        click.echo(plain(f"  {failure.origin}: {failure.refusal.message}"))


@source.command()
@_which
@click.option("--withdraw", is_flag=True, help="Take its notices out of search too.")
@click.pass_obj
def remove(settings: Settings, which: str, withdraw: bool) -> None:
    """Stop visiting a source."""
    with connected(settings, ["index", "crawler"] if withdraw else ["crawler"]) as client:
        done = client.crawler.RemoveSource(pb.RemoveSourceRequest(source=which, withdraw=withdraw))
    kept = done.source.health.indexed
    fate = f"withdrawn: {done.withdrawn:,}" if withdraw else f"left in search: {kept:,}"
    click.echo(f"Removed {health.label(done.source)}. Notices {fate}.")


@source.command()
@click.argument("which", metavar="[SOURCE]...", nargs=-1, type=arguments.typed_text)
@click.option("--due", is_flag=True, help="Only the sources that are due, as from cron.")
@click.option("--everything", is_flag=True, help="Ask for every known page, due or not.")
@click.pass_obj
def visit(settings: Settings, which: Sequence[str], due: bool, everything: bool) -> None:
    """Visit some sources now, or all of them.

    Exits with 1 if one is blocked or down. If it is stopped, the same command resumes.
    """
    with tracing.Threads(VISITS_AT_ONCE) as threads, connected(settings) as client:
        if not (known := _sources(client)):
            raise NotFoundError(_NO_SOURCES)
        chosen = [find_source(known, each) for each in which] or known
        chosen = [each for each in chosen if not due or each.health.next_visit.seconds <= time()]
        run = partial(_visit, client, everything=everything, alone=len(chosen) == 1)
        with advice.on_job(client, ""):
            if len(chosen) > 1:
                tell(f"Visiting {len(chosen):,} sources. `xunlu jobs` shows how far they are.")
                visits = as_completed([threads.submit(run, each) for each in chosen])
                failed = sum(not each.result() for each in visits)
            else:
                failed = sum(not run(each) for each in chosen)
        ids = {each.id for each in chosen}
        for each in _sources(client):
            if each.id in ids and each.health.condition == pb.CONDITION_PARTIAL:
                tell(health.problem(each))
    if failed:
        raise click.ClickException(f"{failed:,} of {len(chosen):,} sources could not be read.")


@source.command("starters")
@click.argument("city", default="", type=arguments.typed_text)
@click.pass_obj
def list_starters(settings: Settings, city: str) -> None:
    """List government sites to start from. They are unverified."""
    offered = starters()
    if city:
        with connected(settings, ["geo"]) as client:
            offered = _starters(client, city)
    rows = [[each.place, each.name, each.url] for each in offered]
    print_table(["PLACE", "NAME", "ADDRESS (UNVERIFIED)"], rows)
    tell(f"{_UNVERIFIED} Add them with `xunlu source add --starters {city or 'CITY'}`.")


def _sources(client: Client) -> list[pb.Source]:
    return list(client.crawler.ListSources(pb.ListSourcesRequest()).sources)


def _add(client: Client, sources: list[pb.Source]) -> Iterator[pb.Outcome]:
    for batch in chunked(sources, MAX_BATCH_ITEMS):
        request = pb.AddSourcesRequest(sources=batch)
        yield from client.crawler.AddSources(request).outcomes


def _starters(client: Client, name: str) -> list[Starter]:
    city = Cities(client, [name])[name]
    if found := [starter for starter in starters() if city.overlaps(starter.adcode)]:
        return found
    raise NotFoundError(f"There is no starter for {city.name}. Add its bureau's home page by URL.")


def _say_what_comes_next(added: list[pb.Source], lasting: bool) -> None:
    one = len(added) == 1
    subject, now = ("It is", f"xunlu source visit {added[0].id}") if one else ("They are", "")
    now = now or "xunlu source visit"
    if lasting:
        tell(
            f"{subject} visited from now on. `{now}` follows along; `xunlu source list` tells how."
        )
    else:
        tell(f"{subject} visited automatically while `xunlu up` runs. To visit now: `{now}`.")
    if not all(each.crawl.city for each in added):
        tell("Without --city, a notice that names no city cannot be put on the map.")


def _visit(client: Client, source: pb.Source, *, everything: bool, alone: bool) -> bool:
    """Report on a visit, and say whether it read the source. Only a lone one has a bar."""
    request = pb.VisitSourceRequest(source=source.id, everything=everything)
    updates = resuming(partial(client.crawler.VisitSource, request))
    try:
        if alone:
            progress, _ = follow("Visiting", updates, shown=PAGES_SHOWN)
        else:
            progress = pb.Progress()
            for update in updates:
                progress = update.progress
    except (ConflictError, NotFoundError) as error:
        tell(f"{health.label(source)}: {error}")
        return False
    click.echo(f"{health.label(source)}: {summary(progress)}")
    return True
