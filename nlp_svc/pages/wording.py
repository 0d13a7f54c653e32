"""What a block's own words say it is: prose, links, or the boilerplate around an article."""

import re

from nlp_svc.pages.blocks import POST_STAMP, Block
from nlp_svc.pages.dates import DATE
from xunlu.text import CELL_SEPARATOR

_HAN = re.compile("[一-鿿]")
_SENTENCE = re.compile(r"[，。；！？、]|[,.;] |[一-鿿],")
_NOTICE = re.compile("通告|公告|通知|公示|管制|封闭|施工|绕行|(?:出行|温馨)提示")
_CREDIT = r"(?:信息|文章|稿件|本文)?来源|作者|责任编辑|责编|编辑|审核|校对|[初复终一二三]审|原标题"
_STAMP = r"(?:发布|发表|发稿)(?:时间|日期|机构|于)|索引号"
_COUNTER = r"(?:浏览|点击|阅读|访问)(?:次数|量|数)?|字号|字体"
_BYLINE = re.compile(
    rf"(?<![一-鿿])(?:{_CREDIT}|{_STAMP}|{_COUNTER})\s*[:：|丨/]"
)  # 来源：市交通局
_SHARING = r"分享[到至让：:]|扫一扫|(?:用?微信)?扫[码描].{,6}(?:二维码|阅读|关注)|关注公众号"
_BROWSING = (
    r"打印|关闭(?:窗口|本页)|返回(?:顶部|首页|搜狐)|[上下]一[篇条页]|(?:正在)?加载(?:更多|中|\.)"
)
_SIGNPOST = r"(?:您\w{,3}|当前)位置|(?:相关|推荐|延伸)(?:阅读|新闻|链接|文章|推荐|稿件)|广告\W{,9}$"
_CONTROL = re.compile(rf"\W{{,9}}+(?:{_SHARING}|{_BROWSING}|{_SIGNPOST})")  # 【打印本页】
_DISCLAIMER = re.compile(r"\W{,9}+(?:免责|版权|特别)声明|Notice: The content")
_SMALL_PRINT = re.compile(
    r"版权所有|ICP[备证]|公网安备|网站标识码|Copyright|©|未经.{,12}授权.{,12}转载"
)
_DATELINE = re.compile(
    rf"(?:时间|日期)?\W{{,9}}+{DATE.pattern}(?: [^至到起]{{,15}})?"
)  # 2026-03-02 桂林日报
_IMPRINTS = ("主办：", "主办单位：", "承办：", "承办单位：", "技术支持：")
_MAX_BOILERPLATE_CHARS = 120
_MAX_LINK_NOTE_CHARS = 25
"""A date or a column's name beside a link is shorter than this."""


def is_prose(text: str) -> bool:
    return _SENTENCE.search(text) is not None


def names_notice(text: str) -> bool:
    return _NOTICE.search(text) is not None


def is_links(block: Block) -> bool:
    """Whether a block is there for its links. A sentence may hold links and still be text."""
    plain = len(block.text) - block.link_chars
    if not plain:
        return True
    if not block.link_chars or block.text.endswith("。"):
        return False
    if plain <= block.link_chars:
        return True
    rest = block.text.replace(block.links[0][1], "") if block.links else block.text
    return plain < _MAX_LINK_NOTE_CHARS and block.link_chars > 4 and not is_prose(rest)


def is_data_row(block: Block) -> bool:
    """Whether a table row says more beside its links than a number, a date and a source."""
    if block.box.tag != "tr":
        return False
    anchors = {anchor for _, anchor in block.links}
    cells = DATE.sub("", block.text).split(CELL_SEPARATOR)
    return sum(cell not in anchors and bool(_HAN.search(cell)) for cell in cells) > 1


def is_boilerplate(text: str) -> bool:
    if _DISCLAIMER.match(text):
        return True
    if len(text) > _MAX_BOILERPLATE_CHARS:
        return False
    if _SMALL_PRINT.search(text):
        return True
    if "。" in text:
        return False
    return text.startswith((POST_STAMP, *_IMPRINTS)) or bool(
        _CONTROL.match(text) or _BYLINE.search(text)
    )


def is_dateline(text: str) -> bool:
    return _DATELINE.fullmatch(text) is not None
