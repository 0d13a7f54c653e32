"""PostgreSQL made to keep and compare values as SQLite does, so that one code serves both."""

import re
from collections.abc import Callable
from multiprocessing.connection import wait
from typing import Any

import psycopg
import sqlalchemy as sa
from sqlalchemy.dialects.postgresql.base import PGDDLCompiler, PGTypeCompiler
from sqlalchemy.dialects.postgresql.psycopg import PGCompiler_psycopg, PGDialect_psycopg
from sqlalchemy.sql import operators

SCHEME = "postgresql+xunlu"
MAX_PARAMETERS = 65_535
"""The wire protocol counts them in 16 bits."""
PING_SECONDS = 5.0

# PostgreSQL's text cannot hold NUL. These pairs stand for it and for their own first character,
# and sort as the two do.
_ESCAPES = {"\0": "\1\1", "\1": "\1\2"}
_UNESCAPES = {pair: character for character, pair in _ESCAPES.items()}
_ESCAPED = re.compile("\1[\1\2]")


def escape(text: Any) -> Any:
    if isinstance(text, str) and ("\0" in text or "\1" in text):
        return text.translate(str.maketrans(_ESCAPES))
    return text


def unescape(text: Any) -> Any:
    if isinstance(text, str) and "\1" in text:
        return _ESCAPED.sub(lambda pair: _UNESCAPES[pair[0]], text)
    return text


class _Text(sa.String):
    render_bind_cast = True

    def bind_processor(self, dialect: sa.Dialect) -> Callable[[Any], Any]:
        return escape

    def result_processor(self, dialect: sa.Dialect, coltype: object) -> Callable[[Any], Any]:
        return unescape


class _Types(PGTypeCompiler):
    def visit_integer(self, type_: sa.Integer, **kw: Any) -> str:
        return "BIGINT"


class _Definitions(PGDDLCompiler):
    def get_column_specification(self, column: sa.Column[Any], **kwargs: Any) -> str:
        """Counters have 64 bits, and text sorts by code point whatever the database's locale."""
        name = self.preparer.format_column(column)
        rest: str = super().get_column_specification(column, **kwargs).removeprefix(name)  # type: ignore[no-untyped-call]
        rest = re.sub(r"^ SERIAL\b", " BIGSERIAL", rest)
        return name + re.sub(r"^ (TEXT|VARCHAR(\(\d+\))?)", r'\g<0> COLLATE "C"', rest)

    def visit_unique_constraint(self, constraint: sa.UniqueConstraint, **kw: Any) -> Any:
        """A B-tree refuses a key over 2,704 bytes. A hash finds and excludes text of any length."""
        first, *others = constraint.columns
        if others or not isinstance(first.type, sa.Text):
            return super().visit_unique_constraint(constraint, **kw)  # type: ignore[no-untyped-call]
        return f"EXCLUDE USING hash ({self.preparer.format_column(first)} WITH =)"


class _Statements(PGCompiler_psycopg):
    def order_by_clause(self, select: Any, **kw: Any) -> Any:
        """A column's NULL is its least value."""
        keys = [_nulls_least(key) for key in select._order_by_clauses]
        return super().order_by_clause(select.order_by(None).order_by(*keys), **kw)  # type: ignore[no-untyped-call]

    def _on_conflict_target(self, clause: Any, **kw: Any) -> Any:
        clause.constraint_target = None  # all that SQLite's form of the clause lacks
        return super()._on_conflict_target(clause, **kw)  # type: ignore[no-untyped-call]


def _nulls_least(key: Any) -> Any:
    direction = getattr(key, "modifier", None)
    column = key.element if direction in (operators.asc_op, operators.desc_op) else key
    if not (isinstance(column, sa.Column) and column.nullable):
        return key
    return key.nulls_last() if direction is operators.desc_op else key.nulls_first()


class Dialect(PGDialect_psycopg):
    supports_statement_cache = True
    colspecs = {**PGDialect_psycopg.colspecs, sa.String: _Text}  # noqa: RUF012
    type_compiler_cls = _Types
    statement_compiler = _Statements
    ddl_compiler = _Definitions

    def do_ping(self, dbapi_connection: Any) -> bool:
        """With a time limit, since the kernel of a frozen server keeps its connections alive."""
        link, is_alive = dbapi_connection.pgconn, True
        link.send_query(b"")
        while not link.is_busy() or wait([link.socket], PING_SECONDS):
            if link.is_busy():
                link.consume_input()
            elif result := link.get_result():
                is_alive &= result.status == psycopg.pq.ExecStatus.EMPTY_QUERY
            else:
                return is_alive
        return False

    def do_execute(self, cursor: Any, statement: str, parameters: Any, context: Any = None) -> None:
        if parameters and len(parameters) > MAX_PARAMETERS:
            with psycopg.ClientCursor(cursor.connection) as quoting:
                statement, parameters = quoting.mogrify(statement, parameters), None
        cursor.execute(statement, parameters)


sa.dialects.registry.register(SCHEME.replace("+", "."), __name__, Dialect.__name__)
