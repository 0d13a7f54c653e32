"""A Word document's paragraphs and tables, in one pass over its XML."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from xml.parsers import expat

from crawler_svc.formats.paragraphs import Content, Paragraph, is_red, row_paragraphs
from xunlu.archives import DAMAGE, open_zip
from xunlu.errors import RefusedError
from xunlu.limits import MIB

MAIN_PART = re.compile(r"word/document\d?\.xml")
MAX_XML_BYTES = 32 * MIB

_MAX_DEPTH = 200
_MAX_REPEATED_CHARS = 200
# Tracked deletions, former formatting, a text box's second copy, pinyin over a word, tab stops.
_LEFT_OUT = frozenset(["del", "moveFrom", "rPrChange", "tcPrChange", "Fallback", "rt", "pPr"])
_CHARACTERS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_PICTURES = frozenset(["blip", "imagedata"])
_COLOUR = re.compile(r"[0-9A-Fa-f]{6}")


def read_docx(path: Path) -> Content:
    with open_zip(path) as archive:
        name = next(filter(MAIN_PART.fullmatch, archive.namelist()), None)
        if not name:
            raise RefusedError("bad_docx", "It is a zip archive, but not a Word document.")
        if archive.getinfo(name).file_size > MAX_XML_BYTES:
            raise RefusedError("too_large", f"It unpacks to over {MAX_XML_BYTES // MIB} MB.")
        reader = _Reader()
        parser = expat.ParserCreate()
        parser.StartElementHandler = reader.start
        parser.EndElementHandler = reader.end
        parser.CharacterDataHandler = reader.characters
        parser.StartDoctypeDeclHandler = _refuse_entities
        try:
            with archive.open(name) as part:
                parser.ParseFile(part)
        except (expat.ExpatError, *DAMAGE, LookupError, ValueError) as error:
            raise RefusedError("bad_docx", f"The Word document is damaged ({error}).") from error
    return Content(reader.cells[0].paragraphs, reader.pictures)


def _refuse_entities(*_: object) -> None:
    raise ValueError("it has a DTD")


@dataclass
class _Cell:
    paragraphs: list[Paragraph] = field(default_factory=list)
    columns: int = 1
    merged_upward: bool = False


@dataclass
class _Table:
    above: dict[int, list[Paragraph]] = field(default_factory=dict)
    row: list[_Cell] = field(default_factory=list)

    def end_row(self) -> list[Paragraph]:
        """A cell that spans rows, as a date may, is repeated in each."""
        placed, column = {}, 0
        for cell in self.row:
            placed[column] = self.above.get(column, []) if cell.merged_upward else cell.paragraphs
            column += cell.columns
        self.row = []
        self.above = {
            column: cell
            for column, cell in placed.items()
            if sum(len(paragraph.text) for paragraph in cell) <= _MAX_REPEATED_CHARS
        }
        return row_paragraphs(list(placed.values()))


class _Reader:
    """Paragraphs nest through text boxes and tables through cells, so each has a stack."""

    def __init__(self) -> None:
        self.cells = [_Cell()]
        """The body, and the cells that are open in it."""
        self.pictures = False
        self._tables: list[_Table] = []
        self._paragraphs: list[list[tuple[str, bool]]] = []
        self._open: list[str] = []
        self._left_out = 0
        self._red = self._hidden = False

    def start(self, name: str, attributes: dict[str, str]) -> None:
        self._open.append(tag := name.rpartition(":")[2])
        if len(self._open) > _MAX_DEPTH:
            raise ValueError("it is nested too deeply")
        if self._left_out or tag in _LEFT_OUT:
            self._left_out += 1
        elif tag == "p":
            self._paragraphs.append([])
        elif tag == "r":
            self._red = self._hidden = False
        elif tag == "tbl":
            self._tables.append(_Table())
        elif tag == "tc":
            self.cells.append(_Cell())
        elif tag in _CHARACTERS:
            self._add(_CHARACTERS[tag])
        else:
            self._set(tag, next((v for k, v in attributes.items() if k.endswith("val")), ""))

    def characters(self, text: str) -> None:
        if not self._left_out and self._open[-1] == "t":  # a field's code is in instrText
            self._add(text)

    def end(self, _: str) -> None:
        tag = self._open.pop()
        if self._left_out:
            self._left_out -= 1
        elif tag == "p":
            runs = self._paragraphs.pop()
            red = all(red for text, red in runs if text.strip())
            lines = map(str.strip, "".join(text for text, _ in runs).split("\n"))
            self.cells[-1].paragraphs += [Paragraph(line, red=red) for line in lines if line]
        elif tag == "tc":
            self._tables[-1].row.append(self.cells.pop())
        elif tag == "tr":
            self.cells[-1].paragraphs += self._tables[-1].end_row()
        elif tag == "tbl":
            self._tables.pop()

    def _set(self, tag: str, value: str) -> None:
        if tag == "color" and _COLOUR.fullmatch(value):
            self._red = is_red(*bytes.fromhex(value))
        elif tag == "vanish":
            self._hidden = value not in ("0", "false", "off")
        elif tag == "gridSpan":
            self.cells[-1].columns = max(1, int(value))
        elif tag == "vMerge":
            self.cells[-1].merged_upward = value != "restart"
        elif tag in _PICTURES:
            self.pictures = True

    def _add(self, text: str) -> None:
        if self._paragraphs and not self._hidden:
            self._paragraphs[-1].append((text, self._red))
