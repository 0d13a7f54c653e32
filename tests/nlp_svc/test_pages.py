"""Pages as a whole: text, labels, title, date, links and lists."""

from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlp_svc.pages import read_page
from xunlu.v1.nlp_pb2 import BLOCK_LABEL_LINKS, BLOCK_LABEL_NOISE, BLOCK_LABEL_TOPIC

TITLE = "关于解放东路封闭施工的通告"
FIRST = "因雨水管道改造，解放东路自3月5日起封闭施工。"
SECOND = "请过往车辆提前绕行，服从现场指挥。"
BODY = f"<p>{FIRST}</p><p>{SECOND}</p>"
MENU = '<ul><li><a href="/">首页</a></li><li><a href="/news/">新闻</a></li></ul>'
OTHERS = "".join(
    f'<li><a href="/{n}.html">第{n}批公交线路优化方案公布</a><span>2025-01-0{n}</span></li>'
    for n in range(1, 9)
)


def page(body=BODY, *, head=f"<title>{TITLE}_示例市交通局</title>", byline="", after=""):
    return read_page(
        f"<html><head>{head}</head><body>{MENU}<div><h1>{TITLE}</h1><div>{byline}</div>"
        f"<div>{body}</div></div>{after}<ul>{OTHERS}</ul>"
        "<div>版权所有：示例市交通局</div></body></html>"
    )


def test_every_block_gets_one_of_the_three_labels():
    advert = '<div class="ad"><a href="/buy">新车特价</a></div>'
    labels = {b.text: b.label for b in page(byline="来源：市交警支队", after=advert).blocks}
    assert labels[FIRST] == labels[SECOND] == BLOCK_LABEL_TOPIC
    assert labels["首页"] == BLOCK_LABEL_LINKS
    for noise in ("新车特价", "来源：市交警支队", "版权所有：示例市交通局"):
        assert labels[noise] == BLOCK_LABEL_NOISE


@pytest.mark.parametrize(
    "body",
    [
        f"{FIRST}<br>{SECOND}",
        f"<pre>{FIRST}\n{SECOND}</pre>",
        f"<ol><li>{FIRST}</li><li>{SECOND}</li></ol>",
        f"<p><b>{FIRST[:5]}</b><span>{FIRST[5:]}</span></p><p>&nbsp;{SECOND}\u200b</p>",
        f'<p>{FIRST[:8]}<a href="/road">{FIRST[8:12]}</a>{FIRST[12:]}</p><p>{SECOND}</p>',
        f'<div style="visibility: hidden">{BODY}</div>',
        f"</body></html>{BODY}",
        f"{BODY}<script>var 提示 = '你好，世界。'</script><!-- 旧稿，勿用。 -->",
        f"{BODY}<p>责任编辑：小编</p><p>【打印本页】【关闭窗口】</p>",
        f'{BODY}<div style="display:none">请先登录，再发表评论。</div>',
        f"<p>{TITLE}</p><p>2026-03-02 09:30 示例日报</p>{BODY}",
        "<font>" * 600 + BODY,
    ],
)
def test_main_text(body):
    assert page(body).text == f"{FIRST}\n{SECOND}"


@pytest.mark.parametrize(
    "line",
    [
        "施工时间：2026年3月5日",
        "2026年3月5日 至3月9日",
        "扫码乘车系统同时暂停，请备好零钱。",
        "示例市公安局",
    ],
)
def test_lines_that_only_look_like_boilerplate_are_kept(line):
    assert page(f"<p>{line}</p>{BODY}").text.splitlines() == [line, FIRST, SECOND]


@pytest.mark.parametrize(
    "after",
    [
        '<div class="comments">'
        + "<p>又要绕路了，什么时候才能修完啊，真让人着急。</p>" * 6
        + "</div>",
        "<div>"
        + '<h3><a href="/x">本市春季花展在公园开幕</a></h3><p>花展为期十天，展出花卉三百余种。</p>'
        * 8
        + "</div>",
    ],
)
def test_longer_text_beside_the_article_is_left_out(after):
    read = page(after=after)
    assert (read.text, read.is_list) == (f"{FIRST}\n{SECOND}", False)


@pytest.mark.parametrize(
    ("rows", "lines"),
    [
        (
            "<tr><th>道路<th>时间<tr><td><p>滨江路</p><td><p>3月5日</p><p>夜间</p>",
            ["道路 | 时间", "滨江路 | 3月5日 夜间"],
        ),
        ("<tr><td>滨江路<td><td>封闭", ["滨江路 | | 封闭"]),
        (
            "<tr><td>滨江路<td rowspan=2>3月5日<td>封闭<tr><td>东华路<td>单行<tr><td>甲<td>乙",
            ["滨江路 | 3月5日 | 封闭", "东华路 | 3月5日 | 单行", "甲 | 乙"],
        ),
        ('<tr><td>滨江路<td>封闭<td><a href="/map">示意图</a>', ["滨江路 | 封闭 | 示意图"]),
    ],
)
def test_a_table_row_is_one_line(rows, lines):
    text = page(f"<p>{FIRST}</p><table>{rows}</table>").text
    assert [" ".join(line.split()) for line in text.splitlines()] == [FIRST, *lines]


def test_a_table_that_lays_out_the_page_is_not_joined():
    read = read_page(f"<table><tr><td>{MENU}<td><h1>{TITLE}</h1>{BODY}</table>")
    assert (read.title, read.text) == (TITLE, f"{FIRST}\n{SECOND}")


@pytest.mark.parametrize(
    "markup",
    [
        f"<title>{TITLE}-通知公告-示例市人民政府</title>",
        f"<title>示例市交通运输局</title><h1>{TITLE}</h1>",
        f'<title>通知公告</title><div class="art-title">{TITLE}</div>',
        f"<title>{TITLE}_示例网</title><h1>示例市交通运输局</h1><div>{TITLE}</div>",
        f'<meta name="ArticleTitle" content="{TITLE}"><h1>{TITLE[:6]}<br>{TITLE[6:]}</h1>',
    ],
)
def test_title(markup):
    read = read_page(f"{markup}<div>{BODY}</div>")
    assert (read.title, read.text) == (TITLE, f"{FIRST}\n{SECOND}")


@pytest.mark.parametrize(
    ("parts", "published"),
    [
        ({"byline": "发布时间：2026-03-02 09:30"}, "2026-03-02T09:30"),
        ({"byline": "２０２６年３月２日 来源：交警"}, "2026-03-02T00:00"),
        ({"byline": '2026/3/2 <a href="/paper">示例日报</a>'}, "2026-03-02T00:00"),
        ({"head": '<meta name="PubDate" content="2026-03-02 09:30">'}, "2026-03-02T09:30"),
        (
            {"head": '<script type="application/ld+json">{"datePublished":"2026-03-02"}</script>'},
            "2026-03-02T00:00",
        ),
        (
            {"head": '<meta name="PubDate" content="2026-08-01">', "byline": "日期：2026-03-02"},
            "2026-03-02T00:00",
        ),
        ({"byline": "发布时间：2026-13-45"}, None),
        ({"body": "<p>解放东路自2026年3月5日起封闭。</p>"}, None),
    ],
)
def test_publication_date(parts, published):
    found = page(**parts).published
    assert (found and found.isoformat()) == (published and f"{published}:00+08:00")


def test_links_keep_their_address_whole_anchor_and_label():
    read = page(
        f'{BODY}<p>详情见<a href=" a.pdf " title="绕行路线示意图">绕行…</a>，请留意。</p>',
        head='<base href="/site/">',
        after='<iframe src="list.html"></iframe>',
    )
    links = {href: (text, label) for href, text, label in read.links}
    assert links["a.pdf"] == ("绕行路线示意图", BLOCK_LABEL_TOPIC)
    assert links["/news/"] == ("新闻", BLOCK_LABEL_LINKS)
    assert "list.html" in links
    assert read.base == "/site/"


@pytest.mark.parametrize(
    "content",
    [
        f"<ul>{OTHERS}</ul>",
        f"<ul>{OTHERS}</ul><p>地址：示例路1号，邮编：541000</p>",
        f'<div><h3><a href="/1">{TITLE}</a></h3><p>{FIRST}{SECOND}</p></div>' * 9,
        "<table>" + f'<tr><td><a href="/1">{TITLE}</a><td>2026-03-02' * 5 + "</table>",
    ],
)
def test_list_pages(content):
    read = read_page(f"<title>通知公告</title>{MENU}<h2>通知公告</h2><div>{content}</div>")
    assert read.is_list
    assert read.published is None


def test_a_one_line_notice_among_many_links_is_an_article():
    assert not page("<p>解放东路今晚封闭。</p>").is_list


TAGS = ["<div>", "</div>", "<table>", "<tr>", "<td rowspan=2>", "</table>", "<a href=x>", "</a>"]
TAGS += ["<h1>", "<p>", "<br>", "<pre>", "<title>", "<nav>", FIRST, "2026-03-02"]


@given(st.lists(st.sampled_from(TAGS) | st.text(max_size=5).map(escape), max_size=40))
def test_any_markup_gives_the_topic_blocks_as_text(pieces):
    read = read_page("".join(pieces))
    topic = [block.text for block in read.blocks if block.label == BLOCK_LABEL_TOPIC]
    assert read.text == "\n".join(topic)
