"""Names that complete a word of the query, for assets/suggestions.js."""

from flask import Response, jsonify, request

from frontend.views.search.cards import sort_of
from frontend.words import listed
from xunlu.client import Client
from xunlu.errors import XunluError
from xunlu.places import city_of
from xunlu.v1.index_pb2 import SuggestNamesRequest

_SHOWN = 8
_PATIENCE = 2.0


def answer(client: Client) -> Response:
    asked = SuggestNamesRequest(
        prefix=request.args.get("prefix", ""), city=request.args.get("city", ""), limit=_SHOWN
    )
    try:
        places = client.index.SuggestNames(asked, timeout=_PATIENCE).places
    except XunluError:  # typing goes on without them, and the search will say what is wrong
        return jsonify([])
    notes = [(place.name, listed([sort_of(place), city_of(place)], "dot")) for place in places]
    return jsonify([{"name": name, "note": note} for name, note in dict.fromkeys(notes)])
