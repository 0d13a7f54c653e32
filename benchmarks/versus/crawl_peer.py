"""Crawl to searchable with Scrapy, trafilatura, jieba, cpca and Whoosh.

It crawls the seeds on each line of its input, and then prints how many pages it has indexed.
With `--sift`, a page whose markup has too few traffic words is dropped before it is extracted.
"""

import sys
from collections.abc import Iterator
from datetime import datetime
from typing import Any
from urllib.parse import urlsplit

import cpca
import scrapy
import trafilatura
from jieba.analyse import ChineseAnalyzer
from scrapy.crawler import AsyncCrawlerRunner
from scrapy.http import HtmlResponse
from scrapy.linkextractors import LinkExtractor
from scrapy.utils.defer import deferred_f_from_coro_f
from scrapy.utils.log import configure_logging
from scrapy.utils.reactor import install_reactor
from twisted.internet.task import react
from whoosh import fields, index

from benchmarks.portal.columns import is_traffic

SETTINGS = {
    "DEPTH_LIMIT": 1,
    "ROBOTSTXT_OBEY": True,
    "DOWNLOAD_DELAY": 0,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 16,  # the hosts differ only in their ports
    "COOKIES_ENABLED": False,
    "METAREFRESH_ENABLED": False,  # a saved page's points at a real site
    "REMOTE_CONTROL_ENABLED": False,
    "TELNETCONSOLE_ENABLED": False,
    "LOG_LEVEL": "ERROR",
}
SCHEMA = fields.Schema(
    url=fields.ID(stored=True, unique=True),
    title=fields.TEXT(stored=True, analyzer=ChineseAnalyzer()),
    text=fields.TEXT(stored=True, analyzer=ChineseAnalyzer()),
    published=fields.DATETIME(stored=True),
    adcode=fields.ID(stored=True),
)


class News(scrapy.Spider):  # type: ignore[misc]
    name = "news"

    def __init__(self, seeds: list[str], writer: Any, sifts: bool) -> None:
        super().__init__(start_urls=seeds)
        self._links = LinkExtractor(allow_domains=[urlsplit(seed).netloc for seed in seeds])
        self._writer, self._sifts = writer, sifts

    def parse(self, response: Any) -> Iterator[Any]:
        if isinstance(response, HtmlResponse):
            yield from response.follow_all(self._links.extract_links(response))
            if response.meta["depth"] and (not self._sifts or is_traffic(response.text)):
                self._index(response)

    def _index(self, response: Any) -> None:
        """The topic is judged by the traffic words that chose the articles."""
        page = trafilatura.bare_extraction(
            response.text, response.url, with_metadata=True, include_comments=False
        )
        if page and is_traffic(page.text):
            self._writer.add_document(
                url=response.url,
                title=page.title,
                text=page.text,
                published=page.date and datetime.fromisoformat(page.date),
                adcode=cpca.transform([page.text])["adcode"][0],
            )


async def main(_reactor: object, directory: str, *options: str) -> None:
    runner, engine = AsyncCrawlerRunner(SETTINGS), index.create_in(directory, SCHEMA)
    for line in sys.stdin:
        before = engine.doc_count()
        with engine.writer(limitmb=256) as writer:
            await runner.crawl(News, line.split(), writer, "--sift" in options)
        print(engine.doc_count() - before, flush=True)


if __name__ == "__main__":
    install_reactor("twisted.internet.asyncioreactor.AsyncioSelectorReactor")
    configure_logging(SETTINGS)
    react(deferred_f_from_coro_f(main), sys.argv[1:])
