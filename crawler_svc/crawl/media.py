"""What a body is, and its text. Its first bytes count for more than what the server calls it."""

import re
from contextlib import suppress

from w3lib.encoding import html_to_unicode

from crawler_svc.crawl.page import Media

HEAD_BYTES = 1024
"""How much of a body shows what it is."""
GZIP_MAGIC = b"\x1f\x8b"

DOCUMENT_NAME = re.compile(r"\.(?:pdf|docx?|wps|ofd|rtf|xlsx?|et)$", re.IGNORECASE)
PICTURE_NAME = re.compile(r"\.(?:jpe?g|png|gif|bmp|webp|tiff?)$", re.IGNORECASE)
_OTHER_ZIP = re.compile(r"\.(?:ofd|xlsx|pptx|zip)\b|spreadsheetml|presentationml", re.IGNORECASE)

# Old Office and WPS files, RTF, JPEG, PNG, GIF, TIFF, WebP and BMP.
_UNREADABLE = re.compile(
    rb"\xd0\xcf\x11\xe0|\{\\rtf|\xff\xd8\xff|\x89PNG|GIF8|II\*\0|MM\0\*|RIFF....WEBP|BM....\0\0",
    re.DOTALL,
)
_PROLOGUE = rb"(?:<\?xml[^>]*>\s*|<!--.*?-->\s*)*+"
_HTML = re.compile(
    _PROLOGUE + rb"<(?:!doctype\s+html|html|head|body|meta|title|script|link|style|frameset"
    rb"|div|table|ul|li|h1|p|a)[\s>]",
    re.IGNORECASE | re.DOTALL,
)
# <?xml, <urlset, {"rows": or [{
_DATA = re.compile(
    rb"""<\?xml|<(?:rss|feed|urlset|sitemapindex|datastore)\b|\{\s*["'}]|\[\s*[\[\]{"]"""
    rb"""|[\w$.]+\(\s*[\[{]"""
)
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")
_HAN = re.compile(r"[一-鿿]{2}")
# What servers declare when nobody has told them anything.
_DEFAULT_CHARSET = re.compile(r"iso-?8859-1\b|latin-?1|us-ascii", re.IGNORECASE)


def sniff(head: bytes, content_type: str, name: str) -> Media | None:
    """None is something of no use, such as a video. A ZIP file is `docx` until it is seen whole.

    >>> sniff(b"%PDF-1.7", "application/octet-stream", "/download.jsp")
    'pdf'
    """
    start = head.removeprefix(b"\xef\xbb\xbf").lstrip()
    content_type = content_type.lower()
    if start.startswith(b"%PDF-"):
        return "pdf"
    if start.startswith(b"PK\x03\x04"):
        return "attachment" if _OTHER_ZIP.search(f"{name} {content_type}") else "docx"
    if _HTML.match(start):
        return "html"
    if _UNREADABLE.match(start) or content_type.startswith("image/"):
        return "attachment"
    if head.startswith(GZIP_MAGIC) or _DATA.match(start):
        return "data"
    if content_type.startswith(("audio/", "video/", "font/")) or _is_binary(head):
        return "attachment" if DOCUMENT_NAME.search(name) else None
    is_page = "html" in content_type or not content_type
    return "html" if is_page and not name.endswith((".js", ".json")) else "data"


def is_docx(body: bytes) -> bool:
    """A ZIP file lists its members' names uncompressed."""
    return b"word/document" in body


def decode(body: bytes, content_type: str) -> tuple[str, str]:
    """The encoding and the text, as a browser finds them, unless the bytes belie the label.

    Mislabelling is common: w3lib alone garbles 12 of the 207 pages that benchmarks/ reads.

    >>> decode("封闭".encode("gbk"), "text/html; charset=utf-8")
    ('gb18030', '封闭')
    """
    with suppress(UnicodeDecodeError):
        if _HAN.search(text := body.decode("utf-8-sig")):
            return "utf-8", text
    label = None if _DEFAULT_CHARSET.search(content_type) else content_type
    encoding, text = html_to_unicode(label, body)
    if _may_be_garbled(encoding, text):
        with suppress(UnicodeDecodeError):
            if _HAN.search(mended := body.decode("gb18030")):
                return "gb18030", mended
    return encoding, text


def _is_binary(head: bytes) -> bool:
    return b"\0" in head and not head.startswith(_UTF16_MARKS)


def _may_be_garbled(encoding: str, text: str) -> bool:
    if encoding == "utf-8":  # a few broken characters are usual, where titles are cut by bytes
        return text.count("\ufffd") > len(_HAN.findall(text))
    return not encoding.startswith(("gb", "big5", "utf-16"))
