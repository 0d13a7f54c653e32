"""Who may change things through the page: a token holder or, where there is no token, a local user.

Nothing in a request tells a local user from one behind a proxy or a tunnel, so neither its peer nor
its headers are trusted. A local user is one who can reach the door: a second port on loopback,
which nobody forwards, since it is new at every start. assets/access.js is the browser's half.
"""

import hmac
import logging
import secrets
from hashlib import sha256

from flask import Flask, Response, current_app, g, request
from itsdangerous import TimestampSigner

from frontend.words import LANGUAGE_HEADER, say
from xunlu.access import bearer
from xunlu.errors import ForbiddenError
from xunlu.settings import Settings

SIGN_IN_SECONDS = 30 * 24 * 3600
COOKIE = "xunlu"
DOOR_HEADER = "Xunlu-Door"
"""The door's address, on an answer that would be different for a local user."""

log = logging.getLogger(__name__)


def install(server: Flask, settings: Settings) -> None:
    # Not Flask's secret_key: Dash gives every reader a value signed with that, to test guesses on.
    server.config.update(KEY=settings.token or secrets.token_urlsafe(), TOKEN=bool(settings.token))
    if settings.token:
        server.add_url_rule("/session", "session", _sign_in_or_out, methods=["POST", "DELETE"])


def door(server: Flask, page_port: int, door_port: int) -> Flask:
    """An app that gives the key to the page itself, when a browser on this machine shows it."""
    port = "" if page_port == 80 else f":{page_port}"
    origins = {f"http://{name}{port}" for name in ("127.0.0.1", "localhost", "[::1]")}
    app = Flask(__name__, static_folder=None)

    @app.post("/")
    def give_key() -> Response:
        if (origin := request.headers.get("Origin", "")) not in origins:
            return Response(status=403)
        allowed = {"Access-Control-Allow-Origin": origin}
        return Response(server.config["KEY"], headers=allowed, mimetype="text/plain")

    @server.after_request
    def point_to_door(response: Response) -> Response:
        if g.get("read_only") and request.headers.get("Origin") in origins:
            response.headers[DOOR_HEADER] = f"http://127.0.0.1:{door_port}/"
        return response

    return app


def may_write() -> bool:
    g.read_only = not (is_signed_in() or _is_key(bearer(request.headers.get("Authorization", ""))))
    return not g.read_only


def require_write() -> None:
    """Call this before any change. A hidden button stops nobody."""
    if not may_write():
        raise ForbiddenError(say("read_only_token" if offers_sign_in() else "read_only"))


def offers_sign_in() -> bool:
    return bool(current_app.config["TOKEN"])


def is_signed_in() -> bool:
    cookie = request.cookies.get(COOKIE, "")
    return _is_from_the_page() and _signer().validate(cookie, SIGN_IN_SECONDS)


def _sign_in_or_out() -> Response:
    if not _is_from_the_page():
        return Response("Sign in on the page itself.", 403, mimetype="text/plain")
    response = Response(status=204)
    if request.method == "DELETE":
        response.delete_cookie(COOKIE)
    elif _is_key(request.form.get("token", "")):
        # A proxy may have ended TLS without a word, but the browser names its own origin.
        secure = request.headers.get("Origin", "").startswith("https://")
        cookie = _signer().sign("write").decode()
        response.set_cookie(
            COOKIE, cookie, SIGN_IN_SECONDS, secure=secure, httponly=True, samesite="Strict"
        )
    else:
        log.warning("a sign-in from %s had the wrong token", request.remote_addr)
        return Response(say("wrong_token"), 403, mimetype="text/plain")
    return response


def _signer() -> TimestampSigner:
    """A cookie holds only a time and its signature, so every replica knows it."""
    return TimestampSigner(current_app.config["KEY"], "xunlu sign-in", digest_method=sha256)


def _is_from_the_page() -> bool:
    """Another site can make a browser send its cookies, but not a header of our own."""
    fetched_from = request.headers.get("Sec-Fetch-Site", "same-origin")
    return LANGUAGE_HEADER in request.headers and fetched_from == "same-origin"


def _is_key(given: str) -> bool:
    return hmac.compare_digest(given.strip().encode(), current_app.config["KEY"].encode())
