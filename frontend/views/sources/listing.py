"""The sources as a list, the troubled first, with one of them opened."""

import time
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import urlencode

from dash import html

from frontend.access import may_write
from frontend.elements import attributes, search_link
from frontend.views.sources import trust, wording
from frontend.views.sources.controls import address_of, command, facts
from frontend.words import listed, say
from xunlu.v1 import crawler_pb2 as pb

PAGE_SIZE = 50


def listing(sources: Sequence[pb.Source], address: Mapping[str, str]) -> list[Any]:
    asked = address.get("shown", "")
    count = int(asked) if asked.isdecimal() and len(asked) < 6 else PAGE_SIZE
    opened = address.get("open")
    ordered = sorted(sources, key=_urgency)[::-1]
    shown = [each for at, each in enumerate(ordered) if at < count or each.id == opened]
    parts = [
        trust.verdict(sources, address.get("city", "")),
        html.Ul(
            [_row(each, opened=each.id == opened) for each in shown],
            **attributes(aria_label=say("sources_list")),
        ),
    ]
    if rest := len(sources) - len(shown):
        more = say("sources_next", count=min(rest, PAGE_SIZE))
        data = attributes(data_shown=count + PAGE_SIZE)
        parts.append(html.Button(more, className="button", **data))
    return parts


def _urgency(source: pb.Source) -> tuple[bool, int]:
    """One that was just added leads, so that its first visit is in sight."""
    condition = source.health.condition
    return condition == pb.CONDITION_NEW, condition


def _row(source: pb.Source, *, opened: bool) -> html.Li:
    health = source.health
    visiting = health.HasField("visiting")
    indexed = say("source_indexed", count=health.indexed)
    head = html.Button(
        [wording.badge(source), html.B(wording.name(source))],
        **attributes(data_open=source.id, aria_expanded=str(opened).lower()),
    )
    summary = listed([source.crawl.city, wording.freshness(source), indexed], "dot")
    parts: list[Any] = [head, html.P(summary, className="muted")]
    if visiting:
        parts += _progress(health.visiting)
    elif health.HasField("problem"):
        parts.append(html.P(wording.reason(health.problem.reason), className="problem"))
    elif not health.indexed:
        parts.append(html.P(say("source_barren"), className="problem"))
    if opened:
        parts.append(html.Div(_particulars(source), className="particulars"))
    busy = visiting or health.condition == pb.CONDITION_NEW
    return html.Li(parts, className="busy" if busy else "", id=f"source-{source.id}")


def _progress(progress: pb.Progress) -> list[Any]:
    words = say(
        "source_visiting", done=progress.done, total=progress.total, indexed=progress.indexed
    )
    bar = html.Progress(
        value=str(progress.done), max=str(progress.total or 1), **attributes(aria_label=words)
    )
    parts = [bar, html.P(words)]
    if progress.waiting:
        parts.append(html.P([say("source_waiting"), " ", html.Code(progress.waiting, lang="en")]))
    return parts


def _particulars(source: pb.Source) -> list[Any]:
    health = source.health
    parts: list[Any] = []
    if health.HasField("problem") and not health.HasField("visiting"):
        parts.append(html.Div(wording.explanation(health.problem), className="note warning"))
    parts.append(_facts(source))
    if health.failures:
        parts += [html.H3(say("source_failures"), className="heading"), _failures(health.failures)]
    if health.skipped:
        counts = [
            html.Li(f"{wording.reason(key)} {count:,}", title=wording.advice(key))
            for key, count in Counter(dict(sorted(health.skipped.items()))).most_common()
        ]
        heading = html.H3(say("source_left_out"), className="heading")
        parts += [heading, html.Ul(counts, className="row counts")]
    return [*parts, _actions(source)]


def _facts(source: pb.Source) -> html.Dl:
    health, url = source.health, source.crawl.seeds[0]
    is_due = health.next_visit.seconds <= time.time()
    due = say("source_due") if is_due else wording.relative(health.next_visit)
    every = say("source_every", duration=wording.duration(source.interval))
    harvest = say(
        "source_harvest_value", rate=health.harvest_rate, pages=health.pages, indexed=health.indexed
    )
    link = html.A(url, href=url, target="_blank", rel="noopener noreferrer")
    return facts(
        {
            "source_address": link if wording.host(source) else url,
            "source_last_visit": wording.moment(health.last_visit),
            "source_last_success": wording.moment(health.last_success),
            "source_last_news": wording.moment(health.last_news),
            "source_next_visit": listed([due, every], "dot"),
            "source_harvest": harvest if health.pages else "",
        }
    )


def _failures(failures: Sequence[pb.Failure]) -> html.Ul:
    def line(failure: pb.Failure) -> html.Li:
        link = search_link(failure.origin, address_of(tool="why", link=failure.origin))
        return html.Li([wording.reason(failure.refusal.reason), say("dot"), link])

    return html.Ul(list(map(line, failures)), className="failures")


def _actions(source: pb.Source) -> html.Div:
    query = urlencode({"source": wording.host(source), "when": "any"})
    notices = search_link(say("source_notices"), f"?{query}", className="button")
    parts: list[Any] = [notices] if source.health.indexed else []
    if may_write():
        action = "stop" if source.health.HasField("visiting") else "visit"
        removals = [
            command("source_remove_keep", "remove", source=source.id),
            command("source_remove_withdraw", "remove", "grave", source=source.id, withdraw=True),
        ]
        ask = html.Summary(say("source_remove"), className="button")
        parts += [
            command(f"source_{action}", action, source=source.id),
            html.Details([ask, html.Div(removals, className="row")], className="removal"),
        ]
    return html.Div(parts, className="row")
