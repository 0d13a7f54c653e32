"""One document's way through the service: page, relevance, then names, impacts and words."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from nlp_svc.dictionary import Dictionary
from nlp_svc.names import Passage, read_passage
from nlp_svc.pages import Page, read_page
from nlp_svc.pages.blocks import MAX_ANCHOR_CHARS
from nlp_svc.topic.relevance import TOPIC_FILE, Judge, TopicVector
from nlp_svc.topic.terms import TopicTerms
from nlp_svc.words import Segmenter, as_term, as_written, is_term
from xunlu.errors import RefusedError
from xunlu.limits import MAX_DOCUMENT_BYTES, MIB
from xunlu.settings import Settings
from xunlu.v1.document_pb2 import Document
from xunlu.v1.nlp_pb2 import BLOCK_LABEL_LINKS, Analysis, Segmentation, Word


class Wanted(NamedTuple):
    """The optional parts of an analysis. AnalyzeRequest describes each."""

    keep_all: bool = False
    details: bool = False
    links: bool = False
    terms: bool = False


class Analyzer:
    """Reads documents and cuts queries. Any number of threads may share one."""

    def __init__(self, settings: Settings) -> None:
        own_words = settings.path("dictionary_file")
        dictionary = Dictionary.load(own_words) if own_words else None
        topic = TopicVector.load(settings.path("topic_file") or TOPIC_FILE)
        self._segmenter = Segmenter(settings.segmenter, dictionary)
        self.topic_terms = TopicTerms(self._segmenter)
        self._judge = Judge(topic, self.topic_terms, settings)

    def analyze(self, document: Document, wanted: Wanted) -> Analysis:
        """Raises RefusedError for a document that is empty or past a limit."""
        page = _read(document)
        analysis = _start_analysis(document, page)
        topic = analysis.tetrad.topic
        anchors = [text for _, text, label in page.links if text and label == BLOCK_LABEL_LINKS]
        plain_title, plain_text = map(self.topic_terms.cut, (topic.title, page.text))
        terms = self.topic_terms.of_text([*plain_title, "\n", *plain_text])
        relevance = self._judge.relevance(terms, [] if page.title_only else anchors)
        analysis.relevance.CopyFrom(relevance)
        topic.relevance = relevance.score
        is_article = bool(page.text or page.title_only) and not page.is_list
        analysis.on_topic = is_article and relevance.score >= relevance.threshold

        is_kept = analysis.on_topic or wanted.keep_all
        if is_kept or wanted.details:
            from nlp_svc.notice import read_notice  # a search does not wait for its rules

            title = read_passage(topic.title, in_title=True)
            text = read_passage(page.text, opening="".join(plain_text))
            words = self._segmenter.cut(text, plain_text) if wanted.terms or wanted.details else []
            if is_kept:
                read_notice(analysis.tetrad, title, text)
            if is_kept and wanted.terms:
                analysis.terms.title = self._segmenter.terms(
                    self._segmenter.cut(title, plain_title)
                )
                analysis.terms.text = self._segmenter.terms(words)
            if wanted.details:
                self._add_details(analysis, page, text, words)
        if wanted.links:
            self._add_links(analysis, page)
        return analysis

    def score_titles(self, titles: Iterable[str]) -> Iterator[float]:
        return self._judge.anchor_relevances(title[:MAX_ANCHOR_CHARS] for title in titles)

    def segment(self, text: str) -> Segmentation:
        words = filter(is_term, self._segmenter.cut(read_passage(text)))
        return Segmentation(
            words=[Word(term=as_term(word), parts=self._segmenter.parts(word)) for word in words]
        )

    def _add_details(self, analysis: Analysis, page: Page, text: Passage, words: list[str]) -> None:
        tags = self._segmenter.tags(words, text)
        for word, token, tag in zip(words, as_written(words, text), tags, strict=True):
            if not word.isspace():
                analysis.tokens.append(token)
                analysis.tags.append(tag)
        for block in page.blocks:
            analysis.blocks.add(label=block.label, text=block.text)

    def _add_links(self, analysis: Analysis, page: Page) -> None:
        analysis.base = page.base
        add = analysis.links.add
        relevances = self._judge.anchor_relevances([text for _, text, _ in page.links])
        for found, relevance in zip(page.links, relevances, strict=True):
            link = add()
            link.href, link.text, link.block = found
            link.relevance = relevance


def _read(document: Document) -> Page:
    """A plain text is a page with no blocks or links."""
    if document.ByteSize() > MAX_DOCUMENT_BYTES:
        raise RefusedError("too_large", f"The document is over {MAX_DOCUMENT_BYTES // MIB} MB.")
    if document.picture_only:
        if not document.title.strip():
            raise RefusedError("empty", "The document is only a picture, and has no title.")
        return Page(text=document.text.strip(), title_only=True)
    if (html := document.html) and not html.isspace():
        return read_page(html)
    if (text := document.text).strip():
        return Page(text=text)
    raise RefusedError("empty", "The document has neither text nor HTML.")


def _start_analysis(document: Document, page: Page) -> Analysis:
    """What the caller says of a document outranks what its page says."""
    analysis = Analysis(list_page=page.is_list)
    tetrad = analysis.tetrad
    tetrad.id = document.id
    tetrad.topic.url = document.url
    tetrad.topic.title = document.title or page.title
    tetrad.topic.text = page.text
    tetrad.topic.read_original = page.title_only
    tetrad.location.city_hint = document.city
    if document.HasField("published"):
        tetrad.context.published.CopyFrom(document.published)
    elif page.published:
        tetrad.context.published.FromDatetime(page.published)
    return analysis
