"""The frontier's memory and CPU time as it grows to a million queued URLs."""

import tempfile
import time
from pathlib import Path

import click
import psutil

from benchmarks.report import report
from crawler_svc.crawl.discovery import Lead
from crawler_svc.crawl.frontier import Frontier, Visit
from crawler_svc.crawl.plan import Plan
from crawler_svc.crawl.tables import open_frontiers
from crawler_svc.urls import parse_url
from xunlu.database import Storage

SITE = "portal.example"
STEPS = 4
VISITS = 200
MENU_LINKS, NEW_LINKS = 190, 10


def lead(number: int) -> Lead:
    key = f"{SITE}/{chr(ord('a') + number % 26)}/202603/t20260305_{number}.html"
    return Lead(
        key, f"http://{key}", SITE, "anchor", f"关于第{number}项工作的通知", number % 7 / 200
    )


def visit_times(frontier: Frontier, first: int) -> str:
    menu = list(map(lead, range(MENU_LINKS)))
    taking = settling = 0.0
    for start in range(first, first + VISITS * NEW_LINKS, NEW_LINKS):
        leads = [*menu, *map(lead, range(start, start + NEW_LINKS))]
        before = time.process_time()
        entry = frontier.take(SITE)
        assert entry
        taken = time.process_time()
        frontier.settle([Visit(entry.key, "off_topic", leads=leads)])
        taking += taken - before
        settling += time.process_time() - taken
    return f"take {taking / VISITS * 1000:.2f} ms, settle {settling / VISITS * 1000:.2f} ms"


@click.command(help=__doc__)
@click.option("--urls", default=1_000_000)
def main(urls: int) -> None:
    with (
        tempfile.TemporaryDirectory() as directory,
        open_frontiers(Storage(Path(directory))) as database,
    ):
        frontier = Frontier(database, Plan((parse_url(f"http://{SITE}/"),), depth=50))
        size = urls // STEPS
        for start in range(0, urls, size):
            frontier.add((lead(number), 1) for number in range(start, start + size))
            times = visit_times(frontier, urls + start)
            megabytes = psutil.Process().memory_info().rss >> 20
            report(f"{frontier.states['queued']:,} queued", f"{megabytes} MB, {times}")


if __name__ == "__main__":
    main()
