"""The head of the list: how many there are, their order, and ways to take them away."""

from typing import Any

from dash import html

from frontend.elements import attributes, search_link
from frontend.search import NAMED_TIMES, Search
from frontend.words import days, say
from xunlu.v1.index_pb2 import SearchResponse

_SORTING = {"order": ("", "score", "relevance", "date"), "ranking": ("", "classic")}
_EXPORTS = {"take_csv": "export.csv", "take_geojson": "export.geojson", "take_feed": "feed.atom"}


def summary(search: Search, response: SearchResponse) -> html.Div:
    total = say("total_one" if response.total == 1 else "total", count=response.total)
    parts = [html.P([html.B(total), " ", _scope(search)]), _sorting(search), _exports(search)]
    if response.relaxed and response.hits:
        parts.append(html.P(say("relaxed"), className="note warning"))
    return html.Div(parts, id="summary")


def _scope(search: Search) -> str:
    if search.time in ("any", *NAMED_TIMES):
        return say(f"scope_{search.time}")
    return say("scope_days", days=days(search.time))


def _sorting(search: Search) -> html.Details:
    links = [
        search_link(
            say(f"{name}_{value or 'default'}"),
            search.address(**{name: value}),
            **attributes(aria_current=str(value == getattr(search, name)).lower()),
        )
        for name, values in _SORTING.items()
        for value in values
    ]
    return _menu("sorting", say(f"order_{search.order}" if search.order else "sorting"), links)


def _exports(search: Search) -> html.Details:
    links = [html.A(say(name), href=path + search.address()) for name, path in _EXPORTS.items()]
    return _menu("exports", say("take_away"), links)


def _menu(name: str, label: str, links: list[Any]) -> html.Details:
    parts = [html.Summary(label, className="button quiet"), html.Div(links)]
    return html.Details(parts, id=name, className="menu")
