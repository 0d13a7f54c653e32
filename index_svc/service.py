"""IndexService over gRPC."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime

import grpc

from index_svc.cards import add_places, read_pinyin
from index_svc.digest import digest
from index_svc.index import Index, open_index
from index_svc.routes.check import check_route
from index_svc.routes.course import Course
from index_svc.routes.store import SavedRoutes, open_saved_routes
from index_svc.segmenter import NlpSegmenter
from index_svc.suggestions import spell_names, suggest_names
from xunlu.cities import Cities
from xunlu.client import Client
from xunlu.database import Storage
from xunlu.errors import DeadlineError, NotFoundError, UnavailableError
from xunlu.paging import page, page_size
from xunlu.serving import metrics
from xunlu.serving.process import warm_up
from xunlu.serving.server import serving
from xunlu.settings import Settings
from xunlu.v1 import index_pb2 as pb
from xunlu.v1 import route_pb2
from xunlu.v1.index_pb2_grpc import IndexServiceServicer, add_IndexServiceServicer_to_server

DEFAULT_CHANGES = 100
SEGMENT_SECONDS = 10.0
CITY_SECONDS = 2.0
GAZETTEER_SECONDS = 5.0


class IndexService(IndexServiceServicer):
    def __init__(self, index: Index, routes: SavedRoutes, client: Client, hasty: Client) -> None:
        """`hasty` is for the calls that an answer can do without."""
        self._index = index
        self._routes = routes
        self._client = client
        self._hasty = hasty

    def PutTetrads(self, request: pb.PutTetradsRequest, context: object) -> pb.PutTetradsResponse:
        return pb.PutTetradsResponse(refusals=self._index.put(request.entries, lazy=request.lazy))

    def WithdrawTetrads(
        self, request: pb.WithdrawTetradsRequest, context: object
    ) -> pb.WithdrawTetradsResponse:
        withdrawn = self._index.withdraw(list(request.ids), lazy=request.lazy)
        return pb.WithdrawTetradsResponse(withdrawn=withdrawn)

    def GetTetrad(self, request: pb.GetTetradRequest, context: object) -> pb.GetTetradResponse:
        if (found := self._index.source.get(request.id)) is None:
            raise NotFoundError(f"No tetrad has the id {request.id[:100]!r}.")
        if request.query and (
            explanation := self._index.current().explain(request.id, request.query)
        ):
            found.explanation.CopyFrom(explanation)
        return found

    def Search(self, request: pb.SearchRequest, context: object) -> pb.SearchResponse:
        self._prepare(request)
        response = self._index.search(request)
        if request.with_places:
            add_places(response, request, self._index, self._hasty)
        return response

    def SuggestNames(
        self, request: pb.SuggestNamesRequest, context: object
    ) -> pb.SuggestNamesResponse:
        places = suggest_names(request, self._index.current(), self._hasty)
        return pb.SuggestNamesResponse(places=places)

    def ListMarks(self, request: pb.ListMarksRequest, context: object) -> pb.ListMarksResponse:
        self._prepare(request.search)
        return self._index.marks(request)

    def ExportHits(
        self, request: pb.ExportHitsRequest, context: object
    ) -> Iterator[pb.ExportHitsResponse]:
        self._prepare(request.search)
        return self._index.export(request.search)

    def GetDigest(self, request: pb.GetDigestRequest, context: object) -> pb.GetDigestResponse:
        course = self._saved_course(request.route) if request.HasField("route") else None
        return digest(self._index.current(), request, course, datetime.now(UTC))

    def CheckRoute(self, request: pb.CheckRouteRequest, context: object) -> pb.CheckRouteResponse:
        route = self._routes.get(request.name) if request.HasField("name") else request.route
        if request.HasField("vehicle"):
            route.vehicle.CopyFrom(request.vehicle)
        when = request.when if request.HasField("when") else None
        return check_route(Course(route, self._client), self._index.current(), when)

    def PutRoute(
        self, request: route_pb2.PutRouteRequest, context: object
    ) -> route_pb2.PutRouteResponse:
        Course(request.route, self._client)  # what cannot be checked is not saved
        return route_pb2.PutRouteResponse(replaced=self._routes.put(request.route))

    def GetRoute(
        self, request: route_pb2.GetRouteRequest, context: object
    ) -> route_pb2.GetRouteResponse:
        return route_pb2.GetRouteResponse(route=self._routes.get(request.name))

    def ListRoutes(
        self, request: route_pb2.ListRoutesRequest, context: object
    ) -> route_pb2.ListRoutesResponse:
        routes, token = page(self._routes.outlines(), lambda each: each.name, request)
        return route_pb2.ListRoutesResponse(routes=routes, next_page_token=token)

    def DeleteRoute(
        self, request: route_pb2.DeleteRouteRequest, context: object
    ) -> route_pb2.DeleteRouteResponse:
        self._routes.delete(request.name)
        return route_pb2.DeleteRouteResponse()

    def ListChanges(
        self, request: pb.ListChangesRequest, context: object
    ) -> pb.ListChangesResponse:
        size = page_size(request.page_size, DEFAULT_CHANGES)
        changes = self._index.feed.page(request.after, size, request.with_terms)
        return pb.ListChangesResponse(changes=changes)

    def WatchChanges(
        self, request: pb.WatchChangesRequest, context: grpc.ServicerContext
    ) -> Iterator[pb.WatchChangesResponse]:
        return self._index.feed.follow(request, context.add_callback)

    def GetIndexStats(
        self, request: pb.GetIndexStatsRequest, context: object
    ) -> pb.GetIndexStatsResponse:
        with suppress(UnavailableError):  # the answer then says how far behind it is, and why
            self._index.current()
        return self._index.stats()

    def is_stuck(self) -> bool:
        return self._index.is_stuck()

    def readings(self) -> Iterator[metrics.Reading | str]:
        stats = self._index.stats()
        yield metrics.TETRADS.reading(stats.tetrads)
        yield metrics.SEQUENCE.reading(stats.sequence)
        yield metrics.LAG.reading(stats.sequence - stats.applied)
        yield metrics.ENGINE.reading(1, stats.engine, stats.health or "green")
        if stats.fault:
            yield stats.fault
        elif stats.health == "red":
            yield "OpenSearch does not answer, or lacks a shard."

    def _prepare(self, request: pb.SearchRequest) -> None:
        self._index.current()
        self._check_city(request.filter)
        read_pinyin(request, self._index, self._hasty)

    def _check_city(self, wanted: pb.Filter) -> None:
        """A city with no notices may be misspelt or written in full, and must not look clear."""
        if wanted.city.strip() and not self._index.total(pb.Filter(city=wanted.city)):
            with suppress(UnavailableError, DeadlineError):
                wanted.city = Cities(self._hasty, [wanted.city], CITY_SECONDS)[wanted.city].adcode

    def _saved_course(self, name: str) -> Course:
        return Course(self._routes.get(name), self._client)


@contextmanager
def serve(settings: Settings) -> Iterator[str]:
    storage = Storage.of(settings)
    with (
        Client.from_settings(settings, SEGMENT_SECONDS) as client,
        open_index(settings, storage, NlpSegmenter(client)) as index,
        open_saved_routes(storage) as routes,
        client.hasty(GAZETTEER_SECONDS) as hasty,
    ):
        servicer = IndexService(index, routes, client, hasty)
        warm_up(lambda: spell_names(index))
        add = add_IndexServiceServicer_to_server
        with serving("index", servicer, add, settings, storage) as address, closing(index.feed):
            yield address
