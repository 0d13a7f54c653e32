"""Where else a notice was published, and whether it must be read there."""

from collections.abc import Sequence

from dash import html

from frontend.elements import source_link
from frontend.words import listed, phrases, say
from xunlu.v1.index_pb2 import Repost
from xunlu.v1.tetrad_pb2 import Topic


def read_original(topic: Topic) -> html.P | None:
    return html.P(say("read_original"), className="original") if topic.read_original else None


def other_sources(reposts: Sequence[Repost]) -> html.Details | None:
    if not reposts:
        return None
    summary = html.Summary(say("reposts", count=len(reposts)))
    return html.Details([summary, *map(_source, reposts)], className="reposts")


def _source(repost: Repost) -> html.P:
    day = phrases().date(repost.published) if repost.HasField("published") else say("undated")
    return html.P([source_link(repost.url), say("dot"), listed([day, repost.title], "dot")])
