"""The view's panel, and the address at which assets/route.js saves and forgets routes."""

import uuid
from contextlib import suppress
from typing import Any

from dash import Dash, html
from flask import Response, request

from frontend import access, atlas, marks, results
from frontend.views.route import form, trip
from frontend.views.route.answer import answer
from frontend.words import say
from xunlu.client import Client
from xunlu.errors import XunluError
from xunlu.settings import Settings
from xunlu.v1.index_pb2 import CheckRouteRequest, Filter, ListMarksRequest, SearchRequest
from xunlu.v1.route_pb2 import DeleteRouteRequest, ListRoutesRequest, PutRouteRequest


def render(client: Client, address: trip.Address) -> html.Div:
    saved = client.index.ListRoutes(ListRoutesRequest()).routes
    geometry, radius, saving = "", 0.0, None
    try:
        address, geometry = trip.filled(client, address)
        route = trip.route_of(address, geometry)
        geometry, when = route.geometry, trip.when_of(address)
        if route.geometry or route.roads:
            found = client.index.CheckRoute(CheckRouteRequest(route=route, when=when))
            below = answer(client, found, when, full=bool(address.get("full")))
            radius, saving = found.route.radius, form.saving(address)
        else:
            below = _invitation(client, route.city)
    except XunluError as error:
        below = [results.failure(error)]
    controls = [form.saved_routes(saved, address), form.form(address, geometry, radius), saving]
    # A new key makes React start afresh, so that after Back no field keeps a later value.
    return html.Div(
        [html.Div(controls, className="view"), *below], id="route", key=uuid.uuid4().hex
    )


def install(app: Dash, client: Client, settings: Settings) -> None:
    def change() -> Response:
        access.require_write()
        name = request.form.get("name", "")
        if request.form.get("action") == "forget":
            client.index.DeleteRoute(DeleteRouteRequest(name=name))
        else:
            route = trip.route_of(*trip.filled(client, request.form))
            route.name = name
            client.index.PutRoute(PutRouteRequest(route=route))
        return Response(status=204)

    app.server.add_url_rule("/routes", "routes", change, methods=["POST"])


def _invitation(client: Client, city: str) -> list[Any]:
    """What to do first, over a map of where the notices are."""
    shown = marks.of_findings(())
    with suppress(XunluError):
        everything = ListMarksRequest(search=SearchRequest(filter=Filter(city=city)))
        shown["focus"] = marks.of_matches(client.index.ListMarks(everything))["bounds"]
    words = [html.H2(say("route_start")), html.P(say("route_start_advice"))]
    return [html.Div(words, className="state"), atlas.carrier(shown)]
