"""`xunlu route`."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click
import shapely

from xunlu.cli import arguments
from xunlu.cli.output import json_form, print_json, print_table, tell
from xunlu.cli.route_answer import describe_vehicle, print_answer, warnings_on
from xunlu.cli.route_files import read_route_file
from xunlu.datum import to_wgs84
from xunlu.plain import plain
from xunlu.routes import read_point, split_roads
from xunlu.settings import Settings
from xunlu.stack import connected
from xunlu.times import parse_interval
from xunlu.v1 import route_pb2 as pb
from xunlu.v1.geo_pb2 import Datum
from xunlu.v1.index_pb2 import CheckRouteRequest, Interval
from xunlu.v1.tetrad_pb2 import VehicleClass

_POSITIVE = click.FloatRange(0, min_open=True)
_PARAMETERS = (
    click.argument("words", metavar="[ROAD]...", nargs=-1, type=arguments.typed_text),
    click.option(
        "--road",
        "--roads",
        "roads",
        metavar="ROAD",
        multiple=True,
        type=arguments.typed_text,
        help="A name, a number or a section: G65, 解放东路（中山中路至滨江路）.",
    ),
    click.option(
        "--city", metavar="NAME", default="", type=arguments.typed_text, help="Where the roads are."
    ),
    click.option("--point", metavar="LON,LAT", type=read_point, help="Such as 110.29,25.28."),
    click.option(
        "--file",
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        help="Lines, areas or points in GeoJSON or GPX.",
    ),
    click.option(
        "--datum",
        type=arguments.Member(Datum),
        default="wgs84",
        help="Of the point or file: gcj02 for Amap and Tencent, bd09 for Baidu [wgs84].",
    ),
    click.option(
        "--radius", metavar="METRES", type=_POSITIVE, help="Around the shape [50; 500 for a point]."
    ),
    click.option("--vehicle", "vehicle_class", type=arguments.Member(VehicleClass)),
    click.option("--height", metavar="METRES", type=_POSITIVE, help="The vehicle's height."),
    click.option("--weight", metavar="TONNES", type=_POSITIVE, help="Its weight."),
    click.option("--width", metavar="METRES", type=_POSITIVE, help="Its width."),
)


def _described(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the parameters of `_route`."""
    return arguments.with_parameters(_PARAMETERS, command)


@click.group()
def route() -> None:
    """For example: xunlu route check G65 解放东路 --city 桂林 --when tomorrow --vehicle truck"""


@route.command()
@_described
@click.option("--name", type=arguments.typed_text, help="A saved route.")
@click.option(
    "--when",
    "--in-force",
    metavar="WHEN",
    type=parse_interval,
    default="now",
    help="now, today, tomorrow, week, a day, a moment, or a range A..B [now].",
)
@arguments.as_json
@click.pass_obj
def check(
    settings: Settings, /, name: str | None, when: Interval, as_json: bool, **described: Any
) -> None:
    """Say which notices affect a route, may affect it, or could not be placed or dated.

    Give roads, a point or a file, or else the name of a saved route.
    """
    given = _route(**described)
    if name is None and not (given.roads or given.geometry):
        raise click.UsageError("Give roads, --point, --file or the --name of a saved route.")
    if name is not None and (given.roads or given.geometry or given.city or given.radius):
        raise click.UsageError("A saved route takes only another time or vehicle.")
    with connected(settings) as client:
        saved = {each.name: each for each in client.index.ListRoutes(pb.ListRoutesRequest()).routes}
        # Taken for a road, a saved route's name would find nothing.
        alone = not (given.geometry or given.roads[1:] or given.city or given.radius)
        if name is None and alone and given.roads[0] in saved:
            name = given.roads[0]
        request = CheckRouteRequest(route=given, when=when)
        if name is not None:
            request.name = name
            request.vehicle.CopyFrom(saved.get(name.strip(), given).vehicle)
            request.vehicle.MergeFrom(given.vehicle)
        answer = client.index.CheckRoute(request)
        warnings = warnings_on(client, answer)
    if as_json:
        print_json(json_form(answer) | {"warnings": warnings})
        for warning in warnings:
            tell(warning)
    else:
        print_answer(answer, when, warnings)


@route.command()
@click.argument("name", type=arguments.typed_text)
@_described
@click.pass_obj
def save(settings: Settings, /, name: str, **described: Any) -> None:
    """Save a route and its vehicle, replacing one of the same name."""
    given = _route(**described)
    given.name = name
    with connected(settings, ["nlp", "geo", "index"]) as client:
        replaced = client.index.PutRoute(pb.PutRouteRequest(route=given)).replaced
    click.echo(plain(f"{'Replaced' if replaced else 'Saved'} {name}."))


@route.command("list")
@arguments.as_json
@click.pass_obj
def list_routes(settings: Settings, as_json: bool) -> None:
    """List the saved routes."""
    with connected(settings, ["index"]) as client:
        listed = client.index.ListRoutes(pb.ListRoutesRequest())
    if as_json:
        print_json(json_form(listed))
    elif listed.routes:
        print_table(["NAME", "CITY", "VEHICLE", "ROADS"], map(_row, listed.routes))
    else:
        tell("No route is saved. Save one with `xunlu route save NAME ROAD...`.")


@route.command()
@click.argument("name", type=arguments.typed_text)
@click.pass_obj
def remove(settings: Settings, name: str) -> None:
    """Forget a saved route."""
    with connected(settings, ["index"]) as client:
        client.index.DeleteRoute(pb.DeleteRouteRequest(name=name))
    click.echo(plain(f"Removed {name}."))


def _route(
    *,
    words: Sequence[str],
    roads: Sequence[str],
    city: str,
    point: shapely.Point | None,
    file: Path | None,
    datum: Datum.ValueType,
    radius: float | None,
    **vehicle: Any,
) -> pb.Route:
    if point and file:
        raise click.UsageError("Give --point or --file, not both.")
    names = [road for text in (*words, *roads) for road in split_roads(text)]
    if files := [each for each in names if each.lower().endswith((".gpx", "json"))]:
        raise click.UsageError(f"Give a file as --file {files[0]}.")
    shape = read_route_file(file) if file else point
    shape = shape and shapely.transform(shape, lambda points: to_wgs84(points, datum))
    return pb.Route(
        geometry=shapely.to_geojson(shape) if shape else "",
        roads=names,
        city=city,
        radius=radius or 0,
        vehicle=pb.Vehicle(**vehicle),
    )


def _row(saved: pb.Route) -> list[str]:
    vehicle = describe_vehicle(saved.vehicle)
    return [saved.name, saved.city or "-", vehicle, "、".join(saved.roads) or "(on the map)"]
