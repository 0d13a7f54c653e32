"""The jobs that fill an installation, in order. Each is done once."""

import time
from pathlib import Path

import click

from benchmarks.wide.inputs import CITY
from benchmarks.wide.installation import Installation
from benchmarks.wide.operation import Operation, Subject
from benchmarks.wide.questions import ROUTE
from xunlu.cli.map_files import import_gazetteer
from xunlu.demo import GAZETTEER
from xunlu.v1 import crawler_pb2 as crawler
from xunlu.v1.geo_pb2 import GetGazetteerStatsRequest
from xunlu.v1.index_pb2 import GetIndexStatsRequest, PutTetradsRequest
from xunlu.v1.route_pb2 import PutRouteRequest

LOCAL = ("--allow-private", "--delay", "0", "--depth", "1")


def _file(s: Subject, name: str) -> str:
    return str(s.installation.directory.with_name(f"{s.installation.directory.name}-{name}"))


def _places(s: Subject) -> int:
    return s.client.geo.GetGazetteerStats(GetGazetteerStatsRequest()).places


def _documents(s: Subject) -> int:
    return s.client.crawler.GetCrawlerStats(crawler.GetCrawlerStatsRequest()).documents


def _tetrads(s: Subject) -> int:
    return s.client.index.GetIndexStats(GetIndexStatsRequest()).tetrads


def _add_sources(s: Subject) -> None:
    """Until `xunlu up` has visited them all."""
    s.run(
        "source", "add", *(f"{s.site}{n}/" for n in range(s.size.sources)), "--city", CITY, *LOCAL
    )
    while any(
        each.health.condition == crawler.CONDITION_NEW or each.health.HasField("visiting")
        for each in s.client.crawler.ListSources(crawler.ListSourcesRequest()).sources
    ):
        time.sleep(0.5)


def _save_routes(s: Subject) -> None:
    for number in range(s.size.routes):
        request = PutRouteRequest(route=ROUTE)
        request.route.name = str(number)
        s.client.index.PutRoute(request)


def _fill(s: Subject) -> None:
    for batch in s.inputs.corpus.batches(s.size.notices):
        if refusals := s.client.index.PutTetrads(PutTetradsRequest(entries=batch)).refusals:
            raise click.ClickException(f"The index refused entries: {refusals}")


def _demo(s: Subject) -> None:
    with Installation(s.installation.directory / "demo").up("demo"):
        pass


def _examples(s: Subject) -> list[Path]:
    return s.inputs.examples(s.size.articles // 2)


JOBS = [
    Operation(
        "`xunlu gazetteer import` (`ImportGazetteer`), about {places} places",
        lambda s: s.run("gazetteer", "import", s.inputs.map(s.size.places)),
        before=lambda s: s.inputs.map(s.size.places),
        rounds=0,
        stores=("imported place", _places),
    ),
    Operation(
        "`xunlu import` (`ImportFiles`), {articles} articles",
        lambda s: s.run("import", s.inputs.articles(s.size.articles), "--keep-all"),
        before=lambda s: s.inputs.articles(s.size.articles),
        rounds=0,
        stores=("imported article", _documents),
    ),
    Operation(
        "`xunlu analyze` (`AnalyzeFiles`), the same",
        lambda s: s.run("analyze", s.inputs.articles(s.size.articles)),
        rounds=0,
    ),
    Operation("`xunlu reindex` (`Reindex`), the same", lambda s: s.run("reindex"), rounds=0),
    Operation(
        "`xunlu reindex --places-only`, the same",
        lambda s: s.run("reindex", "--places-only"),
        rounds=0,
    ),
    Operation(
        "`xunlu gazetteer remove` (`RemoveGazetteerFile`) of a town's map, which places them again",
        lambda s: s.run("gazetteer", "remove", GAZETTEER.name),
        before=lambda s: import_gazetteer(s.client, [GAZETTEER]),
        rounds=0,
    ),
    Operation(
        "`xunlu crawl` (`Crawl`), {pages} saved pages on one host",
        lambda s: s.run("crawl", f"{s.site}pages/", *LOCAL),
        rounds=0,
        stores=("crawled page that is kept", _documents),
    ),
    Operation(
        "`xunlu source add` (`AddSources`) and first visits, {sources} sources",
        _add_sources,
        rounds=0,
    ),
    Operation("`PutRoute`, {routes} routes", _save_routes, rounds=0),
    Operation(
        "`xunlu backup` (`DumpStores`), of all the above",
        lambda s: s.run("backup", _file(s, "backup"), "--replace"),
        rounds=0,
    ),
    Operation(
        "`xunlu restore` (`LoadStores`), of the same",
        lambda s: s.run("restore", _file(s, "backup"), "--replace"),
        rounds=0,
    ),
    Operation("`PutTetrads`, {notices} notices", _fill, rounds=0, stores=("notice", _tetrads)),
    Operation(
        "`xunlu train` (`TrainTopic`), {articles} examples",
        lambda s: s.run("train", *_examples(s), "-o", _file(s, "topic.tsv"), "--force"),
        before=_examples,
        rounds=0,
    ),
    Operation("`xunlu demo`, until ready and stopped", _demo, rounds=0),
]
