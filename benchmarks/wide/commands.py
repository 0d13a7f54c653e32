"""The commands that are not jobs, from start to exit on a running stack."""

from contextlib import closing
from typing import Any

from benchmarks.wide.calls import road_id
from benchmarks.wide.inputs import CITY
from benchmarks.wide.jobs import LOCAL
from benchmarks.wide.operation import Operation, Step, Subject
from benchmarks.wide.questions import NOTICE, QUERIES, ROADS, ROUTE
from xunlu.v1.crawler_pb2 import CrawlRequest, ListJobsRequest


def _xunlu(*args: str) -> Step:
    return lambda s: s.run(*args)


def _once(title: str, *args: str) -> Operation:
    return Operation(title, _xunlu(*args), rounds=0)


def search(s: Subject) -> None:
    s.run("search", s.pick(QUERIES))


def _start_slow_crawl(s: Subject) -> None:
    request = CrawlRequest(seeds=[f"{s.site}pages/"], delay=60, allow_private=True)
    progress: Any = s.client.crawler.Crawl(request)
    next(s.held.enter_context(closing(progress)))


def _cancel(s: Subject) -> None:
    s.run("jobs", "cancel", s.client.crawler.ListJobs(ListJobsRequest()).jobs[-1].id)


COMMANDS = [
    Operation("`xunlu --help`", _xunlu("--help"), budget=0.15),
    Operation("`xunlu search`", search, rounds=len(QUERIES), budget=0.4),
    _once("`xunlu digest`, a city", "digest", "--city", CITY),
    _once("`xunlu export`, JSON Lines, in force now", "export", "--in-force", "now"),
    _once("`xunlu export`, CSV, the same", "export", "--in-force", "now", "--format", "csv"),
    _once(
        "`xunlu export`, GeoJSON, the same", "export", "--in-force", "now", "--format", "geojson"
    ),
    _once("`xunlu route check`", "route", "check", "--name", ROUTE.name),
    _once("`xunlu route save`", "route", "save", "more", *ROADS, "--city", CITY),
    _once("`xunlu route list`", "route", "list"),
    _once("`xunlu route remove` (`DeleteRoute`)", "route", "remove", "more"),
    _once("`xunlu geocode`", "geocode", NOTICE),
    _once("`xunlu gazetteer list`", "gazetteer", "list"),
    _once("`xunlu gazetteer suggest`", "gazetteer", "suggest", "j"),
    Operation("`xunlu gazetteer show`", lambda s: s.run("gazetteer", "show", road_id(s)), rounds=0),
    _once("`xunlu source list`", "source", "list"),
    _once("`xunlu source starters`", "source", "starters", CITY),
    Operation("`xunlu source show`", lambda s: s.run("source", "show", f"{s.site}0/"), rounds=0),
    Operation(
        "`xunlu source visit` (`VisitSource`), one source",
        lambda s: s.run("source", "visit", f"{s.site}1/", "--everything"),
        before=lambda s: s.run("source", "add", f"{s.site}1/", "--city", CITY, *LOCAL),
        rounds=0,
    ),
    Operation(
        "`xunlu source remove` (`RemoveSource`), with its notices",
        lambda s: s.run("source", "remove", f"{s.site}1/", "--withdraw"),
        rounds=0,
    ),
    Operation("`xunlu why`", lambda s: s.run("why", f"{s.site}0/"), rounds=0),
    _once("`xunlu jobs`", "jobs"),
    Operation("`xunlu jobs cancel` (`CancelJob`)", _cancel, before=_start_slow_crawl, rounds=0),
    _once("`xunlu status`", "status"),
    Operation(
        "`xunlu ping`",
        lambda s: s.run("ping", "index", XUNLU_INDEX_ADDRESS=s.client.addresses["index"]),
        rounds=0,
    ),
]
