"""The Dash app: it shows the view that the address names. The browser's half is in assets/."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any

from dash import ClientsideFunction, Dash, Input, Output, html
from flask import Response

from frontend import access, atlas, detail, exports, guards, results
from frontend.elements import attributes
from frontend.layout import document, layout
from frontend.views import digest, route, search, sources
from xunlu.client import Client
from xunlu.errors import XunluError
from xunlu.settings import Settings

VIEWS = {"search": search, "route": route, "digest": digest, "sources": sources}


def create_app(settings: Settings, client: Client) -> Dash:
    class Page(Dash):
        def interpolate_index(self, *_: Any, **tags: Any) -> str:
            return document(settings, VIEWS, tags)

    app = Page(
        __name__,
        update_title=None,
        compress=True,
        shared_storage=None,
        enable_mcp=False,
        add_log_handler=False,
        suppress_callback_exceptions=True,
    )
    # Dash puts each asset's time of change in its URL. Uncached, the icon is fetched at each step.
    app.server.config["SEND_FILE_MAX_AGE_DEFAULT"] = timedelta(days=1)
    app.layout = lambda: layout(atlas.section(settings))
    app.server.add_url_rule("/healthz", "health", lambda: Response("ok\n", mimetype="text/plain"))
    app.server.register_error_handler(XunluError, results.refusal)
    _show_views(app, client)
    for part in (*VIEWS.values(), atlas, detail, exports):
        part.install(app, client, settings)
    guards.install(app, settings)
    access.install(app.server, settings)
    return app


def _show_views(app: Dash, client: Client) -> None:
    @app.callback(Output("panel", "children"), Input("address", "data"), prevent_initial_call=True)
    def show_view(address: dict[str, Any]) -> list[Any]:
        parameters = address["parameters"]
        try:
            shown = VIEWS.get(parameters.get("view"), search).render(client, parameters)
        except XunluError as error:
            shown = results.failure(error)
        # By this assets/page.js knows which question the panel answers.
        return [shown, html.Div(hidden=True, **attributes(data_asked=address["at"]))]

    in_browser: Callable[..., None] = app.clientside_callback
    in_browser(ClientsideFunction("xunlu", "start"), Input("page", "id"))
