"""What a view shows when it has no results, and what the reader can do about it."""

from typing import Any

from dash import html
from flask import Response

from frontend.elements import search_link
from frontend.words import say
from xunlu.errors import ForbiddenError, InvalidInputError, NotFoundError, XunluError

_STATUS = {InvalidInputError: 400, ForbiddenError: 403, NotFoundError: 404}


def refusal(error: XunluError) -> Response:
    """For a route outside Dash. A failure is never an empty file, which would read as all clear."""
    status = next((code for kind, code in _STATUS.items() if isinstance(error, kind)), 503)
    return Response(f"{error}\n", status, mimetype="text/plain")


def failure(error: XunluError) -> html.Div:
    if isinstance(error, InvalidInputError):
        return state("invalid", action(say("start_over"), "?"), cause=str(error))
    retry = html.Button(say("retry"), className="button retry")
    return state("gone" if isinstance(error, NotFoundError) else "down", retry, cause=str(error))


def state(name: str, *actions: Any, cause: str = "") -> html.Div:
    parts = [
        html.H2(say(name)),
        html.P(say(f"{name}_advice")),
        html.Code(cause, lang="en") if cause else None,
        html.Div(list(actions), className="row"),
    ]
    return html.Div(parts, className="state", role="alert")


def action(label: str, address: str) -> html.A:
    return search_link(label, address, className="button")
