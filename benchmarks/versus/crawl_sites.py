"""Serves the crawl's pages on loopback, from a process of its own, until its input ends."""

import json
import sys
import threading
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import click

from benchmarks.data import folder_argument
from benchmarks.versus.crawl_pages import Page, pages

HOSTS = 8
WARM_UP_PAGES = 20

_NOT_FOUND = Page("", b"", "utf-8")


class Site(ThreadingHTTPServer):
    """Some pages, and at `/` a list of them."""

    def __init__(self, listed: list[Page]) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/"
        self.asked: list[str] = []
        self.pages = {f"/news/{10_000 + number}.html": page for number, page in enumerate(listed)}
        items = "".join(
            f'<li><a href="{path}">{escape(page.title)}</a>' for path, page in self.pages.items()
        )
        self.pages["/"] = Page("", f"<title>新闻</title><ul>{items}</ul>".encode(), "utf-8")
        threading.Thread(target=self.serve_forever, daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    server: Site
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        self.server.asked.append(self.path)
        page = self.server.pages.get(self.path, _NOT_FOUND)
        self.send_response(200 if page.body else 404)
        self.send_header("Content-Type", f"text/html; charset={page.charset}")
        self.send_header("Content-Length", str(len(page.body)))
        self.end_headers()
        self.wfile.write(page.body)

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.do_GET()

    def do_CONNECT(self) -> None:
        self.do_GET()

    def log_message(self, *_: object) -> None:
        """Say nothing."""


@click.command()
@folder_argument
@click.argument("count", type=int)
def main(data: Path, count: int) -> None:
    """Print the addresses. Then answer each line with what was asked for since the last."""
    made = pages(data, count + WARM_UP_PAGES)
    # The number of saved pages is odd, so the first eight copies of each are on different hosts.
    sites = [Site(made[host:count:HOSTS]) for host in range(HOSTS)]
    warm_up, proxy = Site(made[count:]), Site([])
    traffic = sum(page.is_traffic for page in made[:count])
    seeds = [site.url for site in sites]
    _say(seeds=seeds, warm_up=[warm_up.url], proxy=proxy.url, traffic=traffic)
    for _ in sys.stdin:
        fetched = sum(len((site.pages.keys() - {"/"}) & set(site.asked)) for site in sites)
        _say(fetched=fetched, strays=proxy.asked)
        for site in sites:
            site.asked.clear()


def _say(**values: object) -> None:
    click.echo(json.dumps(values))


if __name__ == "__main__":
    main()
