"""A fetch: a division's boxes go into one file, which is imported only once it is whole."""

import asyncio
import csv
import tempfile
import threading
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from typing import IO

import httpx
import msgspec
from shapely.geometry.base import BaseGeometry

from geo_svc.choosing.verdict import read_hint
from geo_svc.divisions.table import Bounds, Division
from geo_svc.gazetteer.importing import import_files
from geo_svc.gazetteer.store import Gazetteer
from geo_svc.overpass.asking import OverpassError, Server, TooBigError
from geo_svc.overpass.query import Element, outline_of, quarters, query
from geo_svc.overpass.turns import Turns
from xunlu.errors import ConflictError, InvalidInputError, NotFoundError
from xunlu.files import ReceivedFile
from xunlu.v1.geo_pb2 import FetchGazetteerResponse, GazetteerFile

MAX_SPLITS = 3
"""How often a box may be quartered: a division takes at most 64 boxes."""
HEARTBEAT_SECONDS = 0.5

_Say = Callable[[str], None]


def fetch_city(
    gazetteer: Gazetteer, turns: Turns, city: str, url: str
) -> Iterator[FetchGazetteerResponse]:
    """Import a city or a county. A status repeats while it lasts; closing the stream stops it."""
    division = _division(city)
    host = _host(url, division)
    try:
        yield from _watch(lambda say: _fetch(gazetteer, division, Server(url, turns, say), say))
    except OverpassError as error:
        raise ConflictError(
            f"The Overpass server {host} {error}. Nothing was imported. Try again later, or "
            "set overpass_url (XUNLU_OVERPASS_URL) to a mirror or HTTPS_PROXY to a proxy and "
            f"restart any running `xunlu up`. Or {_other_way(division)}"
        ) from error


def _division(city: str) -> Division:
    division = read_hint(city)
    if not division:
        raise InvalidInputError(
            f"{city[:50]!r} is not the name of one city or county. "
            "Write it as 桂林市, 长春市朝阳区 or 450300."
        )
    if not division.city:
        raise InvalidInputError(
            f"{division.name} is a province, which is too much to ask of Overpass. "
            f"Fetch one of its cities, or {_other_way(division)}"
        )
    return division


def _host(url: str, division: Division) -> str:
    """What to call the server: its URL may hold a key."""
    if url.strip().lower() == "none":
        raise ConflictError(
            "Fetching is turned off, because the setting overpass_url is none. "
            f"Change it, or {_other_way(division)}"
        )
    try:
        parsed = httpx.URL(url)
    except httpx.InvalidURL as error:
        raise ConflictError(f"The setting overpass_url is not a URL: {error}") from error
    if parsed.scheme not in ("http", "https") or not parsed.host or (parsed.port or 0) >= 2**16:
        raise ConflictError("The setting overpass_url must be like https://HOST/api/interpreter.")
    return parsed.netloc.decode()


def _other_way(division: Division) -> str:
    with files("geo_svc").joinpath("data/extracts.csv").open(encoding="utf-8") as table:
        extract = dict(csv.reader(table))[division.province.adcode]
    url = f"https://download.geofabrik.de/asia/{extract}-latest.osm.pbf"
    return f"download {url} and run `xunlu gazetteer import {url.rpartition('/')[2]}`."


def _watch(
    work: Callable[[_Say], Coroutine[None, None, GazetteerFile]],
) -> Iterator[FetchGazetteerResponse]:
    """Run the work, and yield what it says. Only a yield lets gRPC find that the caller left."""
    said: list[str] = []
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        task = runner.get_loop().create_task(work(said.append))
        try:
            while not task.done():
                runner.run(asyncio.wait([task], timeout=HEARTBEAT_SECONDS))
                yield from (FetchGazetteerResponse(status=each) for each in dict.fromkeys(said))
                del said[:-1]
        finally:
            task.cancel()
    yield FetchGazetteerResponse(status="Imported.", file=task.result())


async def _fetch(
    gazetteer: Gazetteer, division: Division, server: Server, say: _Say
) -> GazetteerFile:
    ended = threading.Event()
    with tempfile.NamedTemporaryFile(prefix="xunlu-") as file:
        await _download(server, division, file)
        say(f"Importing {division.name}.")
        # The name decides what is replaced, and it needs the code as counties share names.
        whole = ReceivedFile(f"overpass-{division.adcode}-{division.name}.json", Path(file.name))
        try:
            return await asyncio.to_thread(_replace, gazetteer, whole, lambda: not ended.is_set())
        finally:
            ended.set()


def _replace(gazetteer: Gazetteer, file: ReceivedFile, wanted: Callable[[], bool]) -> GazetteerFile:
    """An import keeps a namesake that differs much. An earlier fetch goes however it differs."""
    [imported] = import_files(gazetteer, [file], is_wanted=wanted)
    held = gazetteer.files()
    ids = [each.id for each in held]
    # Never a later one, or two fetches of a city at once would remove each other's.
    for earlier in held[: ids.index(imported.id)] if imported.id in ids else ():
        if earlier.name == imported.name:
            with suppress(NotFoundError):
                imported.replaced_places += gazetteer.remove(earlier.id).places
    return imported


async def _download(server: Server, division: Division, file: IO[bytes]) -> None:
    """Write one Overpass reply that holds each of the division's elements once."""
    outline = outline_of(division)
    seen: set[tuple[str, int]] = set()
    inside = 0
    file.write(b'{"version": 0.6, "generator": "Overpass API", "elements": [')
    async for elements in _answers(server, division.name, outline, outline.bounds):
        for raw in elements:
            try:
                element = msgspec.json.decode(raw, type=Element)
            except (msgspec.DecodeError, UnicodeError) as error:
                raise OverpassError(f"sent something other than map data ({error})") from error
            key = (element.type, element.id)
            is_inside = element.touches(outline)
            inside += is_inside
            if key not in seen and (is_inside or not element.stands_alone):
                file.writelines((b",\n" if seen else b"\n", raw))
                seen.add(key)
    if not inside:
        raise OverpassError(f"has no roads in {division.name}; it may cover another region")
    file.write(b"]}")
    file.flush()


async def _answers(
    server: Server, name: str, outline: BaseGeometry, bounds: Bounds, part: tuple[int, ...] = ()
) -> AsyncIterator[list[msgspec.Raw]]:
    """The answer for a box or, if that is too much for the server, those for its quarters."""
    subject = f"part {'.'.join(map(str, part))} of {name}" if part else name
    try:
        yield await server.ask(query(bounds, outline.bounds), subject)
        return
    except TooBigError:
        if len(part) == MAX_SPLITS:
            raise
    for number, quarter in enumerate(quarters(bounds, outline), 1):
        async for elements in _answers(server, name, outline, quarter, (*part, number)):
            yield elements
