"""Fixtures that all the tests share."""

import os
import shutil
import threading
from contextlib import ExitStack
from http.server import ThreadingHTTPServer

import hypothesis
import pytest

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")

for name in [name for name in os.environ if name.startswith("XUNLU_")]:
    del os.environ[name]
# No test may get tiles or roads from the internet.
os.environ["XUNLU_OVERPASS_URL"] = "none"
os.environ["XUNLU_STREET_TILES"] = os.environ["XUNLU_SATELLITE_TILES"] = "none"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"A skipped test fails in CI: {report.longrepr}"
    return report


@pytest.fixture
def serve_http():
    """Serve a handler class on a free loopback port, and return `http://127.0.0.1:PORT`."""
    with ExitStack() as servers:

        def serve(handler):
            server = servers.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), handler))
            threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
            servers.callback(server.shutdown)
            return f"http://127.0.0.1:{server.server_port}"

        yield serve


@pytest.fixture(scope="module")
def browser():
    """Chromium, unable to reach any host but loopback."""
    from playwright.sync_api import sync_playwright

    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        pytest.skip("Chromium is not on PATH")
    flags = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-quic"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=flags)


@pytest.fixture(scope="session")
def postgres():
    """A real PostgreSQL. A test that stops it starts it again."""
    from benchmarks.cluster.postgres import running_postgres

    with running_postgres(fsync="off", max_connections=200) as server:
        yield server


@pytest.fixture(scope="session")
def opensearch():
    """Two real OpenSearch nodes. A test that kills one starts it again."""
    from benchmarks.cluster.opensearch import running

    with running(nodes=2) as cluster:
        yield cluster


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.cluster)])
def database_url(request):
    """The setting that gives an empty database of each kind."""
    return "" if request.param == "sqlite" else request.getfixturevalue("postgres").new_database()


@pytest.fixture
def storage(tmp_path, database_url):
    from xunlu.database import Storage

    return Storage(tmp_path, database_url)
