"""The three groups of an answer, with what it may lack. It never says that a route is clear."""

from typing import Any
from urllib.parse import urlencode

import shapely
from dash import html

from frontend import atlas, captions, marks
from frontend.elements import search_link
from frontend.views import sources
from frontend.views.search import roadless
from frontend.words import listed, phrases, say
from xunlu.client import Client
from xunlu.routes import read_geometry
from xunlu.times import CHINA
from xunlu.v1.index_pb2 import CheckRouteResponse, Group, Interval
from xunlu.v1.route_pb2 import GROUND_UNPLACED
from xunlu.v1.tetrad_pb2 import Period

_SHOWN = 30
"""Findings in a group until all are asked for. Hundreds take longer to draw than to find."""
_METRES_A_DEGREE = 111_000


def answer(client: Client, found: CheckRouteResponse, when: Interval, *, full: bool) -> list[Any]:
    groups = {"affects": found.affects, "may_affect": found.may_affect, "unknown": found.unknown}
    scope = [listed(found.cities), _time(when)]
    tally = [
        html.A(
            [html.B(f"{group.total:,}"), say(f"route_{name}")],
            href=f"#route-{name}",
            className=f"{name} {'some' if group.total else ''}",
        )
        for name, group in groups.items()
    ]
    digest = "?" + urlencode({"view": "digest", "route": found.route.name})
    head = [
        html.Div(tally, id="route-tally", role="status"),
        html.P(
            [
                listed([*scope, say("route_caveat")], "dot"),
                search_link(say("route_digest"), digest) if found.route.name else None,
            ],
            className="muted",
        ),
        sources.warnings(client, found.cities),
        *(html.P(doubt, className="note warning") for doubt in _doubts(found)),
        *(note for city in found.cities[:3] for note in roadless.advice(client, city, ())),
    ]
    findings = [finding for group in groups.values() for finding in group.findings]
    # Labels for whole districts would hide the route.
    placed = (each for each in findings if GROUND_UNPLACED not in each.grounds)
    shown = marks.of_findings(placed, found.places) | {"focus": _focus(found)}
    return [
        html.Div(head, className="view"),
        *(_group(name, group, full) for name, group in groups.items()),
        atlas.carrier(shown),
    ]


def _time(when: Interval) -> str:
    if when.HasField("end"):
        return phrases().period(Period(start=when.start, end=when.end))
    return phrases().moment(when.start.ToDatetime(CHINA))


def _doubts(found: CheckRouteResponse) -> list[str]:
    unmapped = found.unknown_roads and say("route_unmapped", roads=listed(found.unknown_roads))
    return [each for each in (unmapped, not found.cities and say("route_no_city")) if each]


def _group(name: str, group: Group, full: bool) -> html.Section:
    items = list(map(captions.finding_item, group.findings[: None if full else _SHOWN]))
    heading: list[Any] = [say(f"route_{name}"), html.Span(f"{group.total:,}")]
    note = say(f"route_{name}_note" if items else "route_none_found")
    parts: list[Any] = [
        html.Header([html.H2(heading), html.P(note, className="muted")]),
        html.Ol(items),
    ]
    left_out = group.total - len(items)
    if len(items) < len(group.findings):
        parts.append(html.Button(say("route_more", count=left_out), className="button route-more"))
    elif left_out:
        parts.append(html.P(say("route_left_out", count=left_out), className="note warning"))
    return html.Section(parts, id=f"route-{name}", className=f"route-group {name}", tabIndex=-1)


def _focus(found: CheckRouteResponse) -> list[list[float]] | None:
    """The corners of the route, as Leaflet takes them."""
    route = found.route
    boxes = (place.box for place in found.places)
    shapes: list[Any] = [shapely.box(box.west, box.south, box.east, box.north) for box in boxes]
    if route.geometry:
        margin = route.radius / _METRES_A_DEGREE
        shapes.append(read_geometry(route.geometry).envelope.buffer(margin))
    if not shapes:
        return None
    west, south, east, north = shapely.total_bounds(shapes).tolist()
    return [[south, west], [north, east]]
