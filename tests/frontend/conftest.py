"""One stack, one site and a page on it, for all the tests of the page."""

import json
import socket
import threading
from contextlib import suppress
from select import select
from socketserver import BaseRequestHandler, ThreadingTCPServer
from urllib.parse import urlsplit

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from frontend.service import serve
from xunlu.client import Client
from xunlu.settings import load_settings
from xunlu.stack import lease
from xunlu.v1 import geo_pb2, index_pb2, nlp_pb2

# A busy machine must not fail a test.
expect.set_options(timeout=20_000)

SERVICES = ["crawler", "nlp", "geo", "index"]
MARKUP = "<img src=x onerror=alert(1)>"
LINE = {"type": "LineString", "coordinates": [[110.290, 25.280], [110.298, 25.281]]}
SECTION = {
    "name": f"{MARKUP}路",
    "lon": 110.294,
    "lat": 25.2805,
    "precision": "PRECISION_SECTION",
    "role": "ROLE_AFFECTED",
    "geometry": json.dumps(LINE),
    "box": {"west": 110.290, "south": 25.280, "east": 110.298, "north": 25.281},
}
DOCUMENTS = [
    {"id": "works", "title": f"{MARKUP}封闭通告", "text": "桂林市解放东路因施工封闭，请绕行。"},
    {"id": "nowhere", "url": "https://jt.example/1", "text": "因大雾，部分轮渡停航。"},
    *(
        {"id": f"bus{n}", "text": f"柳州市{n}路公交线路临时调整，请乘客留意。"}
        for n in range(1, 24)
    ),
]


@pytest.fixture(scope="session")
def settings(tmp_path_factory):
    local = load_settings(data_dir=str(tmp_path_factory.mktemp("data")), frontend_port=0)
    with lease(local, SERVICES) as held, Client(held.addresses) as client:
        _fill(client)
        yield replace(local, **{f"{name}_address": held.addresses[name] for name in SERVICES})


@pytest.fixture(scope="session")
def client(settings):
    with Client.from_settings(settings) as client:
        yield client


@pytest.fixture(scope="session")
def site(settings):
    with serve(settings) as address:
        yield f"http://{address}/"


@pytest.fixture
def tunnel(site):
    """The page through a forwarded port, which like SSH adds nothing to a request."""

    class Forwarding(BaseRequestHandler):
        def handle(self):
            with socket.create_connection(("127.0.0.1", urlsplit(site).port)) as far:
                other = {self.request: far, far: self.request}
                with suppress(ConnectionError):
                    while data := (end := select(other, [], [])[0][0]).recv(65536):
                        other[end].sendall(data)

    with ThreadingTCPServer(("127.0.0.1", 0), Forwarding) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_address[1]}/"
        server.shutdown()


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1360, "height": 800}) as context:
        page = context.new_page()
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        yield page
        assert not errors


@pytest.fixture
def put(client):
    """Index more documents for one test, and return their tetrads."""
    ids = []

    def put(documents):
        analyses = _analyse(client, documents)
        _index(client, analyses)
        ids.extend(each.tetrad.id for each in analyses)
        return [each.tetrad for each in analyses]

    yield put
    client.index.WithdrawTetrads(index_pb2.WithdrawTetradsRequest(ids=ids))


def _fill(client):
    analyses = _analyse(client, DOCUMENTS)
    hostile = analyses[0].tetrad
    hostile.topic.url = "javascript:alert(1)"
    del hostile.location.places[:]
    hostile.location.places.add(**SECTION)
    _index(client, analyses)
    road = {"type": "Feature", "geometry": LINE, "properties": {"name": "<b>试验</b>路"}}
    data = json.dumps({"type": "FeatureCollection", "features": [road]}).encode()
    chunk = {"name": "roads.geojson", "data": data}
    client.geo.ImportGazetteer(iter([geo_pb2.ImportGazetteerRequest(chunk=chunk)]))


def _analyse(client, documents):
    request = nlp_pb2.AnalyzeRequest(documents=documents, keep_all=True, with_terms=True)
    analyses = client.nlp.Analyze(request).analyses
    tetrads = [analysis.tetrad for analysis in analyses]
    locations = client.geo.Locate(geo_pb2.LocateRequest(tetrads=tetrads)).locations
    for tetrad, location in zip(tetrads, locations, strict=True):
        tetrad.location.CopyFrom(location)
    return analyses


def _index(client, analyses):
    entries = [{"tetrad": each.tetrad, "terms": each.terms} for each in analyses]
    assert not client.index.PutTetrads(index_pb2.PutTetradsRequest(entries=entries)).refusals
