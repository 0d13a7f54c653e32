"""The digest view: what is new, changed, starting and ending, and its text for WeChat."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any
from urllib.parse import urlencode

from dash import Dash, dcc, html

from frontend import atlas, captions, marks
from frontend.elements import attributes, field, search_link
from frontend.views import sources
from frontend.words import language, phrases, say
from xunlu.cities import Cities
from xunlu.client import Client
from xunlu.digest import SAID_BY_IMPACTS, digest_text
from xunlu.errors import InvalidInputError, NotFoundError
from xunlu.settings import Settings
from xunlu.sources import coverage
from xunlu.times import CHINA, parse_since
from xunlu.v1 import index_pb2 as pb
from xunlu.v1.route_pb2 import ListRoutesRequest

GROUPS = ("added", "changed", "starting", "ending")
FIRST_SHOWN = 10
"""Of each group, until the reader asks for the rest of it."""

_SINCE = ("today", "24h", "3d", "7d")
_DEFAULT_SINCE = "24h"


def render(client: Client, address: Mapping[str, str]) -> html.Div:
    routes = [route.name for route in client.index.ListRoutes(ListRoutesRequest()).routes]
    try:
        answer = _answer(client, address)
    except (InvalidInputError, NotFoundError) as error:  # the form stays, to be put right
        cause = [html.P(say("digest_bad")), html.Code(str(error), lang="en")]
        answer = [html.Div(cause, className="note danger", role="alert")]
    return html.Div([_form(address, routes), *answer], id="digest", className="view")


def install(app: Dash, client: Client, settings: Settings) -> None:
    """The address and the shell's controls are all that this view needs."""


def _answer(client: Client, address: Mapping[str, str]) -> list[Any]:
    request = pb.GetDigestRequest()
    request.since.FromDatetime(parse_since(address.get("since") or _DEFAULT_SINCE))
    cities: Sequence[str]
    if scope := address.get("route", ""):
        request.route = scope
        cities = client.index.CheckRoute(pb.CheckRouteRequest(name=scope)).cities
    else:
        typed = address.get("city", "")
        scope, request.city = Cities(client, [typed])[typed]
        cities = [scope]
    digest = client.index.GetDigest(request)
    text = digest_text(digest, scope, coverage(client, cities), language())
    findings = [finding for name in GROUPS for finding in getattr(digest, name).findings]
    for finding in findings:
        finding.grounds[:] = [each for each in finding.grounds if each not in SAID_BY_IMPACTS]
    return [
        sources.warnings(client, cities),
        _text(text, digest.in_force),
        html.Nav([_tally(name, getattr(digest, name)) for name in GROUPS], className="tallies"),
        *(_group(name, digest, address) for name in GROUPS),
        html.P(say("digest_limits"), className="muted"),
        atlas.carrier(marks.of_findings(findings)),
    ]


def _form(address: Mapping[str, str], routes: Sequence[str]) -> html.Form:
    route, since = address.get("route", ""), address.get("since") or _DEFAULT_SINCE
    names = dict.fromkeys(["", *routes, route])
    options = [
        html.Option(name or say("digest_no_route"), value=name, selected=name == route)
        for name in names
    ]
    city = dcc.Input(
        name="city", value=address.get("city", ""), placeholder=say("digest_city_hint")
    )
    scope = [
        None if route else field("city", city),
        field("digest_route", html.Select(options, name="route")) if len(names) > 1 else None,
        html.Button(say("digest_show"), type="submit", className="button"),
    ]
    spans = [
        search_link(
            say(f"digest_since_{each}"),
            _address(address, since=each),
            **attributes(aria_current=str(each == since).lower()),
        )
        for each in _SINCE
    ]
    # It holds a preset too, or the form would drop that when another city is asked for.
    typed = "" if since == _DEFAULT_SINCE else since
    times = [
        html.Nav(spans, className="segments", **attributes(aria_label=say("digest_since_label"))),
        field("digest_from", dcc.Input(name="since", value=typed, placeholder="2026-03-05")),
    ]
    rows = [html.Div(scope, className="row"), html.Div(times, className="row")]
    return html.Form(rows, className="go")


def _address(address: Mapping[str, str], **changes: str) -> str:
    kept = {name: address.get(name, "") for name in ("view", "city", "route", "since")}
    return f"?{urlencode(kept | changes)}"


def _text(text: str, in_force: int) -> html.Div:
    copy = attributes(data_copy="#digest-text", aria_live="polite")
    head = [
        html.Span(say("digest_now", count=in_force)),
        html.Button(say("digest_copy"), className="button primary", **copy),
    ]
    preview = [html.Summary(say("digest_preview")), html.Pre(text, id="digest-text", tabIndex=0)]
    return html.Div([html.Div(head, className="row"), html.Details(preview)], className="text")


def _tally(name: str, group: pb.Group) -> html.Button:
    parts = [html.B(f"{group.total:,}"), html.Span(say(f"digest_group_{name}"))]
    return html.Button(parts, **attributes(data_group=name))


def _group(name: str, digest: pb.GetDigestResponse, address: Mapping[str, str]) -> html.Section:
    group: pb.Group = getattr(digest, name)
    shown = group.findings if address.get("all") == name else group.findings[:FIRST_SHOWN]
    heading: list[Any] = [
        say(f"digest_group_{name}"),
        html.B(f"{group.total:,}"),
        _span(name, digest),
    ]
    foot: Any = None
    if rest := len(group.findings) - len(shown):
        whole = _address(address, all=name)
        foot = search_link(say("digest_rest", count=rest), whole, className="button")
    elif cut := group.total - len(shown):
        foot = html.P(say("digest_cut", count=cut), className="muted")
    elif not shown:
        foot = html.P(say("digest_none"), className="muted")
    items = html.Ul(list(map(captions.finding_item, shown)))
    return html.Section([html.H2(heading), items, foot], id=f"digest-{name}", tabIndex=-1)


def _span(name: str, digest: pb.GetDigestResponse) -> html.Span:
    if name in ("added", "changed"):
        words = say("digest_after", moment=phrases().moment(digest.since.ToDatetime(CHINA)))
    else:
        last = digest.ahead.end.ToDatetime(CHINA) - timedelta(seconds=1)
        words = say("digest_until", day=say("day_with_year", at=last))
    return html.Span(words, className="muted")
