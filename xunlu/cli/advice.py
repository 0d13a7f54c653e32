"""Telling users what their results lack, such as roads or fresh visits, and what to do."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from xunlu.cli import health
from xunlu.cli.output import tell
from xunlu.client import Client
from xunlu.errors import XunluError
from xunlu.places import main_city
from xunlu.settings import Settings
from xunlu.sources import coverage, troubled
from xunlu.stack import connected, is_running
from xunlu.v1.geo_pb2 import ListCitiesWithoutRoadsRequest
from xunlu.v1.index_pb2 import GetIndexStatsRequest, ListChangesRequest

SAMPLE_SIZE = 100
"""How many tetrads stand for the index or for a job."""
LEAST_SHARE = 0.2
"""Of the index, for a city to count as the user's."""
SOURCES_SHOWN = 3
SOURCES_UNKNOWN = "The crawler did not say how the sources are, so recent notices may be missing."


def on_sources(client: Client, city: str) -> None:
    """Warn if silence from the city's sources proves nothing. It needs a lease on the crawler."""
    if "crawler" not in client.addresses:
        return
    if (covered := coverage(client, [city])) is None:
        tell(SOURCES_UNKNOWN)
    elif unwell := troubled(covered.sources):
        tell(f"Notices may be missing. Sources: {health.census(covered.sources)}.")
        for source in unwell[:SOURCES_SHOWN]:
            tell(health.problem(source))
        if len(unwell) > SOURCES_SHOWN:
            tell("`xunlu source list` has the rest.")


def on_cities(client: Client, cities: Iterable[str]) -> None:
    if advice := roadless(client, cities):
        tell(advice)


def roadless(client: Client, cities: Iterable[str]) -> str:
    """What to do about those of the cities that have no roads, if geo_svc can name any."""
    request = ListCitiesWithoutRoadsRequest(cities=filter(None, cities))
    with suppress(XunluError), client.hasty() as hasty:
        if request.cities and (bare := hasty.geo.ListCitiesWithoutRoads(request).cities):
            return (
                f"No roads yet for {'、'.join(bare)}, so notices there are placed only by county "
                f"or city. Get them with `xunlu gazetteer fetch {bare[0]}`, or from an "
                "OpenStreetMap file with `xunlu gazetteer import FILE`."
            )
    return ""


def on_empty(client: Client) -> None:
    """Say how to begin, if nothing has been indexed."""
    if not client.index.GetIndexStats(GetIndexStatsRequest()).tetrads:
        tell(
            "The index is empty. Fill it with `xunlu source add URL --city CITY`, "
            "`xunlu crawl URL` or `xunlu import FILE`."
        )


def on_index(client: Client) -> None:
    cities = _cities_after(client, max(0, _sequence(client) - SAMPLE_SIZE))
    least = LEAST_SHARE * cities.total()
    on_cities(client, (city for city, count in cities.most_common() if count >= least))


@contextmanager
def on_job(client: Client, city: str) -> Iterator[None]:
    """Advise on the city given, or else on the one where most of what the block indexes lies."""
    before = _sequence(client)
    yield
    on_cities(client, [city or main_city(_cities_after(client, before))])


def after_search(settings: Settings, city: str, *, relied_on: bool) -> None:
    """Warn of the city's sources. Only an answer that may be read as all clear starts a crawler."""
    if relied_on or settings.remote_address("crawler") or is_running(settings):
        with suppress(XunluError), connected(settings, ["crawler"]) as client:
            on_sources(client, city)


def _sequence(client: Client) -> int:
    return client.index.GetIndexStats(GetIndexStatsRequest()).sequence


def _cities_after(client: Client, sequence: int) -> Counter[str]:
    page = client.index.ListChanges(ListChangesRequest(after=sequence, page_size=SAMPLE_SIZE))
    cities = (change.entry.tetrad.location.city for change in page.changes if not change.withdrawn)
    return Counter(filter(None, cities))
