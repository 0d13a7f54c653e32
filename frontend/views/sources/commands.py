"""Every change that the view can make. All of them pass the guard on writes."""

from collections.abc import Callable
from contextlib import suppress
from typing import Literal

import msgspec
from dash import html

from frontend.access import require_write
from frontend.views.sources import outcomes, wording
from frontend.views.sources.visits import Visits
from frontend.words import say
from xunlu.client import Client
from xunlu.errors import InvalidInputError, NotFoundError, RefusedError
from xunlu.limits import PASTE_FETCH_SECONDS
from xunlu.seeds import full_address
from xunlu.sources import find_source
from xunlu.times import parse_time
from xunlu.v1 import crawler_pb2 as pb

SLOW_SECONDS = 2 * PASTE_FETCH_SECONDS
"""The deadline for a paste or a removal, which may take longer than a search."""


class Command(msgspec.Struct, frozen=True):
    """The fields of a form or a button."""

    action: Literal["add", "visit", "stop", "remove", "paste", "undo"]
    source: str = ""
    notice: str = ""
    url: str = ""
    name: str = ""
    city: str = ""
    interval: float | None = None
    text: str = ""
    published: str = ""
    allow_private: bool = False
    keep_all: bool = False
    withdraw: bool = False


class Commands:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._visits = Visits(client)

    def run(self, fields: object) -> html.Div | None:
        require_write()
        try:
            command = msgspec.convert(fields, Command, strict=False)
        except msgspec.ValidationError as error:
            raise RefusedError("bad_value", f"{error}.") from error
        act: Callable[[Command], html.Div | None] = getattr(self, f"_{command.action}")
        return act(command)

    def _add(self, command: Command) -> html.Div:
        """Adding an address again keeps the options that only the command line can set."""
        crawler, url, source = self._client.crawler, full_address(command.url), pb.Source()
        with suppress(NotFoundError, InvalidInputError):
            source = find_source(crawler.ListSources(pb.ListSourcesRequest()).sources, url)
        source.name, source.crawl.seeds[:] = command.name, [url]
        source.crawl.city = command.city.strip() or source.crawl.city
        source.crawl.allow_private = command.allow_private
        if command.interval is not None:
            source.interval = command.interval
        (outcome,) = crawler.AddSources(pb.AddSourcesRequest(sources=[source])).outcomes
        if outcome.HasField("refusal"):
            raise RefusedError(outcome.refusal.reason, outcome.refusal.message)
        with suppress(RefusedError):  # then it waits for the scheduler
            self._visits.start(outcome.id)
        no_city = "" if source.crawl.city else say("source_added_no_city")
        return outcomes.done(say("source_added"), no_city)

    def _visit(self, command: Command) -> None:
        self._visits.start(command.source)

    def _stop(self, command: Command) -> None:
        with suppress(NotFoundError):  # it has just ended
            self._client.crawler.CancelJob(pb.CancelJobRequest(id=command.source))

    def _remove(self, command: Command) -> html.Div:
        request = pb.RemoveSourceRequest(source=command.source, withdraw=command.withdraw)
        removed = self._client.crawler.RemoveSource(request, timeout=SLOW_SECONDS)
        words = "source_withdrawn" if command.withdraw else "source_removed"
        return outcomes.done(say(words, name=wording.name(removed.source), count=removed.withdrawn))

    def _paste(self, command: Command) -> html.Div:
        text = command.text.strip()
        request = pb.PasteNoticeRequest(
            text="" if _is_link(text) else text,
            url=text if _is_link(text) else command.url,
            city=command.city,
            allow_private=command.allow_private,
            keep_all=command.keep_all,
        )
        if command.published.strip():
            try:
                request.published.FromDatetime(parse_time(command.published))
            except InvalidInputError as error:
                raise RefusedError("bad_date", str(error)) from error
        answer = self._client.crawler.PasteNotice(request, timeout=SLOW_SECONDS)
        if answer.HasField("refusal"):
            return outcomes.not_pasted(request, answer.refusal)
        return outcomes.pasted(self._client, answer)

    def _undo(self, command: Command) -> html.Div:
        self._client.crawler.ForgetDocuments(pb.ForgetDocumentsRequest(ids=[command.notice]))
        return outcomes.done(say("paste_undone"))


def _is_link(text: str) -> bool:
    """One ASCII word, or one word that starts as a link does, is no notice."""
    is_word = len(text.split()) == 1 and not any(mark in text for mark in "，。；")
    return is_word and (text.isascii() or text.lower().startswith(("http://", "https://")))
