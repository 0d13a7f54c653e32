"""The form by which a token holder signs in and out. assets/access.js sends it."""

from typing import Any

from dash import dcc, html

from frontend import access
from frontend.elements import field
from frontend.words import say


def read_only() -> html.Details | html.P:
    """Why the page is read-only, and the way in."""
    if access.offers_sign_in():
        return sign_in("sign_in_to_change")
    return html.P(say("read_only"), className="note")


def sign_out() -> html.Button | None:
    button = html.Button(say("sign_out"), id="sign-out", className="button quiet")
    return button if access.is_signed_in() else None


def sign_in(reason: str) -> html.Details:
    box = dcc.Input(name="token", type="password", required=True, autoComplete="current-password")
    parts: list[Any] = [
        field("token", box),
        html.Button(say("sign_in"), type="submit", className="button primary"),
        html.P(say("sign_in_unencrypted"), className="note warning"),
        html.P(className="note danger", role="alert"),
    ]
    form = html.Form(parts, method="post")
    return html.Details([html.Summary(say(reason)), form], id="sign-in")
