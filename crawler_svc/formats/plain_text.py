"""Plain text and Markdown: one document a file."""

import re
from collections.abc import Iterator
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

from crawler_svc.formats.headline import to_notice
from crawler_svc.formats.paragraphs import Content, Paragraph, row_paragraphs
from crawler_svc.formats.record import Record, to_document
from crawler_svc.inputs import too_large
from xunlu.errors import RefusedError
from xunlu.files import open_text
from xunlu.limits import MAX_DOCUMENT_BYTES, MIB
from xunlu.markup import TAG

MAX_MARKDOWN_CHARS = MIB // 4

_MARKDOWN = MarkdownIt("commonmark").enable("table")
_FRONT_MATTER = re.compile(r"\s*---\n(\w+:.*?)\n---\n", re.DOTALL)
_MEMBER = re.compile(r"^(\w+):(.*)", re.MULTILINE)  # date: 2026-03-02
_NOT_TEXT = re.compile("[\x01-\x08\udc80-\udcff]")


def read(path: Path) -> Iterator[Record]:
    yield Record(to_notice(Content(_paragraphs(_text(path)))))


def read_markdown(path: Path) -> Iterator[Record]:
    if len(text := _text(path)) > MAX_MARKDOWN_CHARS:
        message = f"It has over {MAX_MARKDOWN_CHARS:,} characters. Split it, or name it .txt."
        raise RefusedError("too_large", message)
    front = _FRONT_MATTER.match(text)
    members = _MEMBER.findall(front[1]) if front else []
    stated = to_document({key: value.strip(" \"'") for key, value in members})
    tokens = _MARKDOWN.parse(text[front.end() :] if front else text)
    pictures = any(child.type == "image" for token in tokens for child in token.children or ())
    document = to_notice(Content(list(_unmarked(tokens)), pictures), stated.title)
    stated.ClearField("body")
    document.MergeFrom(stated)
    yield Record(document)


def _text(path: Path) -> str:
    if path.stat().st_size > MAX_DOCUMENT_BYTES:
        raise too_large("The text")
    with open_text(path, errors="surrogateescape") as file:
        text = "\n".join(file.read().splitlines()).rstrip("\x1a").replace("\xa0", " ")
    if stray := _NOT_TEXT.search(text):
        line = text.count("\n", 0, stray.start()) + 1
        raise RefusedError("bad_encoding", f"Line {line} is not text. Save the file as UTF-8.")
    return text.replace("\0", "")


def _paragraphs(text: str) -> list[Paragraph]:
    return [Paragraph(line) for line in map(str.strip, text.split("\n")) if line]


def _unmarked(tokens: list[Token]) -> Iterator[Paragraph]:
    row: list[list[Paragraph]] | None = None
    for token in tokens:
        if token.type == "tr_open":
            row = []
        elif token.type == "tr_close":
            yield from row_paragraphs(row or [])
            row = None
        elif row is None:
            yield from _paragraphs(_words(token))
        elif token.type == "inline":
            row.append(_paragraphs(_words(token)))


def _words(token: Token) -> str:
    if token.type == "inline":
        return "".join(map(_words, token.children or ()))
    if token.type.endswith("break") or token.content.startswith("<br"):
        return "\n"
    if token.type.startswith("html"):
        return TAG.sub("", token.content)
    return "" if token.type == "image" else token.content
