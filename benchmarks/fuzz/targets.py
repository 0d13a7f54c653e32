"""Each parser, with what is done next with its result. A refusal is the only error allowed."""

import io
import random
import tomllib
import zipfile
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from benchmarks.discovery import HOME, discover
from benchmarks.fuzz.mutation import damaged, mutated
from crawler_svc.crawl import signs
from crawler_svc.crawl.page import Page
from crawler_svc.formats.choice import read_file
from crawler_svc.inputs import admit
from crawler_svc.urls import parse_url
from geo_svc.gazetteer.importing import import_files
from geo_svc.gazetteer.store import Gazetteer, open_gazetteer
from geo_svc.locate import locate
from geo_svc.search import search_places
from index_svc.index import Index, open_index
from nlp_svc.analysis import Analyzer, Wanted
from nlp_svc.dictionary import Dictionary
from nlp_svc.topic.relevance import TopicVector
from xunlu import lengths, routes, seeds, times
from xunlu.cli.route_files import read_route_file
from xunlu.database import Storage
from xunlu.demo import GAZETTEER
from xunlu.errors import InvalidInputError
from xunlu.exports import FORMATS
from xunlu.files import ReceivedFile
from xunlu.phrases import Phrases
from xunlu.settings import Settings, load_settings
from xunlu.v1.document_pb2 import Document
from xunlu.v1.index_pb2 import RANKING_CLASSIC, Entry, Hit, SearchRequest

SAMPLES = tomllib.loads(Path(__file__).with_name("samples.toml").read_text("utf-8"))

_RELATIONSHIP = (
    '<Relationships><Relationship Id="r" Type="http://schemas.openxmlformats.org/officeDocument'
    '/2006/relationships/{}" Target="{}"/></Relationships>'
)
# The members of each kind of zip. None is the sample.
_PACKED: dict[str, dict[str, str | None]] = {
    "docx": {"word/document.xml": None},
    "xlsx": {
        "_rels/.rels": _RELATIONSHIP.format("officeDocument", "xl/workbook.xml"),
        "xl/workbook.xml": '<workbook><sheets><sheet name="s" r:id="r"/></sheets></workbook>',
        "xl/_rels/workbook.xml.rels": _RELATIONSHIP.format("worksheet", "worksheets/s.xml"),
        "xl/worksheets/s.xml": None,
    },
    "zip": {f"{name}.txt": None for name in ("stops", "routes", "trips", "stop_times", "shapes")},
}


def write_input(target: str, folder: Path, chance: random.Random) -> Path:
    """The next input, as a file, so that it outlives a crash."""
    if isinstance(samples := SAMPLES[target], list):
        path, data = folder / "input.txt", mutated(samples, chance).encode()
    else:
        suffix = chance.choice(list(samples))
        path, text = folder / f"input.{suffix}", mutated([samples[suffix]], chance)
        if suffix in _PACKED:
            with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
                for name, content in _PACKED[suffix].items():
                    archive.writestr(name, text if content is None else content)
            data = packed.getvalue()
        else:
            data = text.encode(chance.choice(["utf-8", "utf-8", "gb18030", "utf-16"]))
        data = damaged(data, chance)
    path.write_bytes(data)
    return path


class Parsers:
    """One method for each kind of sample."""

    def __init__(self, analyzer: Analyzer, gazetteer: Gazetteer, index: Index) -> None:
        self._analyzer, self._gazetteer, self._index = analyzer, gazetteer, index
        self._chance = random.Random(0)
        for text in SAMPLES["notices"]:
            self._store(text)

    def notices(self, path: Path) -> None:
        self._store(path.read_bytes().decode())

    def pages(self, path: Path) -> None:
        html = path.read_bytes().decode()
        signs.read(html)
        discover(Page(HOME, "data", text=html), None)
        analysis = self._analyzer.analyze(Document(html=html), Wanted(links=True))
        discover(Page(HOME, text=html), analysis)

    def queries(self, path: Path) -> None:
        query = path.read_bytes().decode()
        self._index.search(SearchRequest(query=query))
        self._index.search(SearchRequest(query=query, ranking=RANKING_CLASSIC))
        search_places(self._gazetteer.current(), query, "")

    def values(self, path: Path) -> None:
        typed = path.read_bytes().decode()
        readers = (
            *(times.parse_interval, times.parse_since, times.parse_time, lengths.parse_length),
            *(routes.read_point, routes.split_roads, seeds.full_address, parse_url),
        )
        _try_each(*(partial(read, typed) for read in readers))

    def documents(self, path: Path) -> None:
        with suppress(UnicodeError):  # which an upload reports as `bad_encoding`
            for record in read_file(path, path.name):
                if isinstance(record.content, Document):
                    admit(path.name, record.content)

    def maps(self, path: Path) -> None:
        for file in import_files(self._gazetteer, [ReceivedFile(path.name, path)]):
            self._gazetteer.remove(file.id)

    def lists(self, path: Path) -> None:
        readers = (seeds.read_seeds, Dictionary.load, TopicVector.load, read_route_file)
        _try_each(partial(load_settings, str(path)), *(partial(read, path) for read in readers))

    def _store(self, text: str) -> None:
        """A few ids take turns, so that notices meet as reposts and amendments."""
        document = Document(text=text, city="桂林")
        if day := self._chance.randrange(10):
            document.published.FromDatetime(times.parse_time(f"2026-03-{day}"))
        analysis = self._analyzer.analyze(document, Wanted(keep_all=True, terms=True))
        tetrad = analysis.tetrad
        tetrad.id = str(self._chance.randrange(40))
        tetrad.location.CopyFrom(locate(self._gazetteer.current(), tetrad))
        refusals = self._index.put([Entry(tetrad=tetrad, terms=analysis.terms)], lazy=True)
        assert not refusals, refusals
        for form in FORMATS.values():
            deque(form.write([Hit(tetrad=tetrad)], _PHRASES), maxlen=0)


_PHRASES = Phrases()


@contextmanager
def open_parsers(folder: Path) -> Iterator[Parsers]:
    settings, storage = Settings(), Storage(folder)
    analyzer = Analyzer(settings)
    with (
        open_gazetteer(storage) as gazetteer,
        open_index(
            settings, storage, lambda texts: [analyzer.segment(t).words for t in texts]
        ) as index,
    ):
        import_files(gazetteer, [ReceivedFile(GAZETTEER.name, GAZETTEER)])
        parsers = Parsers(analyzer, gazetteer, index)
        index.current()
        yield parsers


def _try_each(*readings: Callable[[], object]) -> None:
    for read in readings:
        with suppress(InvalidInputError):
            read()
