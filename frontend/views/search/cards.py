"""Roads, stations and lines as results: a card for each of a few, or a compact list of many."""

from collections.abc import Sequence
from typing import Any

from dash import html

from frontend import captions
from frontend.elements import attributes, search_link
from frontend.search import Search
from frontend.words import listed, say
from xunlu.places import city_of
from xunlu.v1 import tetrad_pb2 as pb
from xunlu.v1.index_pb2 import NoticeLink, PlaceCard

_MOST_CARDS = 2
_MOST_CROSSINGS = 12


def cards(search: Search, places: Sequence[PlaceCard]) -> html.Section | None:
    if not places:
        return None
    if len(places) <= _MOST_CARDS:
        parts: list[Any] = [_card(search, card) for card in places]
    else:
        heading = html.H2(say("places_many", count=len(places)), className="heading")
        parts = [heading, html.Div([_row(card) for card in places], className="place-rows")]
    return html.Section(parts, id="places", **attributes(aria_label=say("places")))


def sort_of(place: pb.Place) -> str:
    """A road's grade, or else the kind of place."""
    return say(pb.Grade.Name(place.grade)) or say(pb.Kind.Name(place.kind))


def _card(search: Search, card: PlaceCard) -> html.Article:
    place = card.place
    sort = html.Span(sort_of(place), className="badge") if sort_of(place) else None
    whereabouts = [
        " › ".join(dict.fromkeys(division.name for division in place.divisions)),
        place.postcode and say("postcode", postcode=place.postcode),
    ]
    everything = Search(road=place.name, city=city_of(place) or search.city, when="any")
    parts = [
        html.H2([place.name, sort, html.Small(listed(place.other_names))]),
        html.P(listed(whereabouts, "dot"), className="muted"),
        _crossings(card.crossings),
        html.Ul([_notice(notice) for notice in card.notices]),
        search_link(say("place_all", count=card.total), everything.address())
        if card.total
        else html.P(say("place_quiet"), className="muted"),
    ]
    return html.Article(parts, className="place", **attributes(data_place=place.id))


def _crossings(crossings: Sequence[str]) -> html.P | None:
    names = list(dict.fromkeys(crossings))
    if not names:
        return None
    shown = listed(names[:_MOST_CROSSINGS])
    text = say("and_others", names=shown) if len(names) > _MOST_CROSSINGS else shown
    return html.P(say("place_crossings", names=text), title=listed(names))


def _notice(notice: NoticeLink) -> html.Li:
    effect = say(pb.Effect.Name(notice.effect))
    tone = captions.tone([pb.Impact(effect=notice.effect)])
    parts = [
        html.B(effect, className=f"badge {tone}") if effect else None,
        html.Button(notice.title or say("place_untitled"), title=notice.title),
        html.Small(say(pb.State.Name(notice.state))),
    ]
    return html.Li(parts, **attributes(data_notice=notice.id))


def _row(card: PlaceCard) -> html.A:
    place = card.place
    district = place.divisions[-1].name if place.divisions else ""
    notices = say("place_notices", count=card.total) if card.total else ""
    return search_link(
        [place.name, html.Small(listed([sort_of(place), district, notices], "dot"))],
        Search(q=place.name, city=city_of(place)).address(),
        **attributes(data_place=place.id),
    )
