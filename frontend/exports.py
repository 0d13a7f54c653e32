"""A search as a file or a feed. Each route takes the parameters of the page's address."""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from functools import partial
from itertools import islice

from dash import Dash
from flask import Response, request

from frontend.feed import atom
from frontend.guards import own_address
from frontend.search import Search
from frontend.words import phrases
from xunlu.client import Client
from xunlu.errors import InvalidInputError, XunluError
from xunlu.exports import FORMATS, all_hits
from xunlu.settings import Settings
from xunlu.times import CHINA

_PIECES_A_CHUNK = 100


def install(app: Dash, client: Client, settings: Settings) -> None:
    routes = {f"/export.{kind}": partial(_download, client, kind) for kind in FORMATS}
    routes["/feed.atom"] = partial(_feed, client, settings)
    for path, respond in routes.items():
        app.server.add_url_rule(path, path, partial(_answer, respond))


def _answer(respond: Callable[[Search], Response]) -> Response:
    """A failure is never an empty file, which would read as all clear."""
    try:
        return respond(Search.from_parameters(request.args))
    except XunluError as error:
        status = 400 if isinstance(error, InvalidInputError) else 503
        return Response(f"{error}\n", status, mimetype="text/plain")


def _download(client: Client, kind: str, search: Search) -> Response:
    form = FORMATS[kind]
    hits = all_hits(client, search.request(), with_text=form.with_text)
    response = Response(_chunks(form.write(hits, phrases())), mimetype=form.media_type)
    name = f"xunlu-{datetime.now(CHINA):%Y%m%d-%H%M}.{kind}"
    response.headers.set("Content-Disposition", "attachment", filename=name)
    return response


def _chunks(pieces: Iterator[str]) -> Iterable[str]:
    while chunk := "".join(islice(pieces, _PIECES_A_CHUNK)):
        yield chunk


def _feed(client: Client, settings: Settings, search: Search) -> Response:
    feed = atom(client, search, own_address(settings))
    response = Response(feed, mimetype="application/atom+xml")
    response.add_etag()
    response.make_conditional(request)
    return response
