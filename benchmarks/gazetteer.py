"""Import, start, memory and call times of a geo service that holds a million made-up places."""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import click
import psutil

from benchmarks import notices
from benchmarks.data import folder_argument
from benchmarks.made_up_map import write_map
from benchmarks.report import report
from xunlu.client import Client
from xunlu.files import send_files
from xunlu.serving.process import READY, SUPERVISED, command
from xunlu.v1 import geo_pb2 as pb
from xunlu.v1.tetrad_pb2 import Box, Precision, Tetrad

LEAST_CPU_SECONDS = 0.3
"""CPU time is counted in ticks of 10 ms, so a measure is repeated until it takes this."""
BEIJING = (116.4, 39.92)


class Service(NamedTuple):
    client: Client
    process: psutil.Process

    def cpu_seconds(self) -> float:
        return sum(self.process.cpu_times()[:2])

    def peak_megabytes(self) -> int:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) >> 10

    def time(
        self, what: str, call: Callable[[Any], object], requests: Sequence[object], items: int = 0
    ) -> None:
        """Report the CPU time for each request, or each item in them, after one call to warm up."""
        call(requests[0])
        before, rounds = self.cpu_seconds(), 0
        while (spent := self.cpu_seconds() - before) < LEAST_CPU_SECONDS:
            for request in requests:
                call(request)
            rounds += 1
        report(what, f"{1000 * spent / rounds / (items or len(requests)):.2f} ms of CPU")


@contextmanager
def geo_service(directory: Path) -> Iterator[Service]:
    settings = os.environ | {"XUNLU_DATA_DIR": str(directory), "XUNLU_GEO_PORT": "0"}
    started = time.perf_counter()
    with subprocess.Popen(
        [*command("geo"), SUPERVISED],
        env=settings,
        text=True,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as process:
        assert process.stdout
        with Client({"geo": process.stdout.readline().removeprefix(READY).strip()}) as client:
            places = client.geo.GetGazetteerStats(pb.GetGazetteerStatsRequest()).places
            service = Service(client, psutil.Process(process.pid))
            report(f"Start with {places:,} places", _times(started, service.cpu_seconds()))
            yield service
            report("Peak memory", f"{service.peak_megabytes()} MB")


def time_import(service: Service, path: Path) -> None:
    started, cpu = time.perf_counter(), service.cpu_seconds()
    requests = (pb.ImportGazetteerRequest(chunk=chunk) for chunk in send_files([path]))
    service.client.geo.ImportGazetteer(requests)
    report(
        f"Import of {path.stat().st_size >> 20} MB", _times(started, service.cpu_seconds() - cpu)
    )


def time_locate(service: Service, tetrads: list[Tetrad]) -> None:
    locate = service.client.geo.Locate
    service.time(
        f"Locate, all {len(tetrads)} notices",
        locate,
        [pb.LocateRequest(tetrads=tetrads)],
        len(tetrads),
    )
    groups: dict[str, list[Tetrad]] = {"with": [], "without": []}
    locations = locate(pb.LocateRequest(tetrads=tetrads)).locations
    for tetrad, location in zip(tetrads, locations, strict=True):
        precisions = {place.precision for place in location.places}
        groups["with" if Precision.PRECISION_SECTION in precisions else "without"].append(tetrad)
    for word, group in groups.items():
        request = pb.LocateRequest(tetrads=group)
        service.time(f"  the {len(group)} {word} sections", locate, [request], len(group))


def time_queries(service: Service) -> None:
    geo = service.client.geo
    for city in ("", "广东", "北京", "海淀区"):
        starts = [pb.SuggestPlacesRequest(prefix=start, city=city) for start in "jsx长新"]
        service.time(f"Suggest, one character {city}", geo.SuggestPlaces, starts)
    found = geo.SuggestPlaces(pb.SuggestPlacesRequest(prefix="新", city="北京")).places
    service.time("GetPlace", geo.GetPlace, [pb.GetPlaceRequest(id=place.id) for place in found])
    points = [pb.ReverseGeocodeRequest(lon=place.lon, lat=place.lat) for place in found]
    service.time("ReverseGeocode", geo.ReverseGeocode, points)
    for zoom in (4, 7, 10, 12, 15):
        (lon, lat), half = BEIJING, 600 * 360 / (256 << zoom)  # of a map 1,200 pixels wide
        box = Box(west=lon - half, south=lat - half / 2, east=lon + half, north=lat + half / 2)
        view = pb.ListFeaturesRequest(box=box, zoom=zoom)
        service.time(f"ListFeatures, zoom {zoom}", geo.ListFeatures, [view])


def _times(started: float, cpu: float) -> str:
    return f"{time.perf_counter() - started:.1f} s, {cpu:.1f} s of CPU"


@click.command(help=__doc__)
@folder_argument
@click.option("--places", default=1_000_000, show_default=True)
@click.option(
    "--keep", type=click.Path(path_type=Path), help="Build the gazetteer here, or reuse it."
)
def main(data: Path, places: int, keep: Path | None) -> None:
    rows = notices.load(data, "given") + notices.load(data, "develop")
    tetrads = [analysis.tetrad for analysis in notices.analyze(rows)]
    with tempfile.TemporaryDirectory() as scratch:
        directory = keep or Path(scratch)
        if not (directory / "geo").exists():
            write_map(path := Path(scratch, "country.geojson"), places, tetrads)
            with geo_service(directory) as service:
                time_import(service, path)
        report(
            "On disk", f"{sum(each.stat().st_size for each in directory.glob('geo/*')) >> 20} MB"
        )
        with geo_service(directory) as service:
            time_locate(service, tetrads)
            time_queries(service)


if __name__ == "__main__":
    main()
