"""Which links are attachments, and the title and date that each is indexed under."""

import re
from urllib.parse import unquote

from crawler_svc.crawl.discovery.lead import Clue
from crawler_svc.crawl.discovery.looks import FILE, FILE_TYPES, is_title
from xunlu.v1.nlp_pb2 import BLOCK_LABEL_TOPIC, Analysis

_MIN_TITLE_CHARS = 6
# /pdfjs/web/viewer.html?file=%2Fa.pdf
_VIEWER = re.compile(r"(?:view|pdfjs)[^?]{,60}+\?(?:[^&]{,200}+&){,5}?(?:file|src|url)=([^&#]++)")
# /system/_content/download.jsp?wbfileid=2, /module/download/downfile.jsp?filename=1.pdf
_DOWNLOAD = re.compile(r"(?:[dD]own(?:[lL]oad|[fF]ile)|[aA]ttach)\w{,20}+(?:\.\w{1,6}+)?\?")
_TYPE = re.compile(rf"\.(?:{FILE_TYPES})\b.{{,20}}$", re.IGNORECASE)  # .pdf（120KB）
_NUMBER = r"[\d一二三四五六七八九十]{,3}+"
# 附件1：, 点击下载
_LABEL = re.compile(
    rf"^[【\[（(]?(?:(?:相关)?附[件表图]{_NUMBER}|请?点击(?:此处|这里)?|下载|查看|在线|预览|全文|原文"
    r"|(?i:pdf|word)版?|\d\d?[.、]|[\s:：.、】\]）)])++"
)
_DOWNLOAD_NOTE = re.compile(r"[\s【\[（(]{,3}(?:点击)?下载[】\]）)]?$")


def viewed_file(href: str) -> str:
    """The file that a viewer's address shows; empty for any other address."""
    file = unquote(viewer[1]) if "?" in href and (viewer := _VIEWER.search(href)) else ""
    return file if file and FILE.search(file) else ""


def as_attachment(clue: Clue, host: Analysis | None) -> Clue:
    """The clue as it was, unless it leads to a file. `host` is the page that it is on."""
    href = viewed_file(clue.href) or clue.href
    if not (
        clue.way == "attachment"
        or FILE.search(href)
        or ("?" in href and _DOWNLOAD.search(href))
        or ("." in clue.title and _TYPE.search(clue.title))
    ):
        return clue
    title = _DOWNLOAD_NOTE.sub("", _LABEL.sub("", _TYPE.sub("", clue.title)))
    published = clue.published
    if host and not host.list_page:
        published = published or host.tetrad.context.published.seconds
        if len(title) < _MIN_TITLE_CHARS or not is_title(title):
            title = host.tetrad.topic.title or title
        clue = clue._replace(block=BLOCK_LABEL_TOPIC)
    return clue._replace(
        href=href, way="attachment", title=title or clue.title, relevance=None, published=published
    )
