"""The view's frame and callbacks. assets/sources.js sends commands, and asks for the list again."""

from collections.abc import Callable, Mapping
from typing import Any

from dash import ClientsideFunction, Dash, Input, Output, dcc, html
from dash.exceptions import PreventUpdate

from frontend.access import may_write
from frontend.elements import attributes, search_link
from frontend.sign_in import read_only, sign_out
from frontend.views.sources import forms, outcomes, wording
from frontend.views.sources.commands import Commands
from frontend.views.sources.controls import address_of
from frontend.views.sources.listing import listing
from frontend.words import say
from xunlu.client import Client
from xunlu.errors import ForbiddenError, InvalidInputError, NotFoundError, RefusedError, XunluError
from xunlu.settings import Settings
from xunlu.v1.crawler_pb2 import ListSourcesRequest
from xunlu.v1.document_pb2 import Refusal


def render(client: Client, address: Mapping[str, str]) -> html.Div:
    tools = {"paste": forms.paste, "add": forms.add} if may_write() else {}
    tools["why"] = forms.why
    tool, city = address.get("tool", ""), address.get("city", "")
    everywhere = search_link(say("sources_all"), address_of())
    scope = html.P([say("sources_only", city=city), say("dot"), everywhere], className="muted")
    return html.Div(
        [
            html.Nav([*(_tab(name, tool, city) for name in tools), sign_out()], className="row"),
            None if may_write() else read_only(),
            tools[tool](address) if tool in tools else None,
            html.Div(
                _why(client, address["link"]) if tool == "why" and address.get("link") else None,
                id="sources-outcome",
                role="status",
                tabIndex=-1,
                **attributes(data_working=say("tool_working")),
            ),
            scope if city else None,
            html.Div(_list(client, address), id="sources-list"),
            dcc.Store(id="sources-command"),
            dcc.Store(id="sources-refresh"),
        ],
        id="sources",
        className="view",
    )


def install(app: Dash, client: Client, settings: Settings) -> None:
    commands = Commands(client)

    @app.callback(
        Output("sources-outcome", "children"),
        Output("sources-refresh", "data"),
        Input("sources-command", "data"),
        prevent_initial_call=True,
    )
    def run(asked: dict[str, Any] | None) -> tuple[Any, dict[str, Any]]:
        if not asked:
            raise PreventUpdate
        try:
            outcome = commands.run(asked.pop("fields", None))
        except XunluError as error:
            outcome = _failure(error)
        return outcome, asked

    @app.callback(
        Output("sources-list", "children"),
        Input("sources-refresh", "data"),
        prevent_initial_call=True,
    )
    def refresh(asked: dict[str, Any] | None) -> Any:
        if not asked:
            raise PreventUpdate
        return _list(client, asked["parameters"])

    in_browser: Callable[..., None] = app.clientside_callback
    answered = ClientsideFunction("sources", "answered")
    in_browser(answered, Input("sources-outcome", "children"), prevent_initial_call=True)


def _tab(name: str, chosen: str, city: str) -> html.A:
    """A click on the open one closes it."""
    address = address_of(city=city, tool="" if name == chosen else name)
    current = attributes(aria_current=str(name == chosen).lower(), data_tool=name)
    return search_link(say(f"tool_{name}"), address, className="chip", **current)


def _list(client: Client, address: Mapping[str, str]) -> Any:
    """A list that cannot be refreshed gives way, since an old "good" would mislead."""
    try:
        found = client.crawler.ListSources(ListSourcesRequest(city=address.get("city", "")))
    except InvalidInputError as error:
        return _failure(RefusedError("bad_city", str(error)))
    except XunluError:
        parts = [html.B(say("sources_unknown")), html.P(say("sources_unknown_advice"))]
        return html.Div(parts, className="note danger busy")
    return listing(found.sources, address)


def _why(client: Client, url: str) -> html.Div:
    try:
        return outcomes.explained(client, url)
    except XunluError as error:
        return _failure(error)


def _failure(error: XunluError) -> html.Div:
    if isinstance(error, ForbiddenError):
        return html.Div(str(error), className="note danger")
    if isinstance(error, NotFoundError):
        return html.Div(say("source_gone"), className="note danger")
    if isinstance(error, RefusedError):
        return outcomes.refused(wording.reason(error.reason), error.refusal)
    advice = html.P(say("source_failed_advice"))
    return outcomes.refused(say("source_failed"), Refusal(message=str(error)), advice)
