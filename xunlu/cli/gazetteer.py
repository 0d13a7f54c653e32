"""The commands that fill and empty the gazetteer."""

from itertools import groupby
from pathlib import Path

import click

from xunlu.cli import arguments, lookup
from xunlu.cli.map_files import import_gazetteer
from xunlu.cli.output import json_form, print_json, print_table, tell
from xunlu.cli.progress import follow, left_out
from xunlu.client import Client
from xunlu.enums import enum_word
from xunlu.errors import NotFoundError, XunluError
from xunlu.plain import plain
from xunlu.settings import Settings
from xunlu.stack import connected
from xunlu.times import CHINA
from xunlu.v1.crawler_pb2 import ReindexRequest
from xunlu.v1.geo_pb2 import (
    Datum,
    FetchGazetteerRequest,
    GazetteerFile,
    ListGazetteerFilesRequest,
    RemoveGazetteerFileRequest,
)

_CITIES_SHOWN = 5
_CREDIT = "Map data © OpenStreetMap contributors, under the ODbL: openstreetmap.org/copyright"


@click.group(commands=[lookup.suggest, lookup.show])
def gazetteer() -> None:
    """Provinces, cities and counties are built in. A change places the stored documents again."""


@gazetteer.command()
@click.argument("city", type=arguments.typed_text)
@click.pass_obj
def fetch(settings: Settings, city: str) -> None:
    """Get a city or a county from OpenStreetMap.

    It asks the Overpass server that the setting overpass_url names, and replaces an earlier fetch.
    """
    with connected(settings) as client:
        steps = client.geo.FetchGazetteer(FetchGazetteerRequest(city=city))
        for step, _ in groupby(steps):  # a status repeats for as long as it lasts
            if step.HasField("file"):
                click.echo(f"{_describe(step.file)}\n{_CREDIT}")
            else:
                tell(step.status)
        _place_again(client)


@gazetteer.command("import")
@click.argument(
    "paths",
    metavar="FILE...",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, path_type=Path),
)
@click.option(
    "--datum",
    type=arguments.Member(Datum),
    default="wgs84",
    help="wgs84 for GPS and OpenStreetMap, gcj02 for Amap and Tencent, bd09 for Baidu [wgs84].",
)
@click.pass_obj
def import_files(settings: Settings, paths: list[Path], datum: Datum.ValueType) -> None:
    """Import roads and stations from files, all or none.

    Each FILE is OpenStreetMap (.osm, .osm.pbf or Overpass JSON), GeoJSON, CSV, GTFS (a folder or
    a zip), or a folder of these.
    """
    with connected(settings) as client:
        for file in import_gazetteer(client, paths, datum):
            click.echo(_describe(file))
        _place_again(client)


@gazetteer.command("list")
@arguments.as_json
@click.pass_obj
def list_files(settings: Settings, as_json: bool) -> None:
    """List what was fetched and imported."""
    with connected(settings, ["geo"]) as client:
        response = client.geo.ListGazetteerFiles(ListGazetteerFilesRequest())
    if as_json:
        print_json(json_form(response))
    elif not response.files:
        tell("Nothing has been imported. Use `xunlu gazetteer fetch CITY` or `import FILE`.")
    else:
        print_table(["ID", "IMPORTED", "DATUM", "FILE"], map(_row, response.files))


@gazetteer.command()
@click.argument("file", type=arguments.typed_text)
@click.pass_obj
def remove(settings: Settings, file: str) -> None:
    """Take a file's places out.

    FILE is an id or a name that `list` shows.
    """
    with connected(settings) as client:
        try:
            removed = client.geo.RemoveGazetteerFile(RemoveGazetteerFileRequest(file=file)).file
        except NotFoundError:
            _place_again(client)  # the same command may have been stopped after it removed the file
            raise
        click.echo(f"Removed {_contents(removed)}.")
        _place_again(client)


def _place_again(client: Client) -> None:
    try:
        progress, _ = follow("Placing", client.crawler.Reindex(ReindexRequest(places_only=True)))
    except (KeyboardInterrupt, XunluError):
        tell(
            "Some stored documents still have their old places. "
            "Run this command again, or `xunlu reindex --places-only`."
        )
        raise
    if progress.documents:
        click.echo(f"{progress.documents:,} stored documents placed again.")


def _row(file: GazetteerFile) -> list[str]:
    when = f"{file.imported.ToDatetime(CHINA):%Y-%m-%d %H:%M}"
    return [file.id, when, enum_word(Datum, file.datum or Datum.DATUM_WGS84), _contents(file)]


def _describe(file: GazetteerFile) -> str:
    """
    >>> _describe(GazetteerFile(name="a.json", places=9, cities=["桂林市"], skipped={"unnamed": 2}))
    'a.json: 9 places in 桂林市. Left out: unnamed 2.'
    """
    earlier = file.replaced_places
    replaced = f" It replaced an earlier file of that name, with {earlier:,}." if earlier else ""
    return f"{_contents(file)}.{replaced}{left_out(file.skipped)}"


def _contents(file: GazetteerFile) -> str:
    many = len(file.cities) > _CITIES_SHOWN
    cities = f"{len(file.cities)} cities" if many else "、".join(file.cities)
    where = f" in {cities}" if cities else ""
    places = "1 place" if file.places == 1 else f"{file.places:,} places"
    return plain(f"{file.name}: {places}{where}")
