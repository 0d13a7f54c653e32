"""The calls that no job stands for, over gRPC."""

from collections import deque
from collections.abc import Sequence
from contextlib import closing
from typing import Any

import httpx

from benchmarks.wide.inputs import CITY
from benchmarks.wide.operation import Operation, Step, Subject
from benchmarks.wide.questions import LAT, LINE, LON, NOTICE, PREFIXES, QUERIES, ROUTE, view
from xunlu.settings import GRPC_SERVICES
from xunlu.times import parse_interval
from xunlu.v1 import crawler_pb2 as crawler
from xunlu.v1 import geo_pb2 as geo
from xunlu.v1 import index_pb2 as index
from xunlu.v1 import nlp_pb2 as nlp
from xunlu.v1 import route_pb2 as route
from xunlu.v1.document_pb2 import Document
from xunlu.v1.status_pb2 import GetStatusRequest
from xunlu.v1.store_pb2 import DescribeStoresRequest

_FACETS = index.Facet.values()[1:]


def _search(queries: Sequence[str] = QUERIES, **asked: Any) -> Step:
    return lambda s: s.client.index.Search(
        index.SearchRequest(query=s.pick(queries), page_size=20, **asked)
    )


def _filtered(**wanted: Any) -> index.SearchRequest:
    return index.SearchRequest(filter=index.Filter(**wanted))


def _marks(zoom: int, **wanted: Any) -> Step:
    request = index.ListMarksRequest(search=_filtered(**wanted), view=view(zoom))
    return lambda s: s.client.index.ListMarks(request)


def _features(zoom: int) -> Step:
    return lambda s: s.client.geo.ListFeatures(geo.ListFeaturesRequest(box=view(zoom), zoom=zoom))


def _suggest_names(city: str) -> Step:
    return lambda s: s.client.index.SuggestNames(
        index.SuggestNamesRequest(prefix=s.pick(PREFIXES), city=city)
    )


def _digest(**scope: Any) -> Step:
    return lambda s: s.client.index.GetDigest(index.GetDigestRequest(**scope))


def _export(s: Subject) -> None:
    request = index.ExportHitsRequest(search=_filtered(in_force=parse_interval("now")))
    deque(s.client.index.ExportHits(request), 0)


def _watch(s: Subject) -> None:
    changes: Any = s.client.index.WatchChanges(index.WatchChangesRequest(after=s.size.notices // 2))
    with closing(changes):
        next(response for response in changes if response.changes)


def notice_id(s: Subject) -> str:
    return f"{s.pick(s.inputs.entries[:50]).tetrad.id}-1"


def road_id(s: Subject) -> str:
    request = geo.SearchPlacesRequest(query="主要道路", city=CITY)
    return s.client.geo.SearchPlaces(request).places[0].place.id


def _ids(s: Subject) -> list[str]:
    return [f"pushed-{number}" for number in range(s.size.batch)]


def _documents(s: Subject) -> list[Document]:
    return [
        Document(id=id_, text=row["text"])
        for id_, row in zip(_ids(s), s.inputs.traffic, strict=False)
    ]


def _titles(s: Subject) -> list[str]:
    return [row["text"][:30] for row in s.inputs.traffic[: s.size.batch]]


def _locate(s: Subject) -> None:
    tetrads = [entry.tetrad for entry in s.inputs.entries[: s.size.batch]]
    s.client.geo.Locate(geo.LocateRequest(tetrads=tetrads))


def _push(s: Subject) -> None:
    request = crawler.PushDocumentsRequest(documents=_documents(s), keep_all=True)
    s.client.crawler.PushDocuments(request)


def _paste(s: Subject) -> None:
    s.client.crawler.PasteNotice(crawler.PasteNoticeRequest(text=f"{NOTICE}第{s.round}号"))


def _statuses(s: Subject) -> list[str]:
    """The address of each service's metrics."""
    return [
        s.client.status(name).GetStatus(GetStatusRequest()).metrics_url for name in GRPC_SERVICES
    ]


def _scrape(s: Subject) -> None:
    with httpx.Client(trust_env=False, verify=False) as http:  # loading authorities takes a while
        for url in _statuses(s):
            http.get(url).raise_for_status()


_NOW = parse_interval("now")
_ALL = len(QUERIES)

CALLS = [
    Operation("`Search`", _search(), rounds=_ALL),
    Operation("`Search`, every facet", _search(facets=_FACETS), rounds=_ALL),
    Operation(
        "`Search`, every facet, no query, in force now",
        _search([""], facets=_FACETS, filter={"in_force": _NOW}),
    ),
    Operation("`Search`, with cards", _search(with_places=True), rounds=_ALL),
    Operation(
        "`Search`, cards of a city's main roads", _search([f"{CITY}主要道路"], with_places=True)
    ),
    Operation("`Search`, classic", _search(ranking=index.RANKING_CLASSIC), rounds=_ALL),
    Operation("`Search`, past 900 hits", _search(["路"], skip=900)),
    Operation("`ListMarks`, the country, any time", _marks(4)),
    Operation("`ListMarks`, the country, in force now", _marks(4, in_force=_NOW)),
    Operation("`ListMarks`, some streets, any time", _marks(13)),
    Operation("`SuggestNames`, anywhere", _suggest_names(""), rounds=len(PREFIXES)),
    Operation("`SuggestNames`, in a city", _suggest_names(CITY), rounds=len(PREFIXES)),
    Operation("`ExportHits`, in force now", _export, rounds=1),
    Operation("`GetDigest`, the country", _digest(), rounds=1),
    Operation("`GetDigest`, a city", _digest(city=CITY)),
    Operation("`GetDigest`, a route", _digest(route=ROUTE.name)),
    Operation(
        "`CheckRoute`", lambda s: s.client.index.CheckRoute(index.CheckRouteRequest(route=ROUTE))
    ),
    Operation(
        "`GetRoute`", lambda s: s.client.index.GetRoute(route.GetRouteRequest(name=ROUTE.name))
    ),
    Operation("`ListRoutes`", lambda s: s.client.index.ListRoutes(route.ListRoutesRequest())),
    Operation(
        "`GetTetrad`, with its score",
        lambda s: s.client.index.GetTetrad(index.GetTetradRequest(id=notice_id(s), query="封闭")),
    ),
    Operation(
        "`ListChanges`, 100",
        lambda s: s.client.index.ListChanges(index.ListChangesRequest(after=s.size.notices // 2)),
    ),
    Operation("`WatchChanges`, to its first message", _watch),
    Operation(
        "`GetIndexStats`", lambda s: s.client.index.GetIndexStats(index.GetIndexStatsRequest())
    ),
    Operation(
        "`Analyze`, {batch} articles",
        lambda s: s.client.nlp.Analyze(
            nlp.AnalyzeRequest(documents=_documents(s), with_terms=True)
        ),
        rounds=1,
    ),
    Operation(
        "`Segment`, {batch} titles",
        lambda s: s.client.nlp.Segment(nlp.SegmentRequest(texts=_titles(s))),
    ),
    Operation(
        "`ScoreTitles`, {batch} titles",
        lambda s: s.client.nlp.ScoreTitles(nlp.ScoreTitlesRequest(titles=_titles(s))),
    ),
    Operation("`Locate`, {batch} notices", _locate, rounds=1),
    Operation("`Geocode`", lambda s: s.client.geo.Geocode(geo.GeocodeRequest(text=NOTICE))),
    Operation(
        "`ReverseGeocode`",
        lambda s: s.client.geo.ReverseGeocode(geo.ReverseGeocodeRequest(lon=LON, lat=LAT)),
    ),
    Operation(
        "`SuggestPlaces`",
        lambda s: s.client.geo.SuggestPlaces(geo.SuggestPlacesRequest(prefix=s.pick(PREFIXES))),
        rounds=len(PREFIXES),
    ),
    Operation("`SearchPlaces`, a city's main roads", road_id),
    Operation(
        "`SearchPlaces`, then `GetPlace` of a road",
        lambda s: s.client.geo.GetPlace(geo.GetPlaceRequest(id=road_id(s))),
    ),
    Operation(
        "`ListDivisions`",
        lambda s: s.client.geo.ListDivisions(geo.ListDivisionsRequest(geometry=LINE)),
    ),
    Operation("`ListFeatures`, the country", _features(4)),
    Operation("`ListFeatures`, a city", _features(10)),
    Operation("`ListFeatures`, some streets", _features(14)),
    Operation(
        "`ListGazetteerFiles`",
        lambda s: s.client.geo.ListGazetteerFiles(geo.ListGazetteerFilesRequest()),
    ),
    Operation(
        "`ListCitiesWithoutRoads`",
        lambda s: s.client.geo.ListCitiesWithoutRoads(
            geo.ListCitiesWithoutRoadsRequest(cities=[CITY])
        ),
    ),
    Operation(
        "`GetGazetteerStats`",
        lambda s: s.client.geo.GetGazetteerStats(geo.GetGazetteerStatsRequest()),
    ),
    Operation(
        "`ListSources`, {sources} sources",
        lambda s: s.client.crawler.ListSources(crawler.ListSourcesRequest(city=CITY)),
    ),
    Operation("`ListJobs`", lambda s: s.client.crawler.ListJobs(crawler.ListJobsRequest())),
    Operation(
        "`ExplainUrl`",
        lambda s: s.client.crawler.ExplainUrl(crawler.ExplainUrlRequest(url=f"{s.site}0/")),
    ),
    Operation(
        "`GetCrawlerStats`",
        lambda s: s.client.crawler.GetCrawlerStats(crawler.GetCrawlerStatsRequest()),
    ),
    Operation("`PasteNotice`", _paste),
    Operation("`PushDocuments`, {batch} articles", _push, rounds=0),
    Operation(
        "`WithdrawTetrads`, half of those",
        lambda s: s.client.index.WithdrawTetrads(index.WithdrawTetradsRequest(ids=_ids(s)[::2])),
        rounds=0,
    ),
    Operation(
        "`ForgetDocuments`, all of those",
        lambda s: s.client.crawler.ForgetDocuments(crawler.ForgetDocumentsRequest(ids=_ids(s))),
        rounds=0,
    ),
    Operation(
        "`DescribeStores`",
        lambda s: s.client.stores("index").DescribeStores(DescribeStoresRequest()),
    ),
    Operation("`GetStatus` of the four services", _statuses),
    Operation("The same, then their metrics", _scrape),
]
