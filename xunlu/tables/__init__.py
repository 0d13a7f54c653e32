"""Tables as people save them: CSV, TSV and Excel workbooks, told apart by their content."""

from collections.abc import Iterator
from pathlib import Path

from xunlu.archives import OLE_MAGIC, ZIP_MAGIC, first_bytes
from xunlu.errors import InvalidInputError
from xunlu.tables.rows import BadRow, Columns, Row, plain_heading
from xunlu.tables.separated import read_text
from xunlu.tables.workbooks import read_workbook

__all__ = ["WORKBOOK_MAGICS", "BadRow", "Columns", "Row", "plain_heading", "read_table"]

WORKBOOK_MAGICS = (ZIP_MAGIC, OLE_MAGIC)


def read_table(path: Path, columns: Columns) -> Iterator[Row | BadRow]:
    """The rows under the header. Errors are clauses, to follow the file's name."""
    if first_bytes(path).startswith(WORKBOOK_MAGICS):
        yield from read_workbook(path, columns)
        return
    try:
        yield from read_text(path, columns)
    except UnicodeError as error:
        raise InvalidInputError("it is not text, or is cut short. Save it as UTF-8") from error
