"""How many fetches `xunlu crawl` needs to find 90% of a generated portal's traffic articles."""

import subprocess
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from random import Random

import click

from benchmarks.data import folder_argument, rows
from benchmarks.portal.columns import columns
from benchmarks.portal.layouts import LAYOUTS, Portal
from benchmarks.report import report

RECALL = 0.9
ARTICLE_SHARE = 0.95
STRATEGIES = ["best-first", "breadth-first"]


def fetches(portal: Portal, strategy: str) -> list[str]:
    """The requests that the server saw, until enough was found or the crawl ended."""
    asked: list[str] = []
    found: set[str] = set()
    enough = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            if not enough.is_set():
                asked.append(self.path)
                found.update(portal.traffic & {self.path})
            if len(found) >= RECALL * len(portal.traffic):
                enough.set()
            page = portal.pages.get(self.path, "")
            self.send_response(200 if page else 404)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            self.wfile.write(page.encode())

        def log_message(self, *_: object) -> None:
            """Say nothing."""

    with (
        ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server,
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as directory,
    ):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        command = [str(Path(sys.executable).with_name("xunlu")), "--data-dir", directory, "crawl"]
        command += [f"http://127.0.0.1:{server.server_port}/", "--strategy", strategy]
        command += ["--depth", "10", "--max-pages", "1000000", "--delay", "0", "--allow-private"]
        with subprocess.Popen(command, stdout=sys.stderr) as crawl:
            while crawl.poll() is None and not enough.wait(1):
                pass
            crawl.terminate()
        server.shutdown()
    return asked


@click.command(help=__doc__)
@folder_argument
@click.option("--pages", default=20_000, help="About how many pages the portal has.")
@click.option("--layout", "layouts", type=click.Choice(list(LAYOUTS)), multiple=True)
@click.option("--strategy", "strategies", type=click.Choice(STRATEGIES), multiple=True)
def main(data: Path, pages: int, layouts: tuple[str, ...], strategies: tuple[str, ...]) -> None:
    texts = (row["text"] for row in rows(data / "text" / "news_2023.jsonl.gz"))
    filed = columns(texts, round(pages * ARTICLE_SHARE), Random(0))
    for layout in layouts or LAYOUTS:
        portal = LAYOUTS[layout](filed)
        report(layout, f"{len(portal.pages):,} pages, {len(portal.traffic):,} on traffic")
        for strategy in strategies or STRATEGIES:
            asked = fetches(portal, strategy)
            found, early = (len(portal.traffic & set(some)) for some in (asked, asked[:1_000]))
            report(strategy, f"{found:,} in {len(asked):,} fetches; {early} in the first 1,000")


if __name__ == "__main__":
    main()
