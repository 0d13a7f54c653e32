"""The ranked list. Dash spends time on every component, so a hit has as few as it can."""

from collections.abc import Iterable
from typing import Any

from dash import html

from frontend import captions
from frontend.elements import attributes, search_link, source_link
from frontend.reposts import other_sources, read_original
from frontend.scores import score_table
from frontend.search import Search
from frontend.words import listed, phrases, say
from xunlu.places import is_rough, main_place
from xunlu.states import OVER
from xunlu.v1.index_pb2 import Fragment, Hit, SearchResponse
from xunlu.v1.tetrad_pb2 import Tetrad


def listing(search: Search, response: SearchResponse) -> html.Div:
    items = [
        _item(rank, hit, first=rank == search.first_rank)
        for rank, hit in enumerate(response.hits, search.first_rank)
    ]
    paged = search.page > 1 or response.next_page_token
    return html.Div([html.Ol(items, id="hits"), _pager(search, response) if paged else None])


def _item(rank: int, hit: Hit, *, first: bool) -> html.Li:
    tetrad, words = hit.tetrad, phrases()
    title = _marked(hit.title) if tetrad.topic.title.strip() else words.heading(tetrad)
    standing = [captions.state_badge(tetrad, hit.state), " ", words.whereabouts(tetrad)]
    facts = listed([words.category(tetrad), words.published(tetrad)], "dot")
    source = [say("dot"), source_link(tetrad.topic.url)] if tetrad.topic.url else []
    parts = [
        html.Button(title, className="title"),
        html.P(standing, className="whereabouts"),
        read_original(tetrad.topic),
        *captions.first_impacts(tetrad),
        html.P(_marked(hit.snippet), className="snippet"),
        html.P([facts, *source], className="muted"),
        other_sources(hit.reposts),
        score_table(hit, opened=first) if hit.explanation.terms else None,
    ]
    age = "over" if hit.state in OVER else ""
    return html.Li(
        [part for part in parts if part is not None],
        className=f"hit {_shape(tetrad)} {captions.tone(tetrad.context.impacts)} {age}",
        **attributes(data_notice=tetrad.id, data_rank=rank),
    )


def _shape(tetrad: Tetrad) -> str:
    if (place := main_place(tetrad)) is None:
        return "unplaced"
    return "rough" if is_rough(place) else "exact"


def _marked(fragments: Iterable[Fragment]) -> list[Any]:
    return [html.Mark(each.text) if each.highlighted else each.text for each in fragments]


def _pager(search: Search, response: SearchResponse) -> html.Nav:
    def step(name: str, page: int, *, possible: bool) -> Any:
        link = search_link(say(name), search.address(page=page), className="button")
        return link if possible else html.Span()

    last = search.first_rank + len(response.hits) - 1
    return html.Nav(
        [
            step("previous", search.page - 1, possible=search.page > 1),
            html.Span(say("page", first=search.first_rank, last=last)),
            step("next", search.page + 1, possible=bool(response.next_page_token)),
        ],
        className="pager",
        **attributes(aria_label=say("pages")),
    )
