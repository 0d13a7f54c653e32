"""`xunlu search`."""

from collections import Counter
from typing import Any

import click

from xunlu.cli import advice
from xunlu.cli.criteria import WITH_EXCLUSIONS, criteria, search_request
from xunlu.cli.hits import card_lines, hit_lines
from xunlu.cli.output import json_form, print_json
from xunlu.limits import MAX_BATCH_ITEMS
from xunlu.places import main_city
from xunlu.settings import Settings
from xunlu.stack import connected
from xunlu.v1.index_pb2 import SearchResponse


@click.command(context_settings=WITH_EXCLUSIONS)
@click.option("--json", "as_json", is_flag=True, help="Print the places and hits as JSON.")
@click.option(
    "--limit",
    metavar="N",
    type=click.IntRange(1, MAX_BATCH_ITEMS),
    default=10,
    help="Hits to show [10].",
)
@click.option(
    "--skip", metavar="N", type=click.IntRange(0, 10**9), default=0, help="Hits to pass over."
)
@criteria
@click.pass_obj
def search(settings: Settings, /, as_json: bool, limit: int, skip: int, **asked: Any) -> None:
    """QUERY takes words, "exact strings", -exclusions, AND, OR, NOT and brackets.

    Repeat --district, --category, --effect, --grade or --source to allow any of several.
    """
    request = search_request(**asked)
    request.page_size, request.skip, request.with_places = limit, skip, True
    with connected(settings, ["nlp", "geo", "index"]) as client:
        response = client.index.Search(request)
        if not response.total:
            advice.on_empty(client)
        if as_json:
            print_json(json_form(response))
        else:
            _print_results(response, skip)
        cities = Counter(hit.tetrad.location.city for hit in response.hits)
        advice.on_cities(client, [request.filter.city or main_city(cities)])
    relied_on = request.filter.HasField("in_force") or not response.total
    advice.after_search(settings, request.filter.city, relied_on=relied_on)


def _print_results(response: SearchResponse, skip: int) -> None:
    cards = map(card_lines, response.places)
    hits = (hit_lines(rank, hit) for rank, hit in enumerate(response.hits, skip + 1))
    for lines in (*cards, *hits):
        click.echo("\n    ".join(filter(None, lines)) + "\n")
    relaxed = " These may have only some of the words." if response.relaxed else ""
    click.echo(f"{len(response.hits)} of {response.total:,} hits.{relaxed}")
