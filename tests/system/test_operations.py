"""Status, metrics and logs, as an operator meets them."""

import json
import random
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler
from string import ascii_letters

import httpx
import pytest
from msgspec.structs import replace
from prometheus_client.parser import text_string_to_metric_families

from benchmarks.cluster.stack import XUNLU, reserved_port, running
from crawler_svc.inputs import BATCH_ITEMS, MAX_ID_LENGTH
from xunlu.demo import serve_site
from xunlu.limits import MAX_URL_LENGTH
from xunlu.settings import GRPC_SERVICES, SERVICES, load_settings
from xunlu.stack import connected
from xunlu.v1.crawler_pb2 import ReindexRequest
from xunlu.v1.index_pb2 import GetIndexStatsRequest, ListChangesRequest, SearchRequest

TOKEN = "operator-0123456789abcdef0123456789"
BEARER = {"Authorization": f"Bearer {TOKEN}"}


def get(url, headers=BEARER):
    return httpx.get(url, headers=headers, trust_env=False, timeout=60)


def scrape(url):
    families = text_string_to_metric_families(get(url).text)
    return {
        (sample.name, *sample.labels.values()): sample.value
        for family in families
        for sample in family.samples
    }


def logged(xunlu, service):
    lines = (xunlu.directory / "logs" / f"{service}.log").read_text().splitlines()
    return [json.loads(line) for line in lines]


def ids_of(xunlu, service, method=""):
    calls = (line for line in logged(xunlu, service) if "method" in line)
    return {line["request_id"] for line in calls if line["method"].endswith(method)}


def metrics_urls(xunlu):
    for _ in range(50):
        (found,) = xunlu.records("status", "--json")
        urls = {each["service"]: each["status"]["metrics_url"] for each in found["replicas"]}
        if all(urls.values()):
            return urls
        time.sleep(0.2)
    pytest.fail(f"Not all serve metrics: {urls}")


@pytest.fixture(scope="module")
def up(command_on, tmp_path_factory):
    directory = tmp_path_factory.mktemp("operations")
    ports = {f"XUNLU_{name.upper()}_PORT": "0" for name in (*SERVICES, "metrics")}
    xunlu = command_on(directory, XUNLU_TOKEN=TOKEN, XUNLU_LOG_LEVEL="debug", **ports)
    with xunlu.running("up") as process:
        xunlu.url = process.url.partition("#")[0].partition("?")[0]
        yield xunlu


def test_a_commands_id_is_in_the_log_of_every_service(up, notices):
    up("import", notices)
    id_ = logged(up, "crawler")[-1]["request_id"]
    assert id_ in ids_of(up, "crawler", "ImportFiles")
    assert all(id_ in ids_of(up, service) for service in GRPC_SERVICES)
    assert id_ in ids_of(up, "nlp", "Analyze")
    counted = scrape(metrics_urls(up)["crawler"])
    assert counted["xunlu_documents_total", "indexed"] >= 2
    assert counted["xunlu_documents_total", "off_topic"] == 1
    index = scrape(metrics_urls(up)["index"])
    assert index["xunlu_index_tetrads",] >= 2
    assert index["xunlu_index_lag",] == 0


def test_a_crawl_keeps_its_id_and_counts_its_urls(up):
    before = ids_of(up, "nlp")
    with serve_site() as url:
        up("crawl", url, "--delay", "0", "--allow-private")
    (id_,) = ids_of(up, "crawler", "/Crawl")
    assert ids_of(up, "nlp") - before == {id_}
    counted = scrape(metrics_urls(up)["crawler"])
    assert counted["xunlu_crawl_urls_total", "indexed"] > 0
    assert counted["xunlu_sources", "blocked"] == 0


def test_the_pages_id_reaches_the_services_and_its_paths_are_not_labels(up):
    answer = get(f"{up.url}export.csv?q=封闭", {"X-Request-Id": "from-the-proxy"})
    assert (answer.status_code, answer.headers["X-Request-Id"]) == (200, "from-the-proxy")
    assert "from-the-proxy" in ids_of(up, "index")
    get(f"{up.url}invented-by-the-caller")
    scraped = get(metrics_urls(up)["frontend"]).text
    assert "xunlu_calls_total" in scraped
    assert "invented" not in scraped


def test_status_shows_all_five_and_no_secret(up):
    rows = [line.split() for line in up("status").stdout.splitlines()]
    assert {row[0] for row in rows if row[2:3] == ["ok"]} == set(SERVICES)
    assert get(f"{up.url}statusz", {}).status_code == 401
    assert all(TOKEN not in path.read_text() for path in (up.directory / "logs").iterdir())


def test_one_commands_services_leave_the_metrics_port_alone(command_on, tmp_path):
    with reserved_port() as port:
        (found,) = command_on(tmp_path, XUNLU_METRICS_PORT=str(port)).records("status", "--json")
    assert found["ok"]
    assert {each["status"]["metrics_url"] for each in found["replicas"]} == {""}


def test_status_goes_on_without_a_service_that_cannot_start(xunlu):
    damaged = xunlu.directory / "index" / "tetrads.db"
    damaged.parent.mkdir(parents=True)
    damaged.write_text("This is no database." * 100)
    done = xunlu("status", status=1)
    assert "imported places" in done.stdout
    assert "tetrads.db" in done.stderr


def ask(stack, *args):
    command = [XUNLU, "status", "--json", *args]
    done = subprocess.run(command, env=stack.environment, capture_output=True, text=True)
    found = json.loads(done.stdout)
    assert done.returncode == (not found["ok"])
    return found | {"states": {each["address"]: each["state"] for each in found["replicas"]}}


def test_each_replica_is_shown_though_one_is_dead(tmp_path):
    with running(tmp_path, {"nlp": 2, "geo": 2, "index": 1, "crawler": 1, "frontend": 1}) as stack:
        dead, page = stack["nlp"][0], stack["frontend"][0]
        dead.kill()
        found = ask(stack, "--page", f"http://{page.address}")
    assert found["states"].pop(dead.address) == "down"
    assert list(found["states"].values()) == ["ok"] * 6
    (warning,) = found["warnings"]
    assert "replicas of geo" in warning


@pytest.mark.cluster
def test_a_stopped_database_and_a_frozen_replica_are_named(tmp_path, postgres):
    counts = {"nlp": 2, "geo": 1, "index": 2, "crawler": 1}
    with running(tmp_path, counts, XUNLU_DATABASE_URL=postgres.new_database()) as stack:
        well = ask(stack)
        with ExitStack() as faults:
            stack["nlp"][0].process.send_signal(signal.SIGSTOP)
            faults.callback(stack["nlp"][0].process.send_signal, signal.SIGCONT)
            postgres.stop()
            faults.callback(postgres.start)
            unwell = ask(stack)
        logs = [each.log.read_text() for service in counts for each in stack[service]]
    assert well["ok"]
    assert not well["warnings"]
    assert well["replicas"][-1]["status"]["database"].startswith("postgresql://127.0.0.1:")
    assert well["replicas"][-1]["status"]["formats"]["archive"] >= 1
    assert list(unwell["states"].values()) == ["down", "ok", *["unwell"] * 4]
    assert postgres.password not in json.dumps([well, unwell, logs])


def test_a_reindex_that_rewrites_every_tetrad_hides_none(command_on, database_url, tmp_path):
    count, file = 2 * BATCH_ITEMS + 1, tmp_path / "notices.jsonl"
    texts = (f"因道路施工，桂林市解放东路{n}号门前封闭，请车辆绕行。" for n in range(count))
    file.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    settings = load_settings(data_dir=str(tmp_path / "data"), database_url=database_url)
    command_on(settings.directory, XUNLU_DATABASE_URL=database_url)("import", file)

    with connected(replace(settings, text_weight=0.8)) as client, ThreadPoolExecutor() as threads:
        request = SearchRequest(query="封闭", page_size=5)
        before, seen = client.index.Search(request), []
        reindex = threads.submit(list, client.crawler.Reindex(ReindexRequest()))
        while not reindex.done():
            found = client.index.Search(request)
            seen.append((found.total, len(found.hits)))
        assert reindex.result()[-1].progress.indexed == count
        assert client.index.GetIndexStats(GetIndexStatsRequest()).sequence == 2 * count
    assert set(seen) == {(before.total, 5)}


def test_the_longest_id_and_url_fit_either_database(command_on, database_url, serve_http, tmp_path):
    """PostgreSQL's B-trees refuse a key over 2,704 bytes. Random ones cannot be compressed."""
    chance = random.Random(7)
    id_ = "".join(chr(chance.randrange(0x20000, 0x2A000)) for _ in range(MAX_ID_LENGTH))
    text = "因道路施工，桂林市解放东路封闭，实行交通管制，请车辆绕行东华路。"
    lines = [json.dumps({"id": each, "text": text}) for each in (id_, id_ * 2)]
    (file := tmp_path / "long.jsonl").write_text("\n".join(lines))

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            links = f'<a href="{url}">道路封闭</a><a href="{url * 2}">道路封闭</a>'
            self.send_response(200 if self.path == "/" or url.endswith(self.path) else 404)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            self.wfile.write((links if self.path == "/" else f"<p>{text}</p>").encode())

        def log_message(self, *_):
            pass

    site = serve_http(Handler)
    url = f"{site}/{''.join(chance.choices(ascii_letters, k=MAX_URL_LENGTH))}"[:MAX_URL_LENGTH]
    xunlu = command_on(tmp_path / "data", XUNLU_DATABASE_URL=database_url)
    with connected(
        load_settings(data_dir=str(xunlu.directory), database_url=database_url)
    ) as client:
        subprocess.run([*xunlu.command, "import", file], env=xunlu.environment)
        xunlu("crawl", site, "--allow-private", "--delay", "0")
        changes = client.index.ListChanges(ListChangesRequest()).changes
    assert [each.entry.tetrad.topic.url or each.entry.tetrad.id for each in changes] == [id_, url]
