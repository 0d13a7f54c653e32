"""The view's controls: saved routes, the shape, the roads, the time and the vehicle."""

import json
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import urlencode

from dash import dcc, html

from frontend import access
from frontend.elements import attributes, field
from frontend.search import NAMED_TIMES
from frontend.sign_in import sign_in
from frontend.views.route.trip import SHAPES, SIZES, Address
from frontend.words import say
from xunlu.routes import VEHICLE_CLASSES
from xunlu.v1.route_pb2 import Route
from xunlu.v1.tetrad_pb2 import VehicleClass

_WORDS_IN_BROWSER = "hint_line hint_area hint_point undo done cancel replace forget failed"


def saved_routes(routes: Sequence[Route], address: Address) -> html.Nav | None:
    times = {key: address[key] for key in ("when", "from", "until") if key in address}
    links = [
        html.A(
            route.name,
            href="?" + urlencode({"view": "route", "route": route.name, **times}),
            className="go chip",
            **attributes(aria_current=str(route.name == address.get("route")).lower()),
        )
        for route in routes
    ]
    label = say("route_saved")
    parts = [html.Span(label, className="heading"), *links]
    named = attributes(aria_label=label)
    return html.Nav(parts, id="route-saved", className="row", **named) if links else None


def form(address: Address, geometry: str, radius: float) -> html.Form:
    when = address.get("when") or "now"
    times = {each: say(f"when_{each}") for each in NAMED_TIMES} | {"range": say("route_range")}
    vehicles = {word: say(VehicleClass.Name(number)) for word, number in VEHICLE_CLASSES.items()}
    hours = [_box(address, name, type="datetime-local") for name in ("from", "until")]
    words = {key: say(f"route_{key}", name="{name}") for key in _WORDS_IN_BROWSER.split()}
    rows: list[list[Any]] = [
        [*map(_tool, SHAPES), _tool("none") if geometry else None],
        [_box(address, "roads", placeholder=say("route_roads_hint"))],
        [_box(address, "city"), _choice("when", {**times, when: times.get(when, when)}, when)],
        hours if when == "range" else [],
        [
            _choice("vehicle", vehicles | {"": say("route_any")}, address.get("vehicle", "")),
            _box(address, "radius", inputMode="numeric", placeholder=f"{radius:g}")
            if geometry
            else None,
        ],
        [
            *(_box(address, size, inputMode="decimal") for size in SIZES),
            html.Button(say("route_check"), type="submit", className="button primary"),
        ],
    ]
    edited = dcc.Input(type="hidden", name="edited", value="1") if address.get("route") else None
    return html.Form(
        [*(html.Div(row, className="line") for row in rows if row), html.Div(edited, hidden=True)],
        id="route-form",
        className="go",
        **attributes(
            data_geometry=geometry,
            data_radius=radius,
            data_words=json.dumps(words, ensure_ascii=False),
        ),
    )


def saving(address: Address) -> html.Form | html.Details | None:
    if not access.may_write():
        return sign_in("sign_in_to_save") if access.offers_sign_in() else None
    name = address.get("route", "")
    forget = html.Button(say("route_remove"), type="button", id="route-forget", className="button")
    parts = [
        _box({"name": name}, "name", required=True, maxLength=100),
        html.Button(say("route_save"), type="submit", className="button"),
        forget if name else None,
    ]
    problem = html.P(id="route-problem", className="note danger", role="alert")
    return html.Form([html.Div(parts, className="line"), problem], id="route-save")


def _tool(shape: str) -> html.Button:
    style = "button quiet" if shape == "none" else "button"
    data = attributes(data_draw=shape)
    return html.Button(say(f"route_draw_{shape}"), type="button", className=style, **data)


def _box(address: Address, name: str, **options: Any) -> html.Label:
    box = dcc.Input(name=name, value=address.get(name, ""), autoComplete="off", **options)
    return field(f"route_{name}", box)


def _choice(name: str, labels: Mapping[str, str], chosen: str) -> html.Label:
    options = [html.Option(labels[each], value=each, selected=each == chosen) for each in labels]
    return field(f"route_{name}", html.Select(options, name=name))
