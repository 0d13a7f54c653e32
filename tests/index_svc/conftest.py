"""Entries and indexes to test with. A space or a slash in a sample text marks where it is cut."""

import re
import secrets
from contextlib import ExitStack
from pathlib import Path

import pytest
from google.protobuf.json_format import ParseDict

from index_svc.index import open_index
from xunlu.database import Storage
from xunlu.settings import load_settings
from xunlu.text import fold
from xunlu.v1.index_pb2 import Entry, SearchRequest
from xunlu.v1.nlp_pb2 import Word

HERE = Path(__file__).parent
READS_SQL = re.compile("test_(assorted|export|feed|service|digest|only_|withdrawing|history)")
PARTS = {"两江机场": ["两江", "机场"], "桂柳高速公路": ["高速", "公路"]}


def pytest_collection_modifyitems(items):
    """Leave out the pairings of a test, a database and an engine that would show nothing new."""

    def is_idle(item):
        params = item.callspec.params if hasattr(item, "callspec") else {}
        if "postgresql" not in (params.get("new_database"), params.get("database_url")):
            return False
        return params.get("engine", "tantivy") != "tantivy" or not READS_SQL.search(item.nodeid)

    items[:] = [each for each in items if not (each.path.is_relative_to(HERE) and is_idle(each))]


def cut(text):
    return re.findall(r"\w+", fold(text))


@pytest.fixture(scope="session")
def segment():
    return lambda texts: [[Word(term=w, parts=PARTS.get(w)) for w in cut(text)] for text in texts]


@pytest.fixture(scope="session")
def entry():
    def make(key, text="", title="", topic=None, **rest):
        topic = {"title": title.replace("/", ""), "text": text.replace("/", ""), **(topic or {})}
        terms = {"title": " ".join(cut(title)), "text": " ".join(cut(text))}
        return ParseDict({"tetrad": {"id": key, "topic": topic, **rest}, "terms": terms}, Entry())

    return make


@pytest.fixture(scope="session")
def found():
    def search(index, query="", **request):
        response = index.search(ParseDict({"query": query, **request}, SearchRequest()))
        return [hit.tetrad.id for hit in response.hits]

    return search


@pytest.fixture(
    scope="module",
    params=["tantivy", "whoosh", pytest.param("opensearch", marks=pytest.mark.cluster)],
)
def engine(request):
    if request.param != "opensearch":
        yield request.param
        return
    cluster = request.getfixturevalue("opensearch")
    with pytest.MonkeyPatch.context() as variables:
        variables.setenv("XUNLU_OPENSEARCH_URL", cluster.url)
        variables.setenv("XUNLU_OPENSEARCH_INDEX", "suite")
        variables.setenv("XUNLU_OPENSEARCH_SHARDS", "2")
        variables.setenv("XUNLU_OPENSEARCH_REPLICAS", "0")
        yield request.param
    cluster.ask("DELETE", "/suite-*")


@pytest.fixture(autouse=True)
def own_index_name(monkeypatch):
    """No test is warned of the indexes that others left in OpenSearch."""
    monkeypatch.setenv("XUNLU_OPENSEARCH_INDEX", f"suite-{secrets.token_hex(4)}")


@pytest.fixture(scope="module")
def index_at(engine, segment):
    def opened(folder, **chosen):
        settings = load_settings(**{"data_dir": str(folder), "engine": engine, **chosen})
        return open_index(settings, Storage.of(settings), segment)

    return opened


@pytest.fixture(
    scope="module", params=["sqlite", pytest.param("postgresql", marks=pytest.mark.cluster)]
)
def new_database(request):
    """Gives the URL of an empty database."""
    return str if request.param == "sqlite" else request.getfixturevalue("postgres").new_database


@pytest.fixture(scope="module")
def index_of(index_at, new_database, tmp_path_factory):
    with ExitStack() as indexes:

        def make(entries):
            folder = tmp_path_factory.mktemp("index")
            index = indexes.enter_context(index_at(folder, database_url=new_database()))
            assert index.put(entries) == {}
            return index

        yield make
