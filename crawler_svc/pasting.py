"""One notice that a user pastes: a text, or a link that is fetched once and not followed."""

import asyncio
import re
from contextlib import suppress
from datetime import datetime

from crawler_svc.crawl import discovery
from crawler_svc.crawl.crawler import Crawler
from crawler_svc.crawl.fetcher import open_fetcher
from crawler_svc.crawl.outcomes import NEEDS_BROWSER
from crawler_svc.crawl.page import Page
from crawler_svc.crawl.plan import Plan
from crawler_svc.crawl.politeness import Politeness
from crawler_svc.crawl.scope import Scope
from crawler_svc.formats.attachment import read_attachment
from crawler_svc.formats.headline import to_notice
from crawler_svc.formats.paragraphs import Content, Paragraph
from crawler_svc.inputs import admit, digest
from crawler_svc.pipeline import Pipeline, Result
from crawler_svc.urls import parse_url
from xunlu.cities import Cities
from xunlu.client import Client
from xunlu.errors import InvalidInputError, RefusedError
from xunlu.limits import MAX_PASTE_CHARACTERS, PASTE_FETCH_SECONDS
from xunlu.seeds import full_address
from xunlu.settings import Settings
from xunlu.text import fold
from xunlu.times import CHINA, parse_time
from xunlu.v1.crawler_pb2 import PasteNoticeRequest, PasteNoticeResponse
from xunlu.v1.document_pb2 import Document

_BYLINE_LINES = 5
_AUTHOR = r"[^\d:,。]{0,40}"
_POSTED = r"\d{4}[-年]\d\d?[-月]\d\d?日? \d\d:\d\d"
_REGION = r"(?:发表于 ?)?[^\W\d起至到止始后前]{2,3}"
_BYLINE = re.compile(  # 原创 桂林交警 2026年3月5日 18:30 广西
    rf"(?:{_AUTHOR} )?(?P<posted>{_POSTED})(?: {_REGION})?"
)
_BODY = re.compile(r"[。;]|:$|时间|时段|日期")  # after 管制时间, a time is the measure's own


class Paster:
    def __init__(
        self,
        pipeline: Pipeline,
        client: Client,
        crawler: Crawler,
        politeness: Politeness,
        settings: Settings,
    ) -> None:
        self._crawler = crawler
        self._politeness = politeness
        self._pipeline = pipeline
        self._client = client
        self._settings = settings

    def paste(self, request: PasteNoticeRequest, now: datetime) -> PasteNoticeResponse:
        """What is refused is not published, so it cannot displace a notice with its address."""
        try:
            request.city = Cities(self._client, [request.city])[request.city].name
            if request.text.strip():
                result, assumed = self._read_text(request, now)
            else:
                result, assumed = self._read_link(request), False
        except RefusedError as error:
            return PasteNoticeResponse(refusal=error.refusal)
        if not result.refusal:
            self._pipeline.publish([result])
        if result.refusal:
            return PasteNoticeResponse(refusal=result.refusal)
        return PasteNoticeResponse(id=result.id, date_assumed=assumed)

    def _read_text(self, request: PasteNoticeRequest, now: datetime) -> tuple[Result, bool]:
        """Only a reading shows whether a text is dated, so one that is not is read twice."""
        document = to_document(request.text, now)
        document.url = request.url.strip() and full_address(request.url)
        result = self._read(document, request)
        context = result.analysis.tetrad.context
        assumed = not result.refusal and not context.HasField("published")
        if assumed:
            document.published.FromDatetime(now)
            result = self._read(document, request)
        # Not by its address: several texts may be given one, such as that of an account's page.
        day = result.analysis.tetrad.context.published.ToDatetime(CHINA).date()
        id_ = digest(repr([document.title, document.text, str(day), request.city]))
        result.id = result.item.document.id = result.analysis.tetrad.id = id_
        return result, assumed

    def _read_link(self, request: PasteNoticeRequest) -> Result:
        if not request.url.strip():
            raise RefusedError("empty", "Give a text or a link.")
        url = parse_url(full_address(request.url))
        page = self._crawler.call(self._fetch(Plan((url,), allow_private=request.allow_private)))
        if page is None or page.media in ("data", "attachment"):
            raise RefusedError("not_html", "It is not a web page, a PDF or a Word document.")
        is_html = page.media == "html"
        document = (
            Document(html=page.text) if is_html else read_attachment(page.media, page.body, "")
        )
        document.url = page.url.text
        result = self._read(document, request)
        if is_html and result.left_out and discovery.needs_browser(page, result.analysis):
            raise RefusedError(NEEDS_BROWSER, "Its content comes from a script. Paste its text.")
        return result

    async def _fetch(self, plan: Plan) -> Page | None:
        opened = open_fetcher(plan, Scope(plan.seeds), self._politeness, self._settings)
        try:
            async with asyncio.timeout(PASTE_FETCH_SECONDS), opened as fetcher:
                return await fetcher.fetch(plan.seeds[0])
        except TimeoutError as error:
            message = f"The site gave no page, or no turn to ask, in {PASTE_FETCH_SECONDS:.0f} s."
            raise RefusedError("timeout", message) from error

    def _read(self, document: Document, request: PasteNoticeRequest) -> Result:
        if request.HasField("published"):
            document.published.CopyFrom(request.published)
        item = admit("pasted", document, city=request.city, keep_all=request.keep_all)
        return self._pipeline.read([item])[0]


def to_document(text: str, now: datetime) -> Document:
    """A text copied from WeChat starts with its title and a byline, which dates it."""
    if len(text) > MAX_PASTE_CHARACTERS:
        message = f"The text is over {MAX_PASTE_CHARACTERS:,} characters. Import it as a file."
        raise RefusedError("too_large", message)
    lines = [" ".join(line.split()) for line in text.replace("\0", "").splitlines() if line.strip()]
    posted = _take_byline(lines, now)
    document = to_notice(Content([Paragraph(line) for line in lines]))
    if posted:
        document.published.FromDatetime(posted)
    return document


def _take_byline(lines: list[str], now: datetime) -> datetime | None:
    for at, line in enumerate(map(fold, lines[:-1][:_BYLINE_LINES])):
        if _BODY.search(line) and at:
            break
        if found := _BYLINE.fullmatch(line):
            with suppress(InvalidInputError):
                if (posted := parse_time(found["posted"])) <= now:
                    del lines[at]
                    return posted
    return None
