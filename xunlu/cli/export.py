"""`xunlu export`."""

from collections.abc import Iterable, Iterator
from typing import Any

import click

from xunlu.cli.arguments import in_language
from xunlu.cli.criteria import WITH_EXCLUSIONS, criteria, search_request
from xunlu.cli.output import json_form, print_json
from xunlu.client import Client
from xunlu.exports import FORMATS, all_hits
from xunlu.limits import MAX_BATCH_ITEMS
from xunlu.phrases import Phrases
from xunlu.settings import Service, Settings
from xunlu.stack import connected
from xunlu.v1.index_pb2 import ListChangesRequest, SearchRequest
from xunlu.v1.tetrad_pb2 import Tetrad


@click.command(context_settings=WITH_EXCLUSIONS)
@click.option(
    "--format", "kind", type=click.Choice(["jsonl", *FORMATS]), default="jsonl", show_default=True
)
@in_language
@criteria
@click.pass_obj
def export(settings: Settings, /, kind: str, language: str, **asked: Any) -> None:
    """QUERY and the filters are those of `xunlu search`.

    With neither, JSON Lines has every tetrad, reposts too, oldest change first. One that changes
    during that export is printed again.
    """
    search = search_request(**asked)
    needs: dict[Service, object] = {"nlp": search.query, "geo": search.filter.city, "index": True}
    with connected(settings, [name for name, needed in needs.items() if needed]) as client:
        if form := FORMATS.get(kind):
            hits = all_hits(client, search, with_text=form.with_text)
            _print_pieces(form.write(hits, Phrases(language)))
        else:
            for tetrad in _tetrads(client, search):
                print_json(json_form(tetrad))


def _print_pieces(pieces: Iterable[str]) -> None:
    """As bytes, so that neither the locale nor the platform's line ends change the file."""
    for piece in pieces:
        click.echo(piece.encode(), nl=False)


def _tetrads(client: Client, search: SearchRequest) -> Iterator[Tetrad]:
    if search != SearchRequest():
        yield from (hit.tetrad for hit in all_hits(client, search, with_text=True))
        return
    request = ListChangesRequest(page_size=MAX_BATCH_ITEMS)
    while changes := client.index.ListChanges(request).changes:
        yield from (change.entry.tetrad for change in changes if not change.withdrawn)
        request.after = changes[-1].sequence
