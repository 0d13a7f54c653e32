"""Discovery on saved pages and on long, repetitive input: `python benchmarks/discovery.py DATA`."""

import json
import sys
import time
from collections import Counter
from pathlib import Path

from crawler_svc.crawl.discovery import Lead, leads, needs_browser
from crawler_svc.crawl.page import Page
from crawler_svc.crawl.plan import Plan
from crawler_svc.crawl.scope import Scope
from crawler_svc.urls import parse_url
from nlp_svc.analysis import Analyzer, Wanted
from xunlu.settings import Settings
from xunlu.v1.document_pb2 import Document
from xunlu.v1.nlp_pb2 import Analysis

HOME = parse_url("http://a.example/news/")
REPEATED = [
    "<a ", "<a href=1>", "<!--", "<![CDATA[", "<script>", "<option ", "<div ", "<ul ", "<iframe ",
    "<x>", "<nextgroup>", "onclick=", '"', "'a'+", '"a_"+', "'?page='", '.json"', "url:", "{",
    "{a:1}", "a", "1", " ", "\\", "page", "list", "共",
]  # fmt: skip


def discover(page: Page, analysis: Analysis | None) -> tuple[float, list[Lead], bool]:
    """Milliseconds of CPU, the leads, and whether the page needs a browser."""
    lead, plan = Lead(page.url.key, page.url.text, page.url.site), Plan((page.url,))
    start = time.process_time()
    found = leads(page, lead, analysis, Scope(plan.seeds), plan, lambda titles: [0] * len(titles))
    hidden = needs_browser(page, analysis, found)
    return 1000 * (time.process_time() - start), found.leads, hidden


def saved_pages(folder: Path) -> None:
    analyzer = Analyzer(Settings())
    rows = list(map(json.loads, (folder / "index.jsonl").read_text("utf-8").splitlines()))
    ways: Counter[str] = Counter()
    first = again = alarms = 0.0
    for row in rows:
        html = (folder / row["file"]).read_bytes().decode(row["encoding"], "replace")
        page = Page(parse_url(row["url"] or HOME.text), text=html)
        analysis = analyzer.analyze(Document(html=html), Wanted(links=True))
        spent, found, hidden = discover(page, analysis)
        first, again, alarms = first + spent, again + discover(page, analysis)[0], alarms + hidden
        ways.update(lead.way for lead in found if not lead.excluded)
    print(f"CPU a page: {first / len(rows):.1f} ms; seen before, {again / len(rows):.1f} ms")
    print(f"Leads: {dict(ways)}; said to need a browser: {alarms:.0f} of {len(rows)}")


def long_input() -> None:
    urls = "".join(f"<url><loc>{HOME.text}{n}.html</loc></url>" for n in range(50_000))
    spent, found, _ = discover(Page(HOME, "data", text=f"<urlset>{urls}</urlset>"), None)
    print(f"A sitemap of {len(found):,} URLs: {spent:.0f} ms")
    times = []
    for piece in REPEATED:
        text = piece * (100_000 // len(piece))
        pages = (
            Page(HOME, text=f"<p>{text}<script>$.ajax()"),
            Page(HOME, text=f"<script>countPage 封闭 .html ? + $.ajax( {text}"),
            Page(HOME, "data", text=text),
        )
        times += [(round(discover(page, None)[0]), piece) for page in pages]
    print(f"Slowest 100,000 repetitive characters, in ms: {sorted(times)[-3:]}")


if __name__ == "__main__":
    saved_pages(Path(sys.argv[1]) / "pages")
    long_input()
