"""How texts lie in an index, and how a tree of Whoosh's nodes is asked of it."""

from collections.abc import Sequence
from typing import Any

from more_itertools import chunked
from whoosh import query as tree

from index_svc import fields
from index_svc.engines import Among, Bounded

Json = dict[str, Any]

TERMS_A_CLAUSE = 65_536
"""The default of index.max_terms_count."""

_ANY_TEXT = {"exists": {"field": "number"}}
"""Neither the checkpoint nor what is left of a deleted text has a number."""


def definition(shards: int, replicas: int) -> Json:
    text = {"type": "text", "analyzer": "spaces"}
    summed = {"type": "long", "index": False}
    unordered = (*fields.WORDS, *fields.CHARACTERS.values())
    properties = dict.fromkeys(unordered, text | {"index_options": "freqs"})
    properties |= dict.fromkeys(fields.PAIRS.values(), text)
    # By default a long term is cut into pieces, each of which would match. Here it is dropped.
    analysis = {
        "tokenizer": {"spaces": {"type": "whitespace", "max_token_length": 1 << 20}},
        "filter": {"storable": {"type": "length", "max": 10_000}},
        "analyzer": {"spaces": {"tokenizer": "spaces", "filter": ["storable"]}},
    }
    return {
        "settings": {
            "number_of_shards": shards,
            "auto_expand_replicas": f"0-{replicas}",  # so that a lone node is healthy too
            # Writes refresh. Unless this is set, the first search after a lull may wait a second.
            "refresh_interval": "30s",
            # Whatever the cluster's default, every copy must show a write once it is acknowledged.
            "replication.type": "DOCUMENT",
            "analysis": analysis,
        },
        "mappings": {
            "dynamic": "strict",
            "_source": {"enabled": False},
            "properties": {
                **properties,
                "number": {"type": "long"},
                "block": summed,
                "bit": summed,
            },
        },
    }


def question(query: tree.Query, scoring: Sequence[tree.Query] = ()) -> Json:
    should = [_translate(node, node.boost) for node in scoring]
    return {"bool": {"filter": [_ANY_TEXT, _translate(query)], "should": should}}


def clauses(node: tree.Query) -> int:
    """No fewer than Lucene counts in a tree, against its limit."""
    match node:
        case Among():  # a set of numbers is sought in two structures
            return 3 * (1 + len(node.numbers) // TERMS_A_CLAUSE)
        case tree.And() | tree.Or():
            return max(1, sum(map(clauses, node)))
        case tree.Not():
            return 1 + clauses(node.query)
    return 1


def _translate(node: tree.Query, boost: float = 1.0) -> Json:
    match node:
        case tree.Term():
            return {"term": {node.fieldname: {"value": node.text, "boost": boost}}}
        case tree.Phrase():
            phrase = {"query": " ".join(node.words), "boost": boost}
            return {"match_phrase": {node.fieldname: phrase}}
        case Among():
            sets = chunked(node.numbers, TERMS_A_CLAUSE)
            return _any_of([{"terms": {"number": numbers}} for numbers in sets])
        case Bounded():
            return {"match_all": {}}
        case tree.Or():
            return _any_of([_translate(child) for child in node])
        case tree.And():
            return {"bool": {"filter": [_translate(child) for child in node]}}
        case tree.Not():
            return {"bool": {"must_not": _translate(node.query)}}
    raise TypeError(f"No engine takes {node!r}.")


def _any_of(queries: list[Json]) -> Json:
    return {"bool": {"should": queries}} if queries else {"match_none": {}}
