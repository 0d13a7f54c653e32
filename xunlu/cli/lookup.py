"""The commands that look into the gazetteer."""

import click

from xunlu.cli import advice, arguments
from xunlu.cli.output import json_form, print_facts, print_json, tell
from xunlu.cli.places import entry_line, kind_words, position
from xunlu.enums import enum_word
from xunlu.settings import Settings
from xunlu.stack import connected
from xunlu.v1.geo_pb2 import GetPlaceRequest, SuggestPlacesRequest
from xunlu.v1.tetrad_pb2 import Grade


@click.command()
@click.argument("prefix", type=arguments.typed_text)
@arguments.city_filter
@click.option(
    "--limit", metavar="N", type=click.IntRange(1, 100), default=10, help="Places to show [10]."
)
@arguments.as_json
@click.pass_obj
def suggest(settings: Settings, prefix: str, city: str, limit: int, as_json: bool) -> None:
    """Complete a name: 解放, jiefang, jfdl or G6."""
    with connected(settings, ["geo"]) as client:
        request = SuggestPlacesRequest(prefix=prefix, city=city, limit=limit)
        response = client.geo.SuggestPlaces(request)
        if as_json:
            print_json(json_form(response))
        else:
            for place in response.places:
                click.echo(entry_line(place))
        if not response.places:
            tell(f"No name starts with {prefix}.")
        advice.on_cities(client, [city])


@click.command()
@click.argument("place_id", metavar="ID", type=arguments.typed_text)
@arguments.as_json
@click.pass_obj
def show(settings: Settings, place_id: str, as_json: bool) -> None:
    """Show one place in full.

    ID is one that `suggest` or `geocode` printed, or a division's code. The JSON has the geometry.
    """
    with connected(settings, ["geo"]) as client:
        response = client.geo.GetPlace(GetPlaceRequest(id=place_id))
    if as_json:
        print_json(json_form(response))
        return
    place = response.place
    facts = {
        "Name": place.name,
        "Also": "、".join(place.other_names),
        "Kind": kind_words(place),
        "Grade": enum_word(Grade, place.grade) if place.grade else "",
        "In": " > ".join(f"{each.name} {each.adcode}" for each in place.divisions),
        "Postcode": place.postcode,
        "Position": position(place),
        "Meets": "、".join(crossing.name for crossing in response.crossings),
    }
    print_facts(facts)
