import secrets
from contextlib import ExitStack, closing

import pytest
from whoosh.query import Term

from index_svc.engines.opensearch import OpenSearchEngine
from xunlu.settings import Settings


@pytest.fixture
def name():
    return f"test-{secrets.token_hex(4)}"


@pytest.fixture
def engine_at(name):
    with ExitStack() as engines:

        def make(url, source="database", **given):
            given = {f"opensearch_{key}": value for key, value in given.items()}
            settings = Settings(opensearch_url=url, opensearch_index=name, **given)
            return engines.enter_context(closing(OpenSearchEngine(settings, source)))

        yield make


@pytest.fixture
def built(opensearch, engine_at, name):
    """An engine whose index has been built from some texts, by number."""

    def build(texts, **given):
        engine = engine_at(opensearch.url, **{"shards": 3} | given)
        with engine.rebuilding() as draft:
            draft.write([], [(number, {"text": text}) for number, text in texts.items()], 1)
        return engine

    yield build
    opensearch.ask("DELETE", f"/{name}-*")


@pytest.fixture
def holders():
    def numbers(engine, word):
        with engine.snapshot() as snapshot:
            return sorted(snapshot.numbers(Term("text", word)).tolist())

    return numbers
