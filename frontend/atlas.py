"""The map's frame, and the routes from which assets/ fills it."""

import time
import tomllib
from importlib.resources import files

import dash_leaflet as dl
import msgspec
from dash import Dash, html
from flask import Flask, Response, request

from frontend import basemap, marks
from frontend.elements import attributes
from frontend.search import Search, parse_box
from frontend.tiles import OSM_CREDIT, tile_layers
from frontend.words import language, say
from xunlu.client import Client
from xunlu.settings import Settings
from xunlu.v1.index_pb2 import GetTetradRequest, ListMarksRequest

_LEGEND = "closed limited open other detour ended named ranked several rough"
_WORDS = tomllib.loads(files("frontend").joinpath("data/words/map.toml").read_text("utf-8"))


def section(settings: Settings) -> html.Section:
    leaflet = dl.Map(
        [
            dl.AttributionControl(prefix=OSM_CREDIT),
            dl.ScaleControl(position="bottomright", imperial=False),
        ],
        id="map",
        center=[35, 105],
        zoom=4,
        minZoom=2,
        zoomSnap=0.5,
        maxZoom=18,
        maxBounds=[[-85, -180], [85, 180]],
        zoomControl=False,
        attributionControl=False,
        trackViewport=False,
    )
    keys = [
        html.Li(say(f"legend_{name}"), className=f"key-{name} {name}") for name in _LEGEND.split()
    ]
    words = {key: versions[language()] for key, versions in _WORDS.items()}
    return html.Section(
        [leaflet, html.Details([html.Summary(say("legend")), html.Ul(keys)], id="legend")],
        id="atlas",
        **attributes(
            aria_label=say("map"), data_words=_json(words), data_tiles=_json(tile_layers(settings))
        ),
    )


def carrier(collection: marks.Json) -> html.Div:
    """A hidden element whose features the map shows for as long as it is in the page."""
    # The time tells the map of a new answer even when it equals the last.
    return html.Div(
        hidden=True, **attributes(data_features=_json(collection | {"made": time.time()}))
    )


def install(app: Dash, client: Client, settings: Settings) -> None:
    server: Flask = app.server

    @server.get("/marks.json")
    def matches() -> Response:
        search = Search.from_parameters(request.args).request()
        view = parse_box(request.args["box"]) if "box" in request.args else None
        found = client.index.ListMarks(ListMarksRequest(search=search, view=view))
        return _answer(marks.of_matches(found))

    @server.get("/notice.json")
    def notice() -> Response:
        found = client.index.GetTetrad(GetTetradRequest(id=request.args.get("id", "")))
        return _answer(marks.of_notice(found.tetrad))

    @server.get("/basemap.json")
    def base() -> Response:
        return _answer(basemap.features(client, request.args), "max-age=60")


def _answer(features: marks.Json, caching: str = "no-store") -> Response:
    headers = {"Cache-Control": caching}
    return Response(_json(features), mimetype="application/json", headers=headers)


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
