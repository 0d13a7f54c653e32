"""A route's answer as lines of text, with what it may lack."""

from collections.abc import Iterator, Sequence

import click

from xunlu.cli import advice, health
from xunlu.client import Client
from xunlu.phrases import Phrases
from xunlu.plain import plain
from xunlu.routes import class_word
from xunlu.sources import coverage, troubled
from xunlu.times import CHINA
from xunlu.v1.index_pb2 import CheckRouteResponse, Finding, Interval
from xunlu.v1.route_pb2 import Vehicle

_ENGLISH = Phrases("en")
_UNKNOWNS_SHOWN = 20
_CAVEAT = "Only collected notices were checked. A route with no notice can still be blocked."


def print_answer(answer: CheckRouteResponse, when: Interval, warnings: Sequence[str]) -> None:
    route = answer.route
    moments = [each for each in (when.start, when.end) if each.seconds]
    facts = [
        route.name,
        "、".join(route.roads),
        "、".join(answer.cities),
        " to ".join(f"{each.ToDatetime(CHINA):%Y-%m-%d %H:%M}" for each in moments),
        describe_vehicle(route.vehicle),
    ]
    click.secho(plain(_ENGLISH.listed(facts, "dot")), fg="cyan")
    for heading, colour, group, most in (
        ("Affects", "red", answer.affects, None),
        ("May affect", "yellow", answer.may_affect, None),
        ("Could not be placed or dated", None, answer.unknown, _UNKNOWNS_SHOWN),
    ):
        click.secho(f"\n{heading} ({group.total:,})", fg=colour, bold=True)
        shown = group.findings[:most]
        for finding in shown:
            click.echo("  " + "\n    ".join(filter(None, _lines(finding))))
        if more := group.total - len(shown):
            click.echo(f"  and {more:,} more. --json lists {len(group.findings):,}.")
    click.echo()
    for warning in warnings:
        click.secho(plain(warning), fg="yellow")
    click.echo(_CAVEAT)


def describe_vehicle(vehicle: Vehicle) -> str:
    sizes = {"m high": vehicle.height, "t": vehicle.weight, "m wide": vehicle.width}
    words = [class_word(vehicle.vehicle_class)] if vehicle.vehicle_class else []
    words += [f"{size:g} {unit}" for unit, size in sizes.items() if size]
    return ", ".join(words) or "any vehicle"


def warnings_on(client: Client, answer: CheckRouteResponse) -> list[str]:
    """Why notices may be missing from the answer."""
    found = list(_on_sources(client, answer.cities))
    if answer.unknown_roads:
        roads = "、".join(answer.unknown_roads)
        found.append(f"Not on the map, and matched by name or number alone: {roads}.")
    if not answer.cities:
        found.append("Only notices that name these roads were checked. Give --city for the rest.")
    return [*found, *filter(None, [advice.roadless(client, answer.cities)])]


def _on_sources(client: Client, cities: Sequence[str]) -> Iterator[str]:
    if (covered := coverage(client, cities)) is None:
        yield advice.SOURCES_UNKNOWN
        return
    if bare := [city or "the route" for city in covered.uncovered]:
        yield (
            f"No source is followed for {'、'.join(bare)}, so new notices do not arrive. "
            "Add one with `xunlu source add`."
        )
    yield from map(health.problem, troubled(covered.sources))


def _lines(finding: Finding) -> list[str]:
    tetrad = finding.tetrad
    chosen = [tetrad.context.impacts[index] for index in finding.impacts]
    state = _ENGLISH.state(tetrad, finding.state, chosen)
    impacts = (_ENGLISH.impact(tetrad, impact) for impact in chosen)
    grounds = _ENGLISH.listed(map(_ENGLISH.ground, finding.grounds), "dot")
    return [
        (state and f"[{state}] ") + click.style(plain(_ENGLISH.heading(tetrad)), bold=True),
        *(f"- {plain(line)}" for line in dict.fromkeys(impacts) if line),
        _ENGLISH.say("read_original") if tetrad.topic.read_original else "",
        click.style(_ENGLISH.listed([grounds, _ENGLISH.published(tetrad)], "dot"), fg="cyan"),
        click.style(plain(tetrad.topic.url or tetrad.id), dim=True),
    ]
