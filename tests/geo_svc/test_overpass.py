"""Fetching, against a server that replays the kinds of reply that Overpass sends."""

import json
import os
import re
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from http.server import BaseHTTPRequestHandler
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import parse_qs

import pytest
import shapely

from geo_svc.divisions.boundaries import boundary
from geo_svc.divisions.table import divisions
from geo_svc.gazetteer.store import open_gazetteer
from geo_svc.overpass import asking, fetching, turns
from xunlu.database import Storage
from xunlu.errors import ConflictError, InvalidInputError

PAUSE = 0.05
GUILIN = boundary(divisions()["450300"]).buffer(-1e-5)  # a query's box is rounded


def way(number, name, lon, lat):
    points = [{"lon": lon, "lat": lat}, {"lon": lon + 0.003, "lat": lat}]
    tags = {"highway": "primary", "name": name}
    return {"type": "way", "id": number, "geometry": points, "tags": tags}


ROADS = [
    way(1, "解放东路", 110.290, 25.281),
    way(2, "蟠桃路", 110.490, 24.780),  # in 阳朔县
    way(3, "荔柳路", 110.390, 24.491),  # in 荔浦市
    way(4, "潇水路", 111.400, 25.300),  # in Guilin's box, but in Hunan
]


class Reply(NamedTuple):
    body: bytes = b""
    status: int = 200
    headers: tuple = ()


def data(elements=ROADS, **more):
    return Reply(json.dumps({"version": 0.6, "elements": elements, **more}).encode())


def page(error, status=200):
    text = f"<?xml version='1.0'?><html><p><strong>Error</strong>: {error}</p></html>"
    return Reply(text.encode(), status)


WHOLE = data()
TIMED_OUT = data([way(9, "半截路", 110.3, 25.3)], remark="runtime error: Query timed out in …")
NO_MEMORY = data([], remark="runtime error: Query run out of memory using about 2048 MB of RAM.")
CUT = Reply(WHOLE.body[:200])


class Request(NamedTuple):
    path: str
    agent: str
    query: str
    time: float

    @property
    def box(self):
        south, west, north, east = map(float, re.search(r"\(([\d.,]+)\)", self.query)[1].split(","))
        return shapely.box(west, south, east, north)


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(asking, "PAUSE_SECONDS", PAUSE)
    monkeypatch.setattr(turns, "POLL_SECONDS", 0.01)
    monkeypatch.setattr(fetching, "HEARTBEAT_SECONDS", 0.01)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.fixture
def gazetteer(tmp_path):
    with replica(Storage(tmp_path)) as opened:
        yield opened


@contextmanager
def replica(storage):
    """A gazetteer whose `fetch` takes a city and a URL."""
    with open_gazetteer(storage) as opened, turns.open_turns(storage) as pacing:
        opened.fetch = partial(fetching.fetch_city, opened, pacing)
        yield opened


@pytest.fixture
def overpass(serve_http):
    """Serve the replies in turn, and the last for good. Each waits until `open` is set."""

    def serve(*replies):
        class Server(BaseHTTPRequestHandler):
            requests = []  # noqa: RUF012
            open = threading.Event()

            def do_POST(self):
                form = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())
                reply = replies[min(len(self.requests), len(replies) - 1)]
                agent = self.headers["User-Agent"]
                self.requests.append(Request(self.path, agent, form["data"][0], time.monotonic()))
                self.open.wait()
                self.send_response(reply.status)
                for header in reply.headers:
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(reply.body)

        Server.open.set()
        Server.url = serve_http(Server)
        return Server

    return serve


def fetch(gazetteer, url, city="桂林"):
    return list(gazetteer.fetch(city, url))[-1].file


def read_until(steps, holds):
    assert any(holds(step.status) for step in steps)


def test_a_city_takes_one_request_that_names_its_sender(gazetteer, overpass):
    server = overpass(WHOLE)
    file = fetch(gazetteer, server.url)
    assert (file.places, list(file.cities)) == (3, ["桂林市"])
    [request] = server.requests
    assert request.agent.startswith("Xunlu/")
    assert request.box.contains(GUILIN)


def test_a_fetch_replaces_only_the_same_divisions_fetch(gazetteer, overpass):
    url = overpass(WHOLE).url
    cities = ["桂林", "阳朔", "荔浦", "450321", "桂林市"]
    assert [fetch(gazetteer, url, city).replaced_places for city in cities] == [0, 0, 0, 1, 3]
    renamed = overpass(data([way(1, "改名路", 110.290, 25.281)]))
    assert fetch(gazetteer, renamed.url).replaced_places == 3
    assert [file.places for file in gazetteer.files()] == [1, 1, 1]


def test_a_road_fetched_with_its_city_and_its_county_is_one_road(gazetteer, overpass):
    url = overpass(WHOLE).url
    fetch(gazetteer, url, "桂林")
    fetch(gazetteer, url, "阳朔")
    assert len(gazetteer.named(["蟠桃路"], divisions()["450300"])["蟠桃路"]) == 1


@pytest.mark.parametrize(
    "fault",
    [
        Reply(status=429),
        page("runtime error: open64: 0 Success /osm3s_osm_base", 504),
        page("runtime error: The server is probably too busy to handle your request."),
        CUT,
        CUT._replace(headers=[("Content-Length", len(WHOLE.body))]),
        Reply(),
    ],
)
def test_a_passing_fault_is_tried_again_after_a_pause(gazetteer, overpass, fault):
    server = overpass(fault, fault, WHOLE)
    assert fetch(gazetteer, server.url).places == 3
    assert all(later.time - earlier.time >= PAUSE for earlier, later in pairwise(server.requests))


def test_a_pause_lasts_as_long_as_asked_and_binds_the_next_fetch(gazetteer, overpass):
    server = overpass(Reply(status=429, headers=[("Retry-After", "120")]))
    for _ in range(2):
        steps = gazetteer.fetch("桂林", server.url)
        read_until(steps, re.compile(r"Pausing for 1\d\d s").match)
        steps.close()
    assert len(server.requests) == 1


@pytest.mark.parametrize("fault", [TIMED_OUT, NO_MEMORY, data(ROADS * 50)])
def test_a_box_that_is_too_big_is_split(gazetteer, overpass, monkeypatch, fault):
    monkeypatch.setattr(asking, "MAX_REPLY_BYTES", 2 * len(WHOLE.body))
    server = overpass(fault, fault, WHOLE)
    assert fetch(gazetteer, server.url).places == 3
    answered = shapely.union_all([request.box for request in server.requests[2:]])
    assert answered.contains(GUILIN)


@pytest.mark.parametrize(
    ("replies", "requests", "cause"),
    [
        ([Reply(status=429)], 3, "HTTP 429"),
        ([Reply(status=504)], 3, "HTTP 504"),
        ([Reply(status=406)], 1, "HTTP 406"),
        ([Reply(status=429, headers=[("Retry-After", "3600")])], 1, "pause of 60 minutes"),
        ([Reply(b"", 503, [("Retry-After", "Fri, 01 Jan 2100 00:00:00 GMT")])], 1, "a pause"),
        ([Reply(status=301, headers=[("Location", "/new")])], 1, "moved to /new"),
        ([page("line 1: parse error", 400)], 1, "line 1: parse error"),
        ([Reply(b"<html><h1>Sign in to the Wi-Fi</h1></html>")], 1, "Sign in to the Wi-Fi"),
        ([Reply(b'{"error": "no key"}')], 1, "no key"),
        ([data([7])], 1, "other than map data"),
        ([data(remark="runtime error: disk fault")], 1, "disk fault"),
        ([data([])], 1, "no roads in 桂林市"),
        ([data([{"type": "node", "id": 1, "lon": 121.5, "lat": 31.2}])], 1, "no roads in 桂林市"),
        ([CUT], 3, "cut short"),
        ([TIMED_OUT], 4, "timed out"),
        ([TIMED_OUT, WHOLE, Reply(status=406)], 3, "HTTP 406"),
    ],
)
def test_a_failure_is_named_and_imports_nothing(gazetteer, overpass, replies, requests, cause):
    server = overpass(*replies)
    with pytest.raises(ConflictError, match=cause):
        fetch(gazetteer, server.url)
    assert (len(server.requests), gazetteer.count()) == (requests, 0)


def test_a_fetch_stops_at_a_days_share(gazetteer, overpass, monkeypatch):
    monkeypatch.setattr(asking, "MAX_TOTAL_BYTES", 2 * len(WHOLE.body))
    with pytest.raises(ConflictError, match="day's share"):
        fetch(gazetteer, overpass(TIMED_OUT, WHOLE).url)


def test_an_unreachable_server_leaves_two_other_ways(gazetteer):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(ConflictError, match=r"cannot be reached.*overpass_url") as raised:
            fetch(gazetteer, f"http://me:secret@127.0.0.1:{deaf.getsockname()[1]}/", "西安")
    assert "`xunlu gazetteer import shaanxi-latest.osm.pbf`" in str(raised.value)
    assert "secret" not in str(raised.value)


def test_every_province_has_a_file_of_its_own():
    provinces = [division for division in divisions().values() if not division.parent]
    assert len(set(map(fetching._other_way, provinces))) == len(provinces)


def test_the_proxy_variables_are_honoured(gazetteer, overpass, monkeypatch):
    server, proxy = overpass(Reply(status=406)), overpass(WHOLE)
    monkeypatch.setenv("HTTP_PROXY", proxy.url)
    assert fetch(gazetteer, f"{server.url}/api").places == 3
    assert proxy.requests[0].path == f"{server.url}/api"


def test_fetches_take_turns(gazetteer, overpass):
    server = overpass(WHOLE)
    server.open.clear()
    first, second = (gazetteer.fetch(city, server.url) for city in ("桂林", "阳朔"))
    read_until(first, lambda _: server.requests)
    read_until(second, lambda status: "another fetch" in status)
    assert len(server.requests) == 1
    server.open.set()
    with ThreadPoolExecutor() as threads:
        assert [steps[-1].file.places for steps in threads.map(list, (first, second))] == [3, 1]


@pytest.mark.cluster
def test_replicas_take_turns_and_share_a_pause(postgres, tmp_path, overpass):
    url = postgres.new_database()
    server = overpass(Reply(status=429, headers=[("Retry-After", "3600")]))
    server.open.clear()
    with replica(Storage(tmp_path, url)) as one, replica(Storage(tmp_path, url)) as other:
        first, second = (each.fetch("桂林", server.url) for each in (one, other))
        read_until(first, lambda _: server.requests)
        read_until(second, lambda status: "another fetch" in status)
        server.open.set()
        for steps in (first, second):
            with pytest.raises(ConflictError, match="pause of 60 minutes"):
                list(steps)
    assert len(server.requests) == 1


def test_a_pause_outlasts_a_restart(storage, overpass):
    server = overpass(Reply(status=429, headers=[("Retry-After", "3600")]))
    for _ in range(2):
        with replica(storage) as gazetteer, pytest.raises(ConflictError, match="pause of 60"):
            fetch(gazetteer, server.url)
    assert len(server.requests) == 1


def test_a_cancelled_fetch_imports_nothing_and_gives_up_its_turn(gazetteer, overpass):
    silent = overpass(Reply())
    silent.open.clear()
    steps = gazetteer.fetch("桂林", silent.url)
    read_until(steps, lambda _: silent.requests)
    steps.close()
    assert gazetteer.count() == 0
    assert fetch(gazetteer, overpass(WHOLE).url).places == 3
    silent.open.set()


@pytest.mark.parametrize(
    ("city", "url", "error", "cause"),
    [
        ("桂林", "none", ConflictError, "turned off.*guangxi-latest.osm.pbf"),
        ("桂林", "api/interpreter", ConflictError, "overpass_url must be like"),
        ("广西", "none", InvalidInputError, "province.*guangxi-latest.osm.pbf"),
        ("朝阳区", "none", InvalidInputError, "not the name of one city"),
        ("", "none", InvalidInputError, "not the name of one city"),
    ],
)
def test_a_mistake_is_explained_before_any_request(gazetteer, city, url, error, cause):
    with pytest.raises(error, match=cause):
        fetch(gazetteer, url, city)
