"""The docs' commands and examples are run, and their links, paths and limits are true."""

import configparser
import gzip
import json
import pkgutil
import re
import shlex
import shutil
from contextlib import ExitStack
from importlib.util import find_spec

import click
import osmium
import psycopg
import pytest
import yaml

from benchmarks.cluster.nginx import running_nginx
from benchmarks.cluster.stack import reserved_port
from nlp_svc.dictionary import Dictionary
from tests.crawler_svc.attachments import make_pdf, wrapped
from tests.system.manual import BLOCKS, PAGES, ROOT, blocks, inline, installs, type_in
from tests.system.test_gazetteer import Overpass
from tests.xunlu.test_tables import workbook
from xunlu import channels, cli
from xunlu.demo import GAZETTEER, serve_site
from xunlu.limits import MIB
from xunlu.seeds import Seed, read_seeds
from xunlu.serving import metrics
from xunlu.settings import Settings, load_settings

CLUSTER = "docs/reference/cluster.md"
NOTICE = "2026年3月5日至20日，桂林市解放东路{}门前封闭施工，实行交通管制，请车辆绕行东华路。"
WORDS = ("银行", "医院", "学校", "商场", "酒店", "工厂")
LINE = [[110.29, 25.281], [110.3, 25.281]]


@pytest.fixture(scope="module")
def site():
    with serve_site() as url:
        yield url


@pytest.fixture(scope="module")
def own_files(tmp_path_factory):
    """A home with the files that the docs take for the reader's own."""
    home = tmp_path_factory.mktemp("files")
    texts = {
        "stops.csv": blocks("csv")[0].text,
        "words.txt": blocks("dictionary")[0].text,
        "amap.geojson": json.dumps({"type": "LineString", "coordinates": LINE}),
        "run.gpx": "<gpx><rte>{}</rte></gpx>".format(
            "".join(f'<rtept lon="{lon}" lat="{lat}"/>' for lon, lat in LINE)
        ),
        "scans/1.txt": NOTICE.format(1),
        **{f"on-topic/{word}.txt": NOTICE.format(word) for word in WORDS},
        **{f"off-topic/{word}.txt": f"{word}发布年报，股东分红比例提高。" for word in WORDS},
    }
    for name, text in texts.items():
        (home / name).parent.mkdir(exist_ok=True)
        (home / name).write_text(text, "utf-8")
    (home / "archive.jsonl.gz").write_bytes(gzip.compress(json.dumps({"text": NOTICE}).encode()))
    (home / "notices.xlsx").write_bytes(workbook({1: ["正文"], 2: [NOTICE.format(2)]}))
    (home / "通告.pdf").write_bytes(make_pdf(wrapped(NOTICE.format(3), 700)))
    with osmium.SimpleWriter(home / "guangxi-latest.osm.pbf") as osm:
        for number, point in enumerate(LINE, 1):
            osm.add_node(osmium.osm.mutable.Node(id=number, location=tuple(point)))
        tags = {"highway": "primary", "name": "解放东路"}
        osm.add_way(osmium.osm.mutable.Way(id=1, nodes=[1, 2], tags=tags))
    return home


@pytest.fixture(scope="module")
def filled(own_files, tmp_path_factory, site):
    """The same home, after a first hour with Xunlu."""
    home = shutil.copytree(own_files, tmp_path_factory.mktemp("filled") / "home")
    crawl = f"xunlu crawl {site} --city 桂林 --allow-private --delay 0"
    type_in(f"xunlu gazetteer import {GAZETTEER}\n{crawl}", home, home)
    (home / ".local/share/xunlu/stack.sock").unlink()
    return home


@pytest.fixture
def reader(request, tmp_path, site, serve_http):
    """Types scripts in one home, which starts empty for the pages that a newcomer follows."""
    is_new = re.search("README|getting-started", request.node.name)
    home = shutil.copytree(
        request.getfixturevalue("own_files" if is_new else "filled"), tmp_path / "home"
    )
    (home / "benchmarks").symlink_to(ROOT / "benchmarks")
    local = {
        r"(https://)?jtj\.example\.cn/?": f"{site} --allow-private --delay 0",
        "--delay 1": "",
        r"0\.0\.0\.0": "127.0.0.1",
        "/path/to/xunlu-env/bin/": "",
        "--seconds 5": "--seconds 0.1",
    }
    overpass = serve_http(Overpass)

    def reader(script, stand_ins=(), **variables):
        stand_ins = local | dict(stand_ins)
        return type_in(script, home, home, stand_ins, XUNLU_OVERPASS_URL=overpass, **variables)

    reader.home = home
    return reader


def scripts(page):
    return [each.text for each in blocks("sh") if each.page == page and not installs(each)]


@pytest.mark.parametrize("page", [page for page in PAGES if scripts(page) and page != CLUSTER])
def test_a_pages_commands_work_in_their_order(reader, page):
    for script in scripts(page):
        reader(script)


@pytest.mark.parametrize("page", ["docs/getting-started.md"])
def test_the_first_hour_ends_with_closures_on_roads_and_a_morning_digest(reader, page):
    *_, offline, source, _ = scripts(page)
    reader(offline)
    assert "[In force]" in reader(source)
    places = json.loads(reader("xunlu search 解放东路 --json"))["places"]
    assert places[0]["place"]["id"]
    assert places[0]["notices"]

    unit = configparser.ConfigParser()
    unit.read_string(blocks("ini")[0].text)
    reader(unit["Service"]["ExecStart"])
    for line in blocks("crontab")[0].text.splitlines():
        reader(line.split(maxsplit=5)[-1])
    assert "解放东路" in (reader.home / "digest.txt").read_text("utf-8")


@pytest.mark.cluster
def test_the_clusters_commands_work(reader, postgres, opensearch):
    """Compose's `config` stands in for Docker, and test_compose.py runs what it describes."""
    shutil.copy(ROOT / "docker-compose.yml", reader.home)
    shutil.copytree(ROOT / "docker", reader.home / "docker")
    with ExitStack() as ports:
        nowhere = ports.enter_context(reserved_port())
        local = {
            r"(create(user|db)) ": rf"\1 -h 127.0.0.1 -p {postgres.port} -U xunlu ",
            "--pwprompt xunlu": "reader",
            "--owner xunlu": "--owner reader",
            "template0 xunlu": "template0 reader",
            r"db\.example/xunlu PGPASSWORD=SECRET": f"127.0.0.1:{postgres.port}/reader",
            "TOKEN=SECRET": "TOKEN=a-token-for-the-manual",
            r"[ab]\.example:\d+": f"127.0.0.1:{nowhere}",
            "https://search-1.*": opensearch.url,
            "export XUNLU_OPENSEARCH_USER.*": "",  # opensearch/test_tls.py has passwords and TLS
            "docker compose .*": "docker-compose config --quiet",
        }
        for script in scripts(CLUSTER):
            reader(script, local, PGPASSWORD=postgres.password)
    with psycopg.connect(postgres.url("reader")) as moved:
        assert moved.execute("SELECT count(*) FROM xunlu_tetrads.tetrads").fetchone()[0] > 50


def spans(page):
    return [each.content for each in inline(page, "code_inline")]


def command_of(words):
    """The command that some words name, and the words that are left."""
    command = cli.main
    while isinstance(command, click.Group) and words:
        if not (found := command.get_command(click.Context(command), words[0])):
            break
        command, words = found, words[1:]
    return command, words


def test_commands_in_the_text_exist_and_those_with_real_values_work(reader):
    every = {span for page in PAGES if page != "CHANGELOG.md" for span in spans(page)}
    for span in sorted(every):
        command, rest = command_of(span.removeprefix("xunlu ").split())
        if command is cli.main and not span.startswith("xunlu "):
            continue
        known = {"--help", *(flag for each in command.params for flag in each.opts)}
        assert {word for word in rest if word.startswith("--")} <= known, span
        values = [word for word in rest if not word.startswith("--")]
        assert not (command is cli.main and values and values[0].islower()), span
        if span.startswith("xunlu ") and values and not re.search("[A-Z]{2}", span):
            reader(shlex.join(span.split()))


def test_every_module_and_make_target_that_is_named_exists():
    text = "\n".join([*(each.text for each in blocks("sh")), *(s for p in PAGES for s in spans(p))])
    for module in set(re.findall(r"python -m ((?:benchmarks|scripts)\S+)", text)):
        assert find_spec(module), module
    targets = set(re.findall(r"^make ([a-z-]+)", text, re.MULTILINE))
    assert targets <= set(re.findall(r"^([a-z-]+):", (ROOT / "Makefile").read_text(), re.MULTILINE))


def test_no_kind_of_example_goes_unchecked():
    checked = "sh python toml csv seeds dictionary ini crontab json yaml nginx"
    assert {block.language for block in BLOCKS} == {*checked.split(), "text"}


def test_the_python_example_finds_closures(reader):
    for block in blocks("python"):
        assert "解放东路" in reader(f"python -c {shlex.quote(block.text)}")


def test_example_files_are_read(tmp_path):
    path = tmp_path / "example"
    for block in blocks("toml"):
        path.write_text(block.text, "utf-8")
        assert load_settings(str(path)) != load_settings()
    path.write_text(blocks("seeds")[0].text, "utf-8")
    assert [(type(seed), seed.city) for seed in read_seeds(path)] == [(Seed, "桂林"), (Seed, "")]
    path.write_text(blocks("dictionary")[0].text, "utf-8")
    assert Dictionary.load(path).tags == {"潮汐车道": "nz", "绿波带": ""}


def test_the_json_examples_are_a_logged_call_and_the_clients_own_config(filled):
    line, config = (json.loads(block.text) for block in blocks("json"))
    logged = (filled / ".local/share/xunlu/logs/index.log").read_text("utf-8").splitlines()
    assert (line["logger"], [*line]) in [(e["logger"], [*e]) for e in map(json.loads, logged)]
    ours = {"methodConfig": [{"name": [{}], "retryPolicy": channels._PATIENT}]}
    assert config == channels._BALANCED | ours


def test_prometheus_examples_name_real_metrics():
    known = {each.name for each in vars(metrics).values() if isinstance(each, metrics.Metric)}
    text = "".join(yaml.dump(yaml.safe_load(block.text)) for block in blocks("yaml"))
    named = {name.removesuffix("_total") for name in re.findall(r"xunlu_(\w+)", text)}
    assert named
    assert named <= known


@pytest.mark.cluster
def test_nginx_starts_with_the_example(reader):
    (certificate,) = re.findall("openssl req.*\n.*", "".join(scripts("docs/reference/access.md")))
    reader(certificate)
    with reserved_port() as port:
        server = blocks("nginx")[0].text.replace("443", f"127.0.0.1:{port}")
        with running_nginx(server.replace("/etc/ssl/xunlu", f"{reader.home}/server"), port):
            shown = reader(f"openssl s_client -connect 127.0.0.1:{port} -CAfile ca.pem </dev/null")
    assert "Verification: OK" in shown


def anchors(page):
    tokens = PAGES[page]
    headings = (
        tokens[at + 1].content for at, each in enumerate(tokens) if each.type == "heading_open"
    )
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_links_and_paths_lead_somewhere(page):
    links = [each.attrs["href"] for each in inline(page, "link_open")]
    for link in links + [each.attrs["src"] for each in inline(page, "image")]:
        if not link.startswith("http"):
            path, _, anchor = link.partition("#")
            target = ((ROOT / page).parent / path).resolve() if path else ROOT / page
            assert target.exists(), link
            assert not anchor or anchor in anchors(target.relative_to(ROOT).as_posix()), link
    for span in spans(page) if page != "CHANGELOG.md" else ():
        if re.fullmatch(r"(\w+_svc|xunlu|frontend|tests|benchmarks|scripts|docs)/[\w./]*", span):
            assert (ROOT / span).exists(), span


def test_every_setting_is_described():
    described = " ".join(spans("docs/reference/settings.md") + spans(CLUSTER)).split()
    assert set(Settings.__struct_fields__) <= set(described)


LIMITS = {
    "A page or a text": "xunlu.limits:MAX_DOCUMENT_BYTES",
    "A page's markup": "nlp_svc.pages.markup:MAX_TAGS nlp_svc.pages.rebuild:MAX_DEPTH",
    "An id": "crawler_svc.inputs:MAX_ID_LENGTH index_svc.source.admission:MAX_ID_CHARACTERS",
    "A pasted text": "xunlu.limits:MAX_PASTE_CHARACTERS xunlu.limits:PASTE_FETCH_SECONDS",
    "Any file": "xunlu.limits:MAX_FILE_BYTES",
    "Its unpacked size": "xunlu.archives:MAX_SHRINKAGE",
    "Rows down to": "xunlu.limits:HEADER_LINES",
    "A sheet": "xunlu.tables.workbooks:MAX_SHEET_CELLS",
    "A PDF |": "crawler_svc.formats.pdf:MAX_BYTES crawler_svc.formats.pdf:MAX_PAGES",
    "A Word document": "crawler_svc.formats.docx:MAX_XML_BYTES",
    "Markdown": "crawler_svc.formats.plain_text:MAX_MARKDOWN_CHARS",
    "A seeds file": "xunlu.seeds:MAX_SEEDS_BYTES",
    "Examples for": "nlp_svc.service:MAX_EXAMPLES",
    "A URL": "xunlu.limits:MAX_URL_LENGTH",
    "A PDF or DOCX": "crawler_svc.crawl.download:MAX_ATTACHMENT_BYTES",
    "Redirects": "crawler_svc.crawl.download:MAX_REDIRECTS",
    "`--delay`": "crawler_svc.crawl.plan:MAX_DELAY",
    "An Overpass reply": "geo_svc.overpass.asking:MAX_REPLY_BYTES",
    "A text to geocode": "geo_svc.geocode:MAX_CHARACTERS nlp_svc.service:MAX_SEGMENT_CHARS",
    "A geometry collection": "xunlu.shapes:MAX_MEMBERS",
    "A query": "index_svc.syntax:MAX_CHARACTERS index_svc.syntax:MAX_DEPTH",
    "A name in a filter": "index_svc.filters:MAX_NAME_CHARACTERS",
    "A group of": "xunlu.limits:MAX_FINDINGS xunlu.digest:MOST_NOTICES",
    "Roads": "index_svc.routes.course:MAX_ROADS",
    "A shape": "xunlu.routes:MAX_GEOMETRY_BYTES xunlu.routes:MAX_POSITIONS",
    "The radius": "index_svc.routes.course:MAX_RADIUS",
    "Items in a batch": "xunlu.limits:MAX_BATCH_ITEMS",
    "A message": "xunlu.limits:MAX_MESSAGE_BYTES",
    "Requests over": "xunlu.serving.admission:MAX_HELD_BYTES",
    "Writes;": "index_svc.index:SHARED_WRITES index_svc.index:SHARED_EXPORTS",
}


@pytest.mark.parametrize("what", LIMITS)
def test_the_table_of_limits_has_the_codes_figures(what):
    _, _, rest = (ROOT / "docs/limits.md").read_text("utf-8").partition(f"| {what}")
    figures = re.findall(r"\d(?:[\d,]*\d)?", rest.partition("\n")[0])
    for name in LIMITS[what].split():
        limit = pkgutil.resolve_name(name) / (MIB if name.endswith("BYTES") else 1)
        assert f"{limit:,.0f}" in figures
