"""The search view. Dash draws the list, and the counts follow so that they never hold it up."""

from collections.abc import Mapping

from dash import Dash, html

from frontend import atlas, marks
from frontend.search import Search
from frontend.views.search import (
    cards,
    counts,
    doubts,
    empty,
    listing,
    roadless,
    suggestions,
    summary,
)
from xunlu.client import Client
from xunlu.settings import Settings


def render(client: Client, address: Mapping[str, str]) -> html.Div:
    search = Search.from_parameters(address)
    request = search.request()
    request.with_places = True
    response = client.index.Search(request)
    parts = [
        summary.summary(search, response),
        *roadless.advice(client, search.city, (hit.tetrad for hit in response.hits)),
        cards.cards(search, response.places),
        listing.listing(search, response) if response.hits else empty.nothing(client, search),
        atlas.carrier(marks.of_page(response, search.first_rank)),
    ]
    return html.Div(parts, id="found")


def install(app: Dash, client: Client, _settings: Settings) -> None:
    app.server.add_url_rule("/counts.html", "counts", lambda: counts.fragment(client))
    app.server.add_url_rule("/doubts.html", "doubts", lambda: doubts.fragment(client))
    app.server.add_url_rule("/suggestions.json", "suggestions", lambda: suggestions.answer(client))
