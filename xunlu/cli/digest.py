"""`xunlu digest`."""

from collections.abc import Sequence
from datetime import datetime

import click

from xunlu.cities import Cities
from xunlu.cli.arguments import as_json, city_filter, in_language, typed_text
from xunlu.cli.output import json_form, print_json
from xunlu.digest import digest_text
from xunlu.settings import Settings
from xunlu.sources import coverage
from xunlu.stack import connected
from xunlu.times import parse_since
from xunlu.v1.index_pb2 import CheckRouteRequest, GetDigestRequest


@click.command()
@city_filter
@click.option("--route", metavar="NAME", type=typed_text, help="A saved route.")
@click.option("--since", metavar="WHEN", type=parse_since, help="A day, a moment, 12h or 7d [24h].")
@as_json
@in_language
@click.pass_obj
def digest(
    settings: Settings,
    city: str,
    route: str | None,
    since: datetime | None,
    as_json: bool,
    language: str,
) -> None:
    """Starts and ends are those up to the end of tomorrow. The text pastes into WeChat as it is."""
    if city and route is not None:
        raise click.UsageError("Give --city or --route, not both.")
    with connected(settings, ["geo", "index", "crawler"]) as client:
        if route is not None:
            scope, request = route, GetDigestRequest(route=route)
            cities: Sequence[str] = client.index.CheckRoute(CheckRouteRequest(name=route)).cities
        else:
            scope, adcode = Cities(client, [city])[city]
            request, cities = GetDigestRequest(city=adcode), [scope]
        if since:
            request.since.FromDatetime(since)
        response = client.index.GetDigest(request)
        covered = coverage(client, cities)
    if as_json:
        sources = [json_form(each) for each in covered.sources] if covered else None
        print_json(json_form(response) | {"sources": sources})
    else:
        click.echo(digest_text(response, scope, covered, language))
