"""Tantivy, the default engine."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np
import tantivy
from tantivy import Occur, Query
from whoosh import query as tree

from index_svc import fields
from index_svc.columns.hull import SIDES, Hull
from index_svc.columns.table import Array
from index_svc.engines import Among, Bounded
from index_svc.engines.bitmap import position, unpack

_WRITER_BYTES = 128_000_000
_BLOCKS_A_PAGE = 60_000
"""Under the limit on an aggregation's buckets."""
_DENSE = 1 / 6
"""When a greater share of the rows match, a bitmap of them all costs less than a hit for each."""


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    for name in (*fields.WORDS, *fields.CHARACTERS.values()):
        builder.add_text_field(name, tokenizer_name="whitespace", index_option="freq")
    for name in fields.PAIRS.values():
        builder.add_text_field(name, tokenizer_name="whitespace")
    for name in ("number", "block", "bit", *SIDES):
        builder.add_integer_field(name, fast=True, indexed=name == "number")
    return builder.build()


_SCHEMA = _schema()


class TantivyEngine:
    def __init__(self, directory: Path) -> None:
        self._index = tantivy.Index(_SCHEMA, str(directory))
        self._index.config_reader("manual")
        self._writer = self._index.writer(_WRITER_BYTES, num_threads=1)

    def write(self, deleted: Iterable[int], texts: Iterable[tuple[int, fields.Text, Hull]]) -> None:
        for number in deleted:
            self._writer.delete_documents_by_term("number", number)
        for number, text, hull in texts:
            row = {**text, **hull, **position(number)}
            self._writer.add_document(tantivy.Document.from_dict(row, _SCHEMA))

    def commit(self) -> None:
        self._writer.commit()
        self._index.reload()

    def rollback(self) -> None:
        self._writer.rollback()

    def snapshot(self) -> AbstractContextManager["_Snapshot"]:
        return nullcontext(_Snapshot(self._index.searcher()))

    def close(self) -> None:
        self._writer.wait_merging_threads()


class _Snapshot:
    def __init__(self, searcher: tantivy.Searcher) -> None:
        self._searcher = searcher
        self._counted: tuple[tree.Query | None, int] = None, 0
        """The query that was scored last, and how many matched. Their numbers are often next."""

    def count(self, query: tree.Query) -> int:
        scored, count = self._counted
        if query is scored:
            return count
        rows = {"rows": {"value_count": {"field": "number"}}}
        return int(self._searcher.aggregate(_translate(query), rows)["rows"]["value"])

    def numbers(self, query: tree.Query) -> Array:
        count, whole = self.count(query), _translate(query)
        if count > _DENSE * self._searcher.num_docs:
            return self._bitmap(whole)
        found = self._searcher.search(whole, max(count, 1), count=False, order_by_field="number")
        return np.fromiter(map(itemgetter(0), found.hits), np.intp, count)

    def _bitmap(self, whole: Query) -> Array:
        blocks = {"field": "block", "size": _BLOCKS_A_PAGE, "order": {"_key": "asc"}}
        bitmap = {"blocks": {"terms": blocks, "aggs": {"bits": {"sum": {"field": "bit"}}}}}
        rest = whole
        buckets = []
        while True:
            page = self._searcher.aggregate(rest, bitmap)["blocks"]
            buckets += page["buckets"]
            if not page["sum_other_doc_count"]:
                break
            integer, last = tantivy.FieldType.Integer, int(buckets[-1]["key"])
            rest = whole.and_must_match(Query.range_query(_SCHEMA, "block", integer, last + 1))
        return unpack([b["key"] for b in buckets], [b["bits"]["value"] for b in buckets])

    def best(
        self, query: tree.Query, scoring: Sequence[tree.Query], limit: int
    ) -> dict[int, float]:
        clauses = [(Occur.Must, Query.const_score_query(_translate(query), 0))]
        clauses += [(Occur.Should, Query.boost_query(_translate(s), s.boost)) for s in scoring]
        # Tantivy panics at a limit of 0, and sets memory aside for the whole of a huge one.
        limit = max(1, min(limit, self._searcher.num_docs))
        found: Any = self._searcher.search(Query.boolean_query(clauses), limit)
        hits, self._counted = found.hits, (query, found.count)
        numbers: Any = self._searcher.fast_field_values("number", list(map(itemgetter(1), hits)))
        return dict(zip(numbers, map(itemgetter(0), hits), strict=True))


def _translate(node: tree.Query) -> Query:
    match node:
        case tree.Term():
            return Query.term_query(_SCHEMA, node.fieldname, node.text, "freq")
        case tree.Phrase():
            return Query.phrase_query(_SCHEMA, node.fieldname, node.words)
        case Among():
            return Query.term_set_query(_SCHEMA, "number", node.numbers)
        case Bounded():
            ranges = [
                Query.range_query(_SCHEMA, side, tantivy.FieldType.Integer, least, greatest)
                for side, (least, greatest) in node.ranges.items()
            ]
            return Query.boolean_query([(Occur.Must, each) for each in ranges])
        case tree.Or():
            return Query.boolean_query([(Occur.Should, _translate(child)) for child in node])
        case tree.And():
            return _all_of(node.subqueries)
        case tree.Not():
            return _all_of([node])
    raise TypeError(f"No engine takes {node!r}.")


def _all_of(nodes: Sequence[tree.Query]) -> Query:
    required = [_translate(node) for node in nodes if not isinstance(node, tree.Not)]
    excluded = [_translate(node.query) for node in nodes if isinstance(node, tree.Not)]
    clauses = [(Occur.Must, query) for query in required or [Query.all_query()]]
    return Query.boolean_query(clauses + [(Occur.MustNot, query) for query in excluded])
