"""GeoService over gRPC."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain

import grpc
import shapely

from geo_svc import basemap
from geo_svc.choosing.verdict import read_hint
from geo_svc.details import get_place
from geo_svc.divisions.boundaries import divisions_under
from geo_svc.divisions.table import divisions
from geo_svc.gazetteer.importing import import_files
from geo_svc.gazetteer.store import Gazetteer, open_gazetteer
from geo_svc.geocode import geocode
from geo_svc.locate import locate
from geo_svc.overpass.turns import Turns, open_turns
from geo_svc.reverse import divisions_touching, reverse_geocode
from geo_svc.search import search_places
from geo_svc.suggest import built_in_keys, suggest
from xunlu.client import Client
from xunlu.database import Storage
from xunlu.files import receive_files
from xunlu.serving import metrics
from xunlu.serving.process import warm_up
from xunlu.serving.server import serving
from xunlu.settings import Settings
from xunlu.v1 import geo_pb2 as pb
from xunlu.v1.geo_pb2_grpc import GeoServiceServicer, add_GeoServiceServicer_to_server


class GeoService(GeoServiceServicer):
    def __init__(
        self, gazetteer: Gazetteer, turns: Turns, client: Client, overpass_url: str
    ) -> None:
        self._gazetteer = gazetteer
        self._turns = turns
        self._client = client
        self._overpass_url = overpass_url

    def Locate(self, request: pb.LocateRequest, context: grpc.ServicerContext) -> pb.LocateResponse:
        gazetteer = self._gazetteer.current()
        return pb.LocateResponse(
            locations=[locate(gazetteer, tetrad) for tetrad in request.tetrads]
        )

    def Geocode(
        self, request: pb.GeocodeRequest, context: grpc.ServicerContext
    ) -> pb.GeocodeResponse:
        return geocode(self._gazetteer.current(), self._client, request.text, request.city)

    def ReverseGeocode(
        self, request: pb.ReverseGeocodeRequest, context: grpc.ServicerContext
    ) -> pb.ReverseGeocodeResponse:
        location = reverse_geocode(self._gazetteer.current(), request.lon, request.lat)
        return pb.ReverseGeocodeResponse(location=location)

    def SuggestPlaces(
        self, request: pb.SuggestPlacesRequest, context: grpc.ServicerContext
    ) -> pb.SuggestPlacesResponse:
        places = suggest(self._gazetteer.current(), request.prefix, request.city, request.limit)
        return pb.SuggestPlacesResponse(places=places)

    def SearchPlaces(
        self, request: pb.SearchPlacesRequest, context: grpc.ServicerContext
    ) -> pb.SearchPlacesResponse:
        return search_places(self._gazetteer.current(), request.query, request.city)

    def ListDivisions(
        self, request: pb.ListDivisionsRequest, context: grpc.ServicerContext
    ) -> pb.ListDivisionsResponse:
        return pb.ListDivisionsResponse(places=divisions_touching(request.geometry))

    def GetPlace(
        self, request: pb.GetPlaceRequest, context: grpc.ServicerContext
    ) -> pb.GetPlaceResponse:
        return get_place(self._gazetteer.current(), request.id)

    def ListFeatures(
        self, request: pb.ListFeaturesRequest, context: grpc.ServicerContext
    ) -> pb.ListFeaturesResponse:
        places = basemap.features(self._gazetteer.current(), request.box, request.zoom)
        return pb.ListFeaturesResponse(places=places)

    def ImportGazetteer(
        self, request_iterator: Iterator[pb.ImportGazetteerRequest], context: grpc.ServicerContext
    ) -> pb.ImportGazetteerResponse:
        first = next(request_iterator, None)
        requests = chain([first], request_iterator) if first else ()
        files = receive_files(request.chunk for request in requests)
        datum = first.datum if first else pb.DATUM_UNSPECIFIED
        reports = import_files(self._gazetteer, files, datum, context.is_active)
        return pb.ImportGazetteerResponse(files=reports)

    def FetchGazetteer(
        self, request: pb.FetchGazetteerRequest, context: grpc.ServicerContext
    ) -> Iterator[pb.FetchGazetteerResponse]:
        from geo_svc.overpass.fetching import fetch_city  # a search does not wait for httpx

        return fetch_city(self._gazetteer, self._turns, request.city, self._overpass_url)

    def ListGazetteerFiles(
        self, request: pb.ListGazetteerFilesRequest, context: grpc.ServicerContext
    ) -> pb.ListGazetteerFilesResponse:
        return pb.ListGazetteerFilesResponse(files=self._gazetteer.files())

    def RemoveGazetteerFile(
        self, request: pb.RemoveGazetteerFileRequest, context: grpc.ServicerContext
    ) -> pb.RemoveGazetteerFileResponse:
        return pb.RemoveGazetteerFileResponse(file=self._gazetteer.remove(request.file))

    def ListCitiesWithoutRoads(
        self, request: pb.ListCitiesWithoutRoadsRequest, context: grpc.ServicerContext
    ) -> pb.ListCitiesWithoutRoadsResponse:
        asked = dict.fromkeys(map(read_hint, request.cities))
        cities = (each for each in asked if each and each.city)
        gazetteer = self._gazetteer.current()
        return pb.ListCitiesWithoutRoadsResponse(
            cities=[city.name for city in cities if not gazetteer.has_roads(city)]
        )

    def GetGazetteerStats(
        self, request: pb.GetGazetteerStatsRequest, context: grpc.ServicerContext
    ) -> pb.GetGazetteerStatsResponse:
        return pb.GetGazetteerStatsResponse(
            divisions=len(divisions()), places=self._gazetteer.count()
        )

    def readings(self) -> Iterator[metrics.Reading]:
        yield metrics.DIVISIONS.reading(len(divisions()))
        yield metrics.PLACES.reading(self._gazetteer.count())


@contextmanager
def serve(settings: Settings) -> Iterator[str]:
    storage = Storage.of(settings)
    with (
        open_gazetteer(storage) as gazetteer,
        open_turns(storage) as turns,
        Client.from_settings(settings) as client,
        serving(
            "geo",
            GeoService(gazetteer, turns, client, settings.overpass_url),
            add_GeoServiceServicer_to_server,
            settings,
            storage,
        ) as address,
    ):
        warm_up(_load_tables)
        yield address


def _load_tables() -> None:
    """Build what the first search and the first suggestion would otherwise wait for."""
    read_hint("桂林")
    divisions_under(shapely.Point(110, 25))
    built_in_keys()
