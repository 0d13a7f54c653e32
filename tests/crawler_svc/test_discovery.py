import json
import random
from urllib.parse import unquote

import pytest

from crawler_svc.crawl.discovery import Lead, first_leads, leads, needs_browser
from crawler_svc.crawl.page import Page
from crawler_svc.crawl.plan import Endpoint, Plan
from crawler_svc.crawl.scope import Scope
from crawler_svc.urls import parse_url
from nlp_svc.analysis import Analyzer, Wanted
from xunlu.settings import Settings
from xunlu.times import parse_time
from xunlu.v1.document_pb2 import Document

HOME = "http://a.example"
PLAN = Plan((parse_url(HOME),))
T = "关于解放东路封闭施工的通告"
ESCAPED = json.dumps(T)
DAY = int(parse_time("2026-03-02").timestamp())
MENU = '<ul><li><a href="/">首页</a></li><li><a href="/zwgk/">政务公开</a></li></ul>'
ITEM = f'<li><a href="/art/1001.html">{T}</a> 2026-03-02</li>'


@pytest.fixture(scope="module")
def visit():
    analyzer = Analyzer(Settings())

    def visit(text, at="/news/", media="html", encoding="utf-8"):
        """The leads of a page, and whether it needs a browser. `at` is a path or a lead."""
        lead = at if isinstance(at, Lead) else Lead("", HOME + at, "a.example")
        page = Page(parse_url(lead.url), media, text=text, encoding=encoding)
        wanted = Wanted(links=True)
        analysis = analyzer.analyze(Document(html=text), wanted) if media == "html" else None

        def score(titles):
            assert len(titles) <= 1_000
            return list(analyzer.score_titles(titles))

        found = leads(page, lead, analysis, Scope(PLAN.seeds), PLAN, score)
        return found.leads, needs_browser(page, analysis, found)

    return visit


def paths(found, *ways):
    return [lead.url.removeprefix(HOME) for lead in found if not ways or lead.way in ways]


def script(code):
    return f"<script>{code}</script>"


@pytest.mark.parametrize(
    "html",
    [
        f'<a href="101.html" title="{T}">关于解放东路封闭施工的...</a>',
        f'<map><area href="101.html" alt="{T}"></map>',
        f'<base href="/news/x/"><a href="../101.html">{T}</a>',
        f"""<a href="javascript:window.open('101.html')">{T}</a>""",
        f"""<a href="#" onClick="show(this,'101.html')">{T}</a>""",
        f"""<ul><li onclick="location.href='/news/101.html'"><b>{T}</b></li></ul>""",
        f'<div data-href="101.html">{T}</div>',
        f'<!-- <li><a href="101.html">{T}</a></li> -->',
        f'<textarea><a href="101.html">{T}</a></textarea>',
        f'<record><![CDATA[<a href="101.html">{T}</a>]]></record>',
        f"<script type=text/xml><record><![CDATA[<a href='101.html'>{T}</a>]]></record></script>",
        f'<select><option>请选择<option value="101.html">{T}</select>',
        f'<div class="gg"><a href="101.html">{T}</a></div>',
        f'<p><a href="101.html">{T}</a> 2026-03-02 来源：桂林市公安局交通警察支队 浏览：120</p>',
        script(f'document.write("<a href=\\"101.html\\">{T}<\\/a>")'),
        script(f'var d = [{{"url": "\\/news\\/101.html", "title": {ESCAPED}, "img": "/a.png"}}]'),
        script(f"var d = [{{title: '{T}', href: '101.html',}}]"),
        script(f'd = [{{"title": "{T}", "urls": "{{\\"pc\\":\\"/news/101.html\\"}}"}}]'),
        script(f"urls[i] = '101.html'; headers[i] = '{T}'"),
        script(f"add('{T}', '101.html')"),
    ],
)
def test_a_link_is_found_with_its_title(visit, html):
    [lead], _ = visit(html)
    assert (lead.url, lead.title, lead.excluded) == (f"{HOME}/news/101.html", T, "")
    assert lead.relevance > 0


@pytest.mark.parametrize(
    "html",
    [
        '<a href="javascript:next()">下一页</a><a href="mailto:a@a.example">信箱</a>',
        """<a onclick="tab('news')">新闻</a><b onclick="open('/a.jsp?id='+id)">详情</b>""",
        script("""s = "<a href='/a.do?id=" + id + "'>查看详情</a>"; t = "text/html" """),
        script("""$.ajax({url: "/hits/count.json"}); x = {name: "背景", path: "/a.png"}"""),
        '<script type="text/html"><a href="{{url}}">查看详情</a></script>',
        script('createPageHTML(1, 0, "t20260302_1", "html")'),
    ],
)
def test_false_leads(visit, html):
    assert visit(html)[0] == []


@pytest.mark.parametrize(
    ("sentence", "link", "found"),
    [
        ("剧团昨晚上演新编戏曲，观众反响热烈。", "市剧团新编戏曲昨晚首演", ["/1.html"]),
        ("剧团昨晚上演新编戏曲，观众反响热烈。", "文化动态", ["/1.html", "/2.html"]),
        ("解放东路封闭施工，请过往车辆绕行。", T, ["/1.html", "/2.html"]),
    ],
)
def test_only_an_article_on_another_subject_has_its_scripts_left(visit, sentence, link, found):
    article = f"<h1>{sentence[:-1]}</h1><p>发布时间：2026-03-02</p><p>{sentence * 6}</p>"
    links = '<a href="/1.html">更多</a>' + script(f"add('{T}', '/2.html')")
    lead = Lead("", f"{HOME}/news/7.html", "a.example", title=link)
    assert paths(visit(article + links, lead)[0]) == found


def test_queries_are_in_the_pages_encoding_and_adverts_are_left(visit):
    html = (
        '<a href="?area=七星">七星</a><div class="ad"><a href="/x">全场五折优惠不容错过</a></div>'
    )
    found, _ = visit(html + '<iframe src="//b.example/"></iframe>', encoding="gb18030")
    assert [(lead.way, lead.url, lead.excluded) for lead in found] == [
        ("anchor", f"{HOME}/news/?area=%C6%DF%D0%C7", ""),
        ("anchor", f"{HOME}/x", "noise"),
    ]


def options(_):
    rows = (f'<option value="p{k}.html">第{k}页' for k in range(1, 31))
    return f"<select>{''.join(rows)}</select>"


@pytest.mark.parametrize(
    ("page", "name"),
    [
        (lambda n: script(f'createPageHTML(30, {n - 1}, "index", "html")'), "index_{m}.html"),
        (lambda n: script(f'createPageHTML(30,{n},"index","shtml","x",9)'), "index_{n}.shtml"),
        (lambda n: script(f"createPageHTML('d',30, {n},'list','shtml',9)"), "list_{n}.shtml"),
        (lambda n: script(f"var currentPage = {n - 1}; var countPage = 30"), "index_{m}.html"),
        (
            lambda n: script(
                f"var currentPage = {n - 1};\nvar countPage = 30\n"
                'document.write("<a href=\\"default"+"_" + nextPage + "."+"htm\\">下一页</a>")'
            ),
            "default_{m}.htm",
        ),
        (
            lambda n: script(
                'Ls.pagination("#p", function(i){location.href = "list?pageIndex=" + (i + 1)},'
                f"{{currPage: ({n} - 1), pageCount: 30}})"
            ),
            "list?pageIndex={n}",
        ),
        (
            lambda n: (
                script("function goPage(n){location = 'l.jsp?c=1&page=' + n}")
                + '<a href="javascript:goPage(30)">尾页</a>'
            ),
            "l.jsp?c=1&page={n}",
        ),
        (lambda n: f'<a href="/news/{min(n + 1, 30)}.htm">下页</a>', "{n}.htm"),
        (lambda n: script(f"createPageHTML(30, {n - 1})"), "index_{m}.html"),
        (lambda n: f"""<b onclick="location='?p={min(n + 1, 30)}'">下一页</b>""", "?p={n}"),
        (options, "p{n}.html"),
    ],
)
def test_a_list_is_followed_whole_and_a_few_pages_at_a_time(visit, page, name):
    numbers = {f"{HOME}/news/{name.format(n=n, m=n - 1)}": n for n in range(2, 31)}
    queue, seen = [Lead("", f"{HOME}/news/", "")], set()
    for lead in queue:
        found, _ = visit(page(numbers.get(lead.url, 1)), lead)
        new = [each for each in found if each.way == "paging" and each.url not in seen]
        assert len(new) <= 3
        seen.update(each.url for each in new)
        queue += new
    assert seen - {f"{HOME}/news/p1.html"} == set(numbers)


def test_a_calendar_is_not_paging(visit):
    found, _ = visit('<a href="/day?d=20260302">2</a><a href="/day?m=202604">></a>')
    assert {lead.way for lead in found} == {"anchor"}


def test_hanweb_datastores(visit):
    records = f"<recordset><record><![CDATA[{ITEM}]]></record></recordset>"
    group = '<datastore><nextgroup><![CDATA[<a href="{}"></a>]]></nextgroup>{}</datastore>'.format
    found, _ = visit(script(group("/jpage/dataproxy.jsp?page=1", records)))
    assert paths(found) == ["/jpage/dataproxy.jsp?page=1", "/art/1001.html"]
    found, _ = visit(group("./dataproxy.jsp?page=2", records), found[0])
    assert paths(found) == ["/jpage/dataproxy.jsp?page=2", "/art/1001.html"]
    assert visit(group("./dataproxy.jsp?page=3", ""), found[0], "data")[0] == []

    call = "var p = {columnid:7,unitid:'9'}; $('#9').jpage({perPage:10,proxyUrl:'/dataproxy.jsp'})"
    [first], _ = visit(script(call))
    assert first.post == "columnid=7&unitid=9"
    found, _ = visit(f"<datastore>{records}</datastore>", first, "data")
    assert "startrecord=31&endrecord=60" in found[1].url


def test_hanweb_units(visit):
    [unit], hidden = visit("""<script url="/build/unit" queryData="{'pageId':'7'}"></script>""")
    assert (unit.url, hidden) == (f"{HOME}/build/unit?pageId=7", False)
    html = f'{ITEM}<div class="pagination" count="30" rows="15" pageNo="%d"></div>'
    found, _ = visit(json.dumps({"data": {"html": html % 1}}), unit, "data")
    assert unquote(found[0].url) == unit.url + '&paramJson={"pageNo":2,"pageSize":15}'
    found, _ = visit(json.dumps({"data": {"html": html % 2}}), found[0], "data")
    assert paths(found) == ["/art/1001.html"]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps([{"DOCPUBURL": "./101.html", "DOCTITLE": T, "DOCRELTIME": "2026-03-02"}]),
        f'cb({{list: [{{link: "101.html", title: "{T}", date: "2026-03-02"}}]}});',
        f'<l><n url="101.html" title="{T}" date="2026-03-02"/></l>',
        f"<rss><channel><link>/</link><item><title><![CDATA[{T}]]></title><link>101.html</link>"
        "<pubDate>Mon, 02 Mar 2026 00:00:00 +0800</pubDate></item></channel></rss>",
        f'<feed xmlns="x"><entry><title>{T}</title><link rel="edit" href="/e"/>'
        '<link href="101.html"/><updated>2026-03-01T16:00:00Z</updated></entry></feed>',
    ],
)
def test_a_file_that_the_page_names(visit, text):
    [file], _ = visit(script('$.getJSON("/data/all.json", show)'))
    [lead], _ = visit(text, file, "data")
    assert (lead.url, lead.title, lead.published) == (f"{HOME}/news/101.html", T, DAY)


@pytest.mark.parametrize("code", ['fetch("/api/list?page=1")', '$.get("/api/list?page=" + n)'])
def test_a_list_that_a_script_asks_for_is_paged(visit, code):
    [first], _ = visit(script(code))
    found, _ = visit(json.dumps([{"url": "/1.html", "title": T}]), first, "data")
    assert paths([first, *found]) == ["/api/list?page=1", "/1.html", "/api/list?page=2"]


def test_sitemaps_and_feeds(visit):
    assert [(lead.url, lead.guessed) for lead in first_leads(PLAN, [])] == [
        (f"{HOME}/sitemap.xml", True)
    ]
    [named] = first_leads(PLAN, [f"{HOME}/map.xml.gz"])
    found, _ = visit(
        '<!DOCTYPE u [<!ENTITY e "x">]><urlset><url><loc>/a?b=1&amp;c=&e;</loc></url>'
        "<url><loc> /b </loc><lastmod>2026-03-02</lastmod></url></urlset>",
        named,
        "data",
    )
    assert (paths(found, "sitemap"), found[0].modified) == (["/b", "/a?b=1&c=&e;"], DAY)
    found, _ = visit('<link rel="alternate" type="application/rss+xml" href="/rss">')
    assert paths(found, "feed") == ["/rss"]


@pytest.mark.parametrize("past_the_end", [[], [1], [3]])
def test_an_endpoint_stops_at_a_page_with_nothing_new(visit, past_the_end):
    endpoint = Endpoint(f"{HOME}/api", '{"page": {page}}', "/detail?id={id}")
    queue, items = first_leads(Plan(PLAN.seeds, depth=0, endpoints=(endpoint,)), []), set()
    for lead in queue:
        page = json.loads(lead.post)["page"]
        rows = [{"id": n, "title": T} for n in ([page] if page <= 3 else past_the_end)]
        found, _ = visit(json.dumps({"rows": rows}), lead, "data")
        queue += [each for each in found if each.way == "endpoint"]
        items.update(paths(found, "inline"))
    assert len({lead.key for lead in queue}) == 4
    assert items == {f"/detail?id={n}" for n in (1, 2, 3)}


@pytest.mark.parametrize(
    ("body", "path", "title"),
    [
        ('<a href="/1.pdf">附件1：中山路公交绕行方案.pdf</a>', "/1.pdf", "中山路公交绕行方案"),
        ('<a href="/1.DOCX">附件1</a>', "/1.DOCX", T),
        ('<a href="/download.jsp?id=2">点击下载</a>', "/download.jsp?id=2", T),
        ('<a href="/f/2">W020260302.pdf</a>', "/f/2", T),
        ('<iframe src="/pdfjs/viewer.html?file=%2F1.pdf"></iframe>', "/1.pdf", T),
        ('<embed src="/1.pdf">', "/1.pdf", T),
        (script('showVsbpdfIframe("/1.pdf", "100%")'), "/1.pdf", T),
    ],
)
def test_attachments(visit, body, path, title):
    [lead], _ = visit(f"<h1>{T}</h1><p>发布时间：2026-03-02</p><p>{body}</p>")
    assert (lead.way, lead.url, lead.title) == ("attachment", HOME + path, title)
    assert lead.published == DAY


LOADS = script('$.ajax({url: "/api/list", type: "POST"})')


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ('<div id="app"></div><script src="/app.1f.js"></script>', True),
        (f'{MENU}<ul id="list"></ul>{LOADS}', True),
        (f'{MENU}<li v-for="a in all">{{{{a.title}}}}</li>{script("new Vue()")}', True),
        (f"{MENU}<ul>{ITEM}</ul><ul></ul>{LOADS}", False),
        (f"{MENU}<ul></ul><p>暂无内容</p>{LOADS}", False),
        (f"{MENU}<ul></ul>{script('var a')}", False),
    ],
)
def test_needs_browser(visit, html, expected):
    assert visit(html)[1] is expected


def test_a_reply_with_headlines_but_no_addresses_is_reported(visit):
    assert visit(json.dumps([{"id": n, "title": T} for n in range(3)]), media="data") == ([], True)


def test_any_text_gives_leads_that_can_be_stored(visit):
    pieces = (
        "< > \" ' { } : , + \\ \\ud800 = <a href= <script> </script> <!-- --> <![CDATA[ ]]> url "
        f"title /1.html .pdf <select> <option value= onclick= <item> </item> <link/> {T} ? page"
    ).split()
    chance = random.Random(5)
    for _ in range(300):
        text = "".join(chance.choices(pieces, k=40))
        for lead in visit(text, media=chance.choice(["html", "data"]))[0]:
            assert (lead.url + lead.title).encode().startswith(b"http")
