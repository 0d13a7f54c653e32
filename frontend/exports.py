"""A search as a file or a feed. Each route takes the parameters of the page's address."""

from datetime import datetime
from functools import partial

from dash import Dash
from flask import Response, request
from more_itertools import chunked

from frontend.feed import atom
from frontend.guards import own_address
from frontend.search import Search
from frontend.words import phrases
from xunlu.client import Client
from xunlu.exports import FORMATS, all_hits
from xunlu.settings import Settings
from xunlu.times import CHINA

_PIECES_A_CHUNK = 100


def install(app: Dash, client: Client, settings: Settings) -> None:
    routes = {f"/export.{kind}": partial(_download, client, kind) for kind in FORMATS}
    routes["/feed.atom"] = partial(_feed, client, settings)
    for path, respond in routes.items():
        app.server.add_url_rule(path, path, respond)


def _download(client: Client, kind: str) -> Response:
    form, search = FORMATS[kind], Search.from_parameters(request.args)
    hits = all_hits(client, search.request(), with_text=form.with_text)
    chunks = map("".join, chunked(form.write(hits, phrases()), _PIECES_A_CHUNK))
    response = Response(chunks, mimetype=form.media_type)
    name = f"xunlu-{datetime.now(CHINA):%Y%m%d-%H%M}.{kind}"
    response.headers.set("Content-Disposition", "attachment", filename=name)
    return response


def _feed(client: Client, settings: Settings) -> Response:
    feed = atom(client, Search.from_parameters(request.args), own_address(settings))
    response = Response(feed, mimetype="application/atom+xml")
    response.add_etag()
    response.make_conditional(request)
    return response
