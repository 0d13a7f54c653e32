import hashlib
from urllib.parse import parse_qsl, urlencode

import pytest

from crawler_svc.crawl.discovery import Lead
from crawler_svc.crawl.frontier import Frontier, Visit
from crawler_svc.crawl.plan import Plan
from crawler_svc.crawl.tables import open_frontiers
from crawler_svc.urls import parse_url
from xunlu.database import Storage

SITE = "a.example"
HOME = parse_url(f"http://{SITE}/")
STRATEGIES = pytest.mark.parametrize("breadth_first", [True, False])


def link(path, title="栏目", way="anchor", relevance=0.0):
    url = parse_url(path, HOME.text)
    return Lead(url.key, url.text, url.site, way, title, relevance)


def articles(column, page, title="关于第{}项工作的通知", size=5):
    numbers = range(page * size, (page + 1) * size)
    return [link(f"/{column}/detail?id={n}", title.format(n)) for n in numbers]


@pytest.fixture
def database(tmp_path):
    with open_frontiers(Storage(tmp_path)) as engine:
        yield engine


def crawl(database, site, *, reopen=False, limit=3_000, **options):
    """Return the paths in the order fetched, and the totals. Pages under /roads/ are notices."""
    plan, paths = Plan((HOME,), **options), []
    frontier = Frontier(database, plan)
    while len(paths) < limit and (entry := frontier.take(SITE)):
        paths.append(path := entry.key.removeprefix(SITE))
        state = "indexed" if path.startswith("/roads/detail") else "off_topic"
        frontier.settle([Visit(entry.key, state, page=parse_url(entry.url), leads=site(path))])
        frontier = Frontier(database, plan) if reopen else frontier
    return paths, frontier.states


@pytest.mark.parametrize(
    ("breadth_first", "order"),
    [(True, "/dull /roads /hub /works /notice"), (False, "/roads /works /hub /dull /notice")],
)
def test_order_survives_reopening_and_depth_is_by_the_shortest_way(database, breadth_first, order):
    links = {"": "dull roads", "roads": "works", "works": "hub", "dull": "hub", "hub": "notice"}

    def site(path):
        names = links.get(path[1:], "").split()
        return [link(name, name, relevance=-0.1 if name == "dull" else 0.1) for name in names]

    paths, _ = crawl(database, site, reopen=True, depth=3, breadth_first=breadth_first)
    assert paths[1:] == order.split()


@pytest.mark.parametrize("reopen", [False, True])
def test_queued_links_rise_with_what_their_column_yields(database, reopen):
    def site(path):
        if path == "/":
            return [link("/sport/", "一"), link("/roads/", "二")]
        return articles(path.strip("/"), 0, "详情", 40) if path.endswith("/") else []

    paths, _ = crawl(database, site, reopen=reopen, limit=50)
    assert sum(path.startswith("/roads/detail") for path in paths) == 40


def calendar(path):
    if not path.startswith("/events"):
        return [link("/events?month=2026-01", "日历")] if path == "/" else []
    year, month = map(int, path.partition("=")[2].split("-")[:2])
    months = [divmod(year * 12 + month - 1 + step, 12) for step in (-1, 1)]
    return [link(f"/events?month={y}-{m + 1:02}", f"{y}年{m + 1}月") for y, m in months] + [
        link(f"/events?day={year}-{month:02}-{day:02}", str(day)) for day in range(1, 29)
    ]


def filters(path):
    if "detail" in path:
        return []
    chosen = dict(parse_qsl(path.partition("?")[2]))
    return articles("news", 0) + [
        link("/list?" + urlencode(chosen | {name: value}), f"{name}{value}")
        for name in "abcdef"
        for value in range(4)
    ]


def sessions(path):
    token = hashlib.sha256(path.encode()).hexdigest()[:24]
    return [link(f"/s/{token}/index", "首页"), link(f"/s/{token}/list", "公告")] + [
        link(f"/s/{token}/news/{n}.html", f"关于第{n}项工作的通知") for n in range(5)
    ]


def paging(last, title="关于第{}项工作的通知"):
    def site(path):
        if "detail" in path:
            return []
        page = int(path.partition("=")[2] or 0)
        more = [link(f"/list?page={page + 1}", "下一页", "paging")]
        return articles("news", min(page, last), title, 3) + more

    return site


TRAPS = {
    "calendar": calendar,
    "filters": filters,
    "sessions": sessions,
    "paging": paging(2),
    "parameters": lambda path: [
        link(f"/view?from={hashlib.sha256((path + t).encode()).hexdigest()[:6]}", t)
        for t in ("更多", "打印", "分享", "返回")
    ],
    "numbers": lambda path: [
        link(f"/next/{int(path[6:] or 0) * 4 + step}", "请继续浏览其他页面") for step in range(1, 5)
    ],
    "segments": lambda path: [link(f"{path}{name}/", name) for name in ("news", "list")],
}


@STRATEGIES
@pytest.mark.parametrize("depth", [3, 50])
@pytest.mark.parametrize("trap", TRAPS)
def test_a_trap_ends_soon(database, trap, depth, breadth_first):
    paths, states = crawl(
        database, TRAPS[trap], depth=depth, breadth_first=breadth_first, limit=250
    )
    assert len(paths) < 250
    assert states["trap"] or (trap, depth) == ("segments", 3)


@STRATEGIES
@pytest.mark.parametrize("title", ["关于第{}项工作的通知", "详情"])
def test_a_long_list_is_read_to_its_end(database, title, breadth_first):
    paths, _ = crawl(database, paging(59, title), breadth_first=breadth_first)
    assert sum("detail" in path for path in paths) == 180


@STRATEGIES
@pytest.mark.parametrize(
    "form", ["/2026/03/{0}/{0}.html", "/2026/03/{0}/", "/{1}/c.html", "/?p={0}"]
)
def test_many_articles_of_one_shape_are_no_trap(database, form, breadth_first):
    leads = [
        link(form.format(n, hashlib.sha256(bytes(n)).hexdigest()[:32]), f"关于第{n}项工作的通知")
        for n in range(1, 61)
    ]
    paths, _ = crawl(database, lambda path: leads, breadth_first=breadth_first)
    assert len(paths) == 61


@STRATEGIES
def test_dull_hubs_are_passed_through(database, breadth_first):
    def site(path):
        if "detail" in path:
            return []
        hub = int(path[5:] or 1)
        below = [link(f"/hub/{hub * 2 + step}", "更多") for step in range(2)]
        return below if hub < 32 else articles("roads", hub, size=1)

    paths, _ = crawl(database, site, depth=6, breadth_first=breadth_first)
    assert sum("detail" in path for path in paths) == 32


def test_breadth_first_ends_a_level_before_it_starts_the_next(database):
    frontier = Frontier(database, Plan((HOME,), breadth_first=True))
    frontier.add([(link("/deep"), 1)])
    home = frontier.take(SITE)
    assert frontier.take(SITE) is None
    frontier.settle([Visit(home.key, "off_topic", leads=[link("/2", way="paging")])])
    second = frontier.take(SITE)
    assert (second.url, second.depth, second.referrer) == (HOME.text + "2", 0, HOME.text)


def test_urls_that_are_not_due_or_paused(database):
    frontier = Frontier(database, Plan((HOME,)), skip=lambda keys: {f"{SITE}/old"})
    frontier.settle([Visit(frontier.take(SITE).key, "list", leads=[link("/old"), link("/new")])])
    frontier.pause(SITE)
    assert frontier.take(SITE) is None
    assert [entry.state for entry in frontier.entries()] == ["list", "queued", "not_due"]


@STRATEGIES
def test_short_articles_behind_one_script_are_no_trap(database, breadth_first):
    leads = [link(f"/?a=show&id={n}", f"通告{n}") for n in range(100)]
    paths, _ = crawl(database, lambda path: leads, breadth_first=breadth_first)
    assert len(paths) == 101
