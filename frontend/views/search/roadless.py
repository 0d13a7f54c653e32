"""A word to the reader whose city has no roads in the gazetteer yet."""

from collections import Counter
from collections.abc import Iterable

from dash import html

from frontend.words import say
from xunlu.client import Client
from xunlu.errors import XunluError
from xunlu.places import main_city
from xunlu.v1.geo_pb2 import ListCitiesWithoutRoadsRequest
from xunlu.v1.tetrad_pb2 import Tetrad

PATIENCE = 1.0
"""Seconds for which the results wait on this advice."""


def advice(client: Client, city: str, tetrads: Iterable[Tetrad]) -> list[html.P]:
    """About the city asked for, else that of most hits."""
    if not (city := city or main_city(Counter(tetrad.location.city for tetrad in tetrads))):
        return []
    request = ListCitiesWithoutRoadsRequest(cities=[city])
    try:
        roadless = client.geo.ListCitiesWithoutRoads(request, timeout=PATIENCE).cities
    except XunluError:  # the map says that geo_svc is down, and the results do not need it
        return []
    return [
        html.P(
            [
                say("roadless", city=name),
                html.Code(say("fetch_roads", city=name)),
                say("or_import"),
            ],
            className="roadless",
        )
        for name in roadless
    ]
