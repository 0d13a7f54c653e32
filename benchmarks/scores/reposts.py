"""Reposts: generated copies and template siblings of real traffic articles, and real pairs."""

import random
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from pathlib import Path

import opencc

from benchmarks import notices
from benchmarks.data import Row, rows
from benchmarks.scores import Score
from index_svc.source.database import open_source
from xunlu.database import Storage
from xunlu.v1.index_pb2 import Entry
from xunlu.v1.tetrad_pb2 import Tetrad

GENERATED_FROM = 60
LABELS = notices.LABELS / "reposts.jsonl"

_TRAFFIC = re.compile("交通管制|封闭施工|绕行|停运|恢复通行|禁止通行|临时封闭")
_SHINGLE = 5
_NEAR = 0.6

Edit = Callable[[str], str]


def _swap(pattern: str, replacement: str) -> Edit:
    return lambda text: re.sub(pattern, replacement, text, count=1)


COPIES: dict[str, Edit] = {
    "credits": lambda text: f"来源：示例日报\n{text}\n（责任编辑：李四）",
    "lead-in": lambda text: f"近期有出门打算的朋友看过来，转给身边的人。\n{text}",
    "footer": lambda text: f"{text}\n更多本地资讯，欢迎下载客户端。",
    "punctuation": lambda text: text.replace("，", ", ").replace("。", "。\n"),
    "traditional": opencc.OpenCC("s2t").convert,
    "words": lambda text: text.replace("进行", "开展").replace("实施", "实行"),
}
SIBLINGS: dict[str, Edit] = {
    "road": _swap(r"[一-鿿](?<![道线铁公该速条封])(?=[路街][^段线面])", "梧"),
    "date": _swap(r"(?<=月)\d+(?=日[^电讯消，])", "31"),
    "hour": _swap(r"\d+(?=时|:\d\d)", "11"),
    "line": _swap(r"\d+(?=路|号线)", "987"),
    "direction": _swap("双向|[东西南北][向往][东西南北]", "单向"),
    "vehicle": _swap("机动车|货车|车辆", "客车"),
    "effect": _swap("封闭|停运|禁止通行", "恢复通行"),
}


def report(data: Path) -> Iterator[Score]:
    articles = traffic_articles(data)
    tetrads = read(articles)
    folded = folded_pairs(tetrads)
    near = near_pairs(articles)
    yield Score(
        f"Pairs folded among {len(articles)} traffic articles",
        str(len(folded)),
        f"shingles alone {len(near)}",
    )
    labels = [row | {"folded": (row["one"], row["other"]) in folded} for row in rows(LABELS)]
    sample = [row for row in labels if row["random"]]  # of the pairs that shingles find
    yield Score(
        "Repost precision, model-labelled real pairs",
        _share([row["repost"] for row in labels if row["folded"]]),
        f"shingles alone {_share([row['repost'] for row in sample])}",
    )
    yield Score(
        "Repost recall, model-labelled real pairs",
        _share([row["folded"] for row in sample if row["repost"]]),
    )
    short = [row for row in articles if len(row["text"]) < 800]
    originals = random.Random(0).sample(short, GENERATED_FROM)
    yield _generated("Generated reposts folded", originals, COPIES)
    yield _generated("Generated template siblings folded (none is right)", originals, SIBLINGS)


def traffic_articles(data: Path) -> list[Row]:
    news = rows(data / "text" / "news_2023.jsonl.gz")
    return [row for row in news if _TRAFFIC.search(row["text"])]


def read(articles: Sequence[Row]) -> list[Tetrad]:
    tetrads = [analysis.tetrad for analysis in notices.analyze(articles)]
    for tetrad, article in zip(tetrads, articles, strict=True):
        tetrad.id = article["id"]
    return tetrads


def folded_pairs(tetrads: Sequence[Tetrad]) -> set[tuple[str, str]]:
    with tempfile.TemporaryDirectory() as folder, open_source(Storage(Path(folder))) as source:
        source.put([Entry(tetrad=tetrad) for tetrad in tetrads])
        stored = filter(None, (source.get(tetrad.id) for tetrad in tetrads))
        pairs = {(each.tetrad.id, repost.id) for each in stored for repost in each.reposts}
    return {(one, other) for one, other in pairs if one < other}


def near_pairs(articles: Sequence[Row]) -> set[tuple[str, str]]:
    """The pairs whose shingles have a Jaccard similarity that would usually count as a copy."""
    holders, sizes = defaultdict(list), {}
    for row in sorted(articles, key=lambda row: row["id"]):
        text = re.sub(r"\W", "", row["text"])
        shingles = {text[at : at + _SHINGLE] for at in range(len(text) - _SHINGLE + 1)}
        sizes[row["id"]] = len(shingles)
        for shingle in shingles:
            holders[shingle].append(row["id"])
    shared = Counter(pair for ids in holders.values() for pair in combinations(ids, 2))
    return {
        (one, other)
        for (one, other), both in shared.items()
        if both >= _NEAR * (sizes[one] + sizes[other] - both)
    }


def _share(verdicts: list[bool]) -> str:
    return f"{sum(verdicts)}/{len(verdicts)}"


def _generated(measure: str, originals: list[Row], edits: dict[str, Edit]) -> Score:
    edited = [
        row | {"id": f"{row['id']} {name}", "text": text, "of": row["id"], "edit": name}
        for row in originals
        for name, edit in edits.items()
        if (text := edit(row["text"])) != row["text"]
    ]
    pairs = folded_pairs(read(originals + edited))
    folded = Counter(row["edit"] for row in edited if (row["of"], row["id"]) in pairs)
    made = Counter(row["edit"] for row in edited)
    by_edit = ", ".join(f"{name} {folded[name]}/{count}" for name, count in made.items())
    return Score(measure, f"{folded.total()}/{made.total()}", f"({by_edit})")
