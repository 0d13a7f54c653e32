"""`xunlu geocode`."""

import re
import unicodedata

import click

from xunlu.cli import advice, arguments
from xunlu.cli.output import json_form, print_json, tell
from xunlu.cli.places import entry_line, match_line, mention_line
from xunlu.client import Client
from xunlu.places import city_of
from xunlu.settings import Settings
from xunlu.stack import connected
from xunlu.text import fold
from xunlu.v1.geo_pb2 import (
    GeocodeRequest,
    GeocodeResponse,
    ReverseGeocodeRequest,
    SuggestPlacesRequest,
)
from xunlu.v1.tetrad_pb2 import Role

_DEGREES = r"([-+]?\d{1,3}(?:\.\d+)?)"
_POINT = re.compile(rf"[(\[]?\s*{_DEGREES}[,\s]+{_DEGREES}\s*[)\]]?")  # 110.29,25.28
_MAX_NAME_CHARACTERS = 30
_SUGGESTIONS = 100
_CITIES_SHOWN = 10
_HEADINGS = {Role.ROLE_DETOUR: "Detours", Role.ROLE_LANDMARK: "Also named"}


@click.command()
@click.argument("words", metavar="TEXT", nargs=-1, required=True, type=arguments.typed_text)
@arguments.city_hint
@click.option("--reverse", is_flag=True, help="Insist that TEXT is a point.")
@arguments.as_json
@click.pass_obj
def geocode(settings: Settings, words: list[str], city: str, reverse: bool, as_json: bool) -> None:
    """TEXT is a name, a sentence, or a WGS-84 longitude and latitude such as 110.29,25.28."""
    text = " ".join(words).strip()
    if point := _POINT.fullmatch(unicodedata.normalize("NFKC", text)):
        _reverse(settings, float(point[1]), float(point[2]), as_json)
    elif reverse:
        raise click.UsageError("Give a longitude and a latitude, such as 110.29,25.28.")
    else:
        _forward(settings, text, city, as_json)


def _forward(settings: Settings, text: str, city: str, as_json: bool) -> None:
    with connected(settings, ["nlp", "geo"]) as client:
        response = client.geo.Geocode(GeocodeRequest(text=text, city=city))
        location = response.location
        if as_json:
            print_json(json_form(response))
        else:
            _print_by_role(response)
            _print_mentions(response)
        if not location.places:
            tell(_why_nowhere(client, text))
        advice.on_cities(client, [location.city or city])


def _reverse(settings: Settings, lon: float, lat: float, as_json: bool) -> None:
    if abs(lon) <= 90 < abs(lat) <= 180:
        raise click.UsageError(f"The longitude comes first: {lat},{lon}.")
    with connected(settings, ["geo"]) as client:
        response = client.geo.ReverseGeocode(ReverseGeocodeRequest(lon=lon, lat=lat))
        if as_json:
            print_json(json_form(response))
        else:
            for place in response.location.places:
                click.echo(entry_line(place))
        if not response.location.places:
            tell(f"Longitude {lon}, latitude {lat} is outside China.")
        advice.on_cities(client, [response.location.city])


def _print_by_role(response: GeocodeResponse) -> None:
    lines = [(each.role, match_line(each, response.mentions)) for each in response.location.places]
    for role, line in lines:
        if role not in _HEADINGS:
            click.echo(line)
    for wanted, heading in _HEADINGS.items():
        _print_under(heading, [line for role, line in lines if role == wanted])


def _print_mentions(response: GeocodeResponse) -> None:
    known = {each.mention: each for each in response.location.known_names}
    lines = (mention_line(each, known.get(number)) for number, each in enumerate(response.mentions))
    _print_under("Read as", list(filter(None, lines)))


def _print_under(heading: str, lines: list[str]) -> None:
    if lines:
        click.echo("\n  ".join([f"{heading}:", *lines]))


def _why_nowhere(client: Client, text: str) -> str:
    cities = _cities_with(client, text) if len(text) <= _MAX_NAME_CHARACTERS else []
    if not cities:
        return "No place: the text does not settle which city it is in. Name one with --city."
    more = " and elsewhere" if len(cities) > _CITIES_SHOWN else ""
    shown = "、".join(cities[:_CITIES_SHOWN])
    return f"The gazetteer has {text} in {shown}{more}. Say which is meant: --city {cities[0]}"


def _cities_with(client: Client, name: str) -> list[str]:
    places = client.geo.SuggestPlaces(SuggestPlacesRequest(prefix=name, limit=_SUGGESTIONS)).places
    named = (each for each in places if fold(name) in map(fold, (each.name, *each.other_names)))
    return list(dict.fromkeys(city_of(place) for place in named if place.divisions))
