"""The page's requests are counted and logged like any service's calls, and it has a status too."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask, Response, request
from google.protobuf.json_format import MessageToJson
from werkzeug.exceptions import HTTPException
from werkzeug.wsgi import ClosingIterator

from xunlu import access, tracing
from xunlu.serving import calls, status
from xunlu.settings import Settings
from xunlu.v1.status_pb2 import GetStatusRequest

_PROBES = ("/healthz", "/statusz")


@contextmanager
def monitoring(server: Flask, settings: Settings) -> Iterator[None]:
    with status.monitoring("frontend", settings) as monitor:

        @server.get("/statusz")
        def give_status() -> Response:
            if not access.may_read(settings, request.headers.get("Authorization", "")):
                refusal = "Send the token as `Authorization: Bearer TOKEN`.\n"
                return Response(refusal, 401, {"WWW-Authenticate": "Bearer"}, "text/plain")
            found = monitor.GetStatus(GetStatusRequest(), None)
            written = MessageToJson(found, preserving_proto_field_name=True)
            return Response(written, mimetype="application/json")

        server.wsgi_app = _observing(server, server.wsgi_app)  # type: ignore[assignment]
        yield


def _observing(server: Flask, answer: WSGIApplication) -> WSGIApplication:
    """Flask's own hooks end before a streamed export has been sent."""

    def observed(environ: WSGIEnvironment, start_response: StartResponse) -> Iterator[bytes]:
        code = "500"

        def start(line: str, headers: list[tuple[str, str]], *error: Any) -> Any:
            nonlocal code
            code = line[:3]
            return start_response(line, [*headers, *tracing.metadata()], *error)

        offered = environ.get("HTTP_X_REQUEST_ID", "")
        with calls.observed(_route(server, environ), offered, lambda: code):
            try:
                with closing(ClosingIterator(answer(environ, start))) as body:
                    yield from body
            except Exception:
                code = "500"
                raise

    return lambda environ, start: (answer if environ["PATH_INFO"] in _PROBES else observed)(
        environ, start
    )


def _route(server: Flask, environ: WSGIEnvironment) -> str:
    """The rule, such as /assets/<path:filename>. A path is the caller's to invent."""
    try:
        routes = server.url_map.bind("")
        return routes.match(environ["PATH_INFO"], environ["REQUEST_METHOD"], True)[0].rule
    except HTTPException:
        return "other"
