"""Web pages: the paper's partition P = {DT, DL, DN}, and the title, date and links."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from nlp_svc.pages.blocks import Block, Layout
from nlp_svc.pages.dates import find_published, is_dated
from nlp_svc.pages.labels import label_blocks
from nlp_svc.pages.lists import is_list_page
from nlp_svc.pages.markup import parse
from nlp_svc.pages.metadata import read_metadata
from nlp_svc.pages.pictures import find_picture, keep_captions
from nlp_svc.pages.titles import find_title
from xunlu.v1.nlp_pb2 import BLOCK_LABEL_TOPIC, BlockLabel

Link = tuple[str, str, BlockLabel.ValueType]
"""The address, the anchor text and the label."""


@dataclass(frozen=True)
class Page:
    text: str
    """The topic blocks, one a line."""
    title: str = ""
    published: datetime | None = None
    is_list: bool = False
    title_only: bool = False
    """Whether the notice itself is a picture or an attachment."""
    blocks: Sequence[Block] = ()
    links: Sequence[Link] = ()
    base: str = ""


def read_page(html: str) -> Page:
    """Raises RefusedError for markup that would take too long to parse."""
    tree = parse(html)
    metadata = read_metadata(tree)
    if tree.root is None:
        return Page("")
    layout = Layout(tree.root)
    blocks = layout.blocks
    title, headline = find_title(blocks, metadata)
    dated = headline is not None and is_dated(blocks, headline)
    body = label_blocks(layout, title, headline, dated)
    title_only = False
    if headline is not None and (picture := find_picture(html, layout, headline, dated)):
        title_only = True
        keep_captions(blocks, headline, picture)
    is_list = not (dated or title_only) and is_list_page(blocks, body, headline)
    return Page(
        text="\n".join(block.text for block in blocks if block.label == BLOCK_LABEL_TOPIC),
        title=title,
        published=None if is_list else find_published(html, blocks, metadata, headline, body),
        is_list=is_list,
        title_only=title_only,
        blocks=[block for block in blocks if block.text],
        links=[
            (href, text, block.link_label(text)) for block in blocks for href, text in block.links
        ],
        base=metadata.get("<base>", ""),
    )
