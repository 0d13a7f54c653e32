"""Whoosh, the engine in pure Python."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from whoosh import index
from whoosh import query as tree
from whoosh.analysis import RegexTokenizer
from whoosh.fields import NUMERIC, TEXT, Schema

from index_svc import fields
from index_svc.columns.hull import Hull
from index_svc.columns.table import Array
from index_svc.engines import Among, Bounded


def _schema() -> Schema:
    schema = Schema()
    for name in (*fields.WORDS, *fields.CHARACTERS.values()):
        schema.add(name, TEXT(RegexTokenizer(r"\S+"), phrase=False))
    for name in fields.PAIRS.values():
        schema.add(name, TEXT(RegexTokenizer(r"\S+")))
    schema.add("number", NUMERIC(bits=64, shift_step=0, sortable=True))
    return schema


class WhooshEngine:
    def __init__(self, directory: Path) -> None:
        try:
            if not index.exists_in(str(directory)):
                index.create_in(str(directory), _schema())
            self._index = index.open_dir(str(directory))
        except Exception as error:  # a damaged pickle can raise anything
            raise ValueError(f"Whoosh cannot read {directory}: {error!r}") from error

    def write(self, deleted: Iterable[int], texts: Iterable[tuple[int, fields.Text, Hull]]) -> None:
        with self._index.writer() as writer:
            with writer.searcher() as searcher:
                for number in deleted:
                    writer.delete_by_term("number", number, searcher)
            for number, text, _ in texts:
                writer.add_document(number=number, **text)

    def commit(self) -> None:
        """Each write commits, since Whoosh cannot delete what it has yet to commit."""

    def rollback(self) -> None:
        """A write that fails cancels itself."""

    @contextmanager
    def snapshot(self) -> Iterator["_Snapshot"]:
        with self._index.searcher() as searcher:
            yield _Snapshot(searcher)

    def close(self) -> None:
        self._index.close()


class _Snapshot:
    def __init__(self, searcher: Any) -> None:
        self._searcher = searcher
        self._all = set(searcher.reader().all_doc_ids())

    def count(self, query: tree.Query) -> int:
        return len(self._matches(query))

    def numbers(self, query: tree.Query) -> Array:
        return np.array(self._numbers(self._matches(query)), np.intp)

    def best(
        self, query: tree.Query, scoring: Sequence[tree.Query], limit: int
    ) -> dict[int, float]:
        scores = dict.fromkeys(sorted(self._matches(query)), 0.0)
        for node in scoring if scores else ():
            unboosted = node.with_boost(1.0)  # Whoosh ignores the boost of a phrase
            for doc, score in self._searcher.search(unboosted, limit=None).items():
                if doc in scores:
                    scores[doc] += score * node.boost
        top = heapq.nlargest(limit, scores, key=scores.__getitem__)
        return {number: scores[doc] for doc, number in zip(top, self._numbers(top), strict=True)}

    def _matches(self, node: tree.Query) -> set[int]:
        """Whoosh finds the leaves. Sets combine them, as its own negation gives wrong results."""
        match node:
            case tree.And():
                return self._all.intersection(*map(self._matches, node))
            case tree.Or():
                return set().union(*map(self._matches, node))
            case Among():
                return self._matches(tree.Or([tree.Term("number", each) for each in node.numbers]))
            case Bounded():
                return self._all
            case tree.Not():
                return self._all - self._matches(node.query)
        return self._all.intersection(self._searcher.docs_for_query(node))

    def _numbers(self, docs: Iterable[int]) -> list[int]:
        if not self._all:  # an empty index has no columns
            return []
        column = self._searcher.reader().column_reader("number")
        return [column[doc] for doc in docs]
