"""Addresses to crawl, as people type them and keep them in files."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from xunlu.archives import first_bytes
from xunlu.errors import InvalidInputError, RefusedError
from xunlu.files import open_text
from xunlu.lengths import parse_length
from xunlu.limits import MAX_URL_LENGTH, MIB
from xunlu.tables import WORKBOOK_MAGICS, BadRow, Columns, Row, read_table

MAX_SEEDS_BYTES = 10 * MIB

_HOST = r"(?:[\w-]{1,63}(?:\.[\w-]{1,63})+\.?|localhost|\[[\da-f:.]+\])"
_PORT = r"(?::(?P<port>[0-9]{1,5}))?"
_ADDRESS = re.compile(  # jtj.example.cn:8080/tzgg/
    rf"(?:(?P<scheme>https?://)[\w-]+|(?P<start>https?://)?{_HOST}){_PORT}(?:[/?#]\S*)?",
    re.IGNORECASE,
)
_COMMENT = re.compile(r"(?:^|\s)#.*", re.DOTALL)
_CITY_AFTER = re.compile(r"[\s,;，；](?P<city>[\u4e00-\u9fff]{2,30})$")  # example.cn, 桂林
_ADCODE = re.compile(r"[0-9]{6}")
_COLUMNS = Columns(
    {
        "url": ["address", "link", "seed", "website", "网址", "地址", "链接", "网站地址"],
        "city": ["region", "城市", "地区", "地市", "所在城市"],
        "adcode": ["区划代码", "行政区划代码"],
        "name": ["owner", "名称", "单位", "单位名称", "网站名称", "主办单位"],
        "every": ["interval", "间隔", "频率"],
    },
    required=[["url"]],
    described="url or 网址",
)


class Seed(NamedTuple):
    url: str
    city: str = ""
    name: str = ""
    interval: float | None = None
    origin: str = ""
    """The file and line that it came from, if any."""


class BadSeed(NamedTuple):
    origin: str
    message: str


def full_address(typed: str) -> str:
    """An address with no scheme gets http, from which a site that has https redirects.

    >>> full_address(" jtj.example.cn/tzgg/")
    'http://jtj.example.cn/tzgg/'
    """
    address = typed.strip()
    parts = _ADDRESS.fullmatch(address) if len(address) <= MAX_URL_LENGTH else None
    if not parts or int(parts["port"] or 0) > 65535:
        raise RefusedError(
            "bad_url",
            f"{address[:100]!r} is not an http or https address, such as https://example.cn/.",
        )
    return address if parts["scheme"] or parts["start"] else f"http://{address}"


def read_seeds(path: Path) -> list[Seed | BadSeed]:
    """The rows of a table with a header, or else the lines of a list of addresses."""
    try:
        if path.stat().st_size > MAX_SEEDS_BYTES:
            raise InvalidInputError(f"it is over {MAX_SEEDS_BYTES // MIB} MB")
        rows = _rows(path)
    except (InvalidInputError, OSError, UnicodeError) as error:
        raise InvalidInputError(f"Cannot read seeds from {path}: {error}.") from error
    return [_seed(f"{path}:{row.line}", row) for row in rows if not _is_comment(row)]


def _rows(path: Path) -> list[Row | BadRow]:
    try:
        return list(read_table(path, _COLUMNS))
    except InvalidInputError:
        is_text = not first_bytes(path).startswith(WORKBOOK_MAGICS)
        lines = list(_lines(path)) if is_text else []
        if not any(isinstance(_seed("", line), Seed) for line in lines):
            raise
        return list(lines)


def _lines(path: Path) -> Iterator[Row]:
    with open_text(path) as file:
        for number, line in enumerate(file, 1):
            if text := _COMMENT.sub("", line).strip():
                city = _CITY_AFTER.search(text)
                url = text[: city.start()].rstrip(",;，； \t") if city else text
                yield Row(number, {"url": url, "city": city["city"] if city else ""})


def _is_comment(row: Row | BadRow) -> bool:
    return isinstance(row, Row) and row.cells.get("url", "").startswith("#")


def _seed(origin: str, row: Row | BadRow) -> Seed | BadSeed:
    if isinstance(row, BadRow):
        return BadSeed(origin, f"{row.message[0].upper()}{row.message[1:]}.")
    cells = row.cells
    if "url" not in cells:
        return BadSeed(origin, "It has no address.")
    code = cells.get("adcode", "")  # it tells the province 吉林 from the city
    city = code if _ADCODE.fullmatch(code) else cells.get("city", code)
    try:
        url = full_address(_COMMENT.sub("", cells["url"]))
        interval = parse_length(cells["every"]) if "every" in cells else None
    except InvalidInputError as error:
        return BadSeed(origin, str(error))
    return Seed(url, city, cells.get("name", ""), interval, origin)
