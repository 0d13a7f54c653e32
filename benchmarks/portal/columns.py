"""The portal's articles, and the columns that they are filed in."""

import re
from collections.abc import Iterable
from itertools import cycle, islice
from random import Random
from typing import NamedTuple

TRAFFIC_SHARE = 0.05
MIN_TRAFFIC_WORDS = 4
VAGUE_SHARE = 0.1
CUT_SHARE = 0.2

# Independent of the topic model, so that the crawl is not judged by its own opinion.
_TRAFFIC = re.compile(
    "交通管制|交警|绕行|封闭施工|拥堵|路段|通车|公交|地铁|高速公路|收费站|车道|停运"
)
# 中新网北京7月23日电 (记者 某某)
_BYLINE = re.compile(r"^(?:原标题：|.{0,25}?[电讯]\s*)?(?:[(（][^)）]{0,30}[)）])?\s*")
_TRAFFIC_NAMES = ["交通管制", "出行提示", "路况信息", "便民提醒", "专项工作"]
_MIXED_NAMES = ["通知公告", "部门动态", "区县动态", "本地要闻", "公示公告"]
_OTHER_NAMES = ["教育", "医疗卫生", "文化旅游", "财政信息", "政务要闻", "招商引资", "专题", "民生"]
_VAGUE_ANCHORS = ["详情", "查看全文", "通告", "情况通报", "关于有关事项的通知"]


class Article(NamedTuple):
    number: int
    title: str
    anchor: str
    text: str
    is_traffic: bool


class Column(NamedTuple):
    name: str
    articles: list[Article]
    is_hidden: bool
    """Whether only a chain of neutral hubs leads to it."""


def is_traffic(text: str, different: int = 1) -> bool:
    """Whether it has enough traffic words, and so many different ones."""
    words = _TRAFFIC.findall(text)
    return len(words) >= MIN_TRAFFIC_WORDS and len(set(words)) >= different


def headline(text: str) -> str:
    """The texts have no titles, so their opening words stand in."""
    return _BYLINE.sub("", text)[:30]


def columns(texts: Iterable[str], size: int, chance: Random) -> list[Column]:
    """Traffic articles go 30% in open columns, 30% in hidden ones and 40% in mixed ones."""
    every, wanted = list(texts), round(size * TRAFFIC_SHARE)
    on = [text[:600] for text in every if is_traffic(text)]
    off = [text[:600] for text in every if not _TRAFFIC.search(text)]
    chosen = [*islice(cycle(on), wanted), *islice(cycle(off), size - wanted)]
    numbers = chance.sample(range(10_000, 10_000 + size), size)
    articles = [_article(numbers[at], text, at < wanted, chance) for at, text in enumerate(chosen)]
    pure, mixed = articles[: wanted * 6 // 10], articles[wanted * 6 // 10 : size * 3 // 10]
    chance.shuffle(mixed)
    made = [
        Column(names[at % len(names)], filed[at::count], is_hidden=at % 2 == 1)
        for names, filed, count in [
            (_TRAFFIC_NAMES, pure, 6),
            (_MIXED_NAMES, mixed, 10),
            (_OTHER_NAMES, articles[size * 3 // 10 :], 44),
        ]
        for at in range(count)
    ]
    chance.shuffle(made)
    return made


def _article(number: int, text: str, on_topic: bool, chance: Random) -> Article:
    anchor = title = headline(text)
    if (draw := chance.random()) < VAGUE_SHARE:
        anchor = chance.choice(_VAGUE_ANCHORS)
    elif draw < VAGUE_SHARE + CUT_SHARE:
        anchor = title[:10] + "..."
    return Article(number, title, anchor, text, on_topic)
