"""Cutting a page into blocks, the lines that a browser would show, and the boxes around them."""

from collections import defaultdict
from collections.abc import Iterator

import msgspec
from selectolax.lexbor import LexborNode

from nlp_svc.pages.boxes import Box
from nlp_svc.pages.rebuild import MAX_DEPTH, too_deep
from nlp_svc.pages.tables import MAX_CELL_LINES, Cell, Table, span
from nlp_svc.pages.tags import BOXES, BREAKS, CELLS, EMBEDDED_LINKS, PICTURES, UNSEEN, named
from xunlu.errors import RefusedError
from xunlu.v1.nlp_pb2 import BLOCK_LABEL_LINKS, BLOCK_LABEL_NOISE, BlockLabel

MAX_ANCHOR_CHARS = 200
MIN_HEADLINE_CHARS = 8
_MAX_LINES = 200_000
_ZERO_WIDTH = "\u200b"
_SKIPPED = UNSEEN | named("-comment head input")
POST_STAMP = "发表于"
"""It opens each post in a forum."""
_TABLE_PARTS = CELLS | {"tr"}
_FRAMED_TAGS = named("td tr h1 h2")


class Block(msgspec.Struct, gc=False):
    """A paragraph, heading, list item or table row."""

    text: str
    box: Box
    links: list[tuple[str, str]]
    """The address and anchor text of each."""
    link_chars: int
    label: BlockLabel.ValueType = BLOCK_LABEL_NOISE
    is_advert: bool = False

    def link_label(self, anchor: str) -> BlockLabel.ValueType:
        """A list's row may read as a byline, but its headline is no noise."""
        is_headline = len(anchor) >= MIN_HEADLINE_CHARS and not self.is_advert
        return BLOCK_LABEL_LINKS if self.label == BLOCK_LABEL_NOISE and is_headline else self.label

    @property
    def is_teaser(self) -> bool:
        """Whether it is a link to another article, and not just to a column or a source."""
        if self.label == BLOCK_LABEL_LINKS:
            for _, anchor in self.links:
                if len(anchor) >= MIN_HEADLINE_CHARS:
                    return True
        return False


class Layout:
    """A page's blocks in reading order, and its boxes with each after those inside it."""

    def __init__(self, root: LexborNode) -> None:
        self.blocks: list[Block] = []
        self.boxes: list[Box] = []
        self.pictures: set[int] = set()
        """The indexes of the blocks that hold a picture or come next after one."""
        self._pieces: list[str] = []
        self._links: list[tuple[str, str]] = []
        self._link_chars = 0
        self._cells: defaultdict[Box, list[Box]] = defaultdict(list)
        self._tables: defaultdict[Box | None, Table] = defaultdict(Table)
        self._walk(root)

    def _walk(self, root: LexborNode) -> None:
        """Visit every node but white space, without recursion: old pages nest very deeply."""
        pieces, blocks = self._pieces, self.blocks
        box: Box | None = Box("html", root, None, 0)
        above: list[tuple[Iterator[LexborNode], Box | None]] = [(iter(()), None)]
        children = root.iter(True, True)
        while box:
            for node in children:
                tag = node.tag
                if tag in BOXES:
                    if pieces:
                        self._end_block(box)
                    above.append((children, box))
                    box, children = Box(tag, node, box, len(blocks)), node.iter(True, True)
                    break
                if tag == "-text":
                    pieces.append(node.text_content or "")
                elif not (self._read_link(node) if tag == "a" else self._read_leaf(node, tag, box)):
                    above.append((children, box))
                    children = node.iter(True, True)
                    break
            else:
                if len(above) > MAX_DEPTH:
                    raise too_deep()
                children, outer = above.pop()
                if outer is not box:
                    self._close(box)
                    box = outer

    def _read_leaf(self, node: LexborNode, tag: str | None, box: Box) -> bool:
        """Take an element that has no text to show, and say whether it was one."""
        if tag in BREAKS:
            if self._pieces:
                self._end_block(box)
        elif tag in EMBEDDED_LINKS:
            given = node.attributes
            if href := given.get("href") or given.get("src"):
                self._links.append((href.strip(), given.get("alt") or ""))
                self._pieces.append("")
        elif tag in PICTURES:
            self.pictures.add(len(self.blocks))
        else:
            return tag in _SKIPPED
        return True

    def _read_link(self, node: LexborNode) -> bool:
        """Take a link, and say whether its text was taken with it."""
        given = node.attributes
        if not (href := given.get("href")):
            return False
        anchor = text = node.text_lexbor().strip()
        if not text.isprintable() or "  " in text:
            anchor = text = " ".join(text.split())
        # Lists cut long headlines short, and keep the whole in the title attribute.
        if "title" in given and len(whole := given["title"] or "") > len(text.rstrip(".…")):
            anchor = whole[:MAX_ANCHOR_CHARS]
        pieces, links = self._pieces, self._links
        if len(text) > MAX_ANCHOR_CHARS:  # left unclosed, so it holds what should follow it
            links.append((href.strip(), text[:MAX_ANCHOR_CHARS]))
            pieces.append("")
            return False
        if links and pieces[-1] is links[-1][1]:  # one link follows another
            pieces.append(" ")
        links.append((href.strip(), anchor))
        pieces.append(text)
        self._link_chars += len(text)
        return True

    def _end_block(self, box: Box) -> None:
        pieces, links = self._pieces, self._links
        if self._link_chars and len(pieces) == 1:  # just one link, whose text is tidy already
            text = pieces.pop()
        else:
            text = "".join(pieces).replace(_ZERO_WIDTH, "")
            pieces.clear()
            text = " ".join((self._add_lines(text, box) if box.tag == "pre" else text).split())
        if text or links:
            self.blocks.append(Block(text, box, links, self._link_chars))
            self._links, self._link_chars = [], 0

    def _add_lines(self, text: str, box: Box) -> str:
        """Make a block of each line of preformatted text but the last, which is returned."""
        if len(self.blocks) + text.count("\n") > _MAX_LINES:
            raise RefusedError("too_large", f"The page has over {_MAX_LINES:,} lines.")
        *lines, last = text.strip().split("\n")
        self.blocks += [Block(line, box, [], 0) for line in map(str.strip, lines) if line]
        return last

    def _close(self, box: Box) -> None:
        if self._pieces:
            self._end_block(box)
        if box.tag in _TABLE_PARTS and box.parent:
            if box.tag == "tr":
                self._join_cells(box)
            else:
                self._cells[box.parent].append(box)
        box.end = end = len(self.blocks)
        if end > box.start:
            self.boxes.append(box)

    def _join_cells(self, row: Box) -> None:
        """Make one block of a row of data."""
        cells = [self._cell(box) for box in self._cells.pop(row, ())]
        if line := self._tables[row.parent].line(cells):
            blocks = self.blocks[row.start :]
            unlinked = {block.box for block in blocks if len(block.text) > block.link_chars}
            if len(unlinked) == 1 and sum(block.text.endswith("。") for block in blocks) > 1:
                return  # paragraphs, beside spacers and links
            links = [link for block in blocks for link in block.links]
            self.blocks[row.start :] = [Block(line, row, links, sum(b.link_chars for b in blocks))]
            while self.boxes and self.boxes[-1].start >= row.start:
                self.boxes.pop()

    def _cell(self, box: Box) -> Cell:
        lines, links, framing = [], 0, False
        for block in self.blocks[box.start : min(box.end, box.start + MAX_CELL_LINES + 1)]:
            lines.append(block.text)
            links += len(block.links)
            framing |= block.box.tag in _FRAMED_TAGS and block.box is not box
            framing |= block.text.startswith(POST_STAMP)
        given = box.node.attributes
        return Cell.of(
            lines, links, framing, span(given.get("rowspan")), span(given.get("colspan"))
        )
