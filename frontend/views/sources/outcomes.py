"""What the page says of a pasted notice, a refusal or an address that was asked about."""

from datetime import UTC, datetime
from typing import Any

from dash import html

from frontend import atlas, captions, marks
from frontend.access import may_write
from frontend.elements import attributes, search_link, source_link
from frontend.views.sources import wording
from frontend.views.sources.controls import address_of, command, facts
from frontend.words import listed, phrases, say
from xunlu.client import Client
from xunlu.places import main_place
from xunlu.seeds import full_address
from xunlu.states import notice_state
from xunlu.v1 import crawler_pb2 as pb
from xunlu.v1.document_pb2 import Refusal
from xunlu.v1.index_pb2 import GetTetradRequest
from xunlu.v1.tetrad_pb2 import Tetrad


def done(*lines: str) -> html.Div:
    return html.Div([html.P(line) for line in lines if line], className="note done")


def refused(heading: str, refusal: Refusal, *more: Any) -> html.Div:
    parts = [html.B(heading), *wording.explanation(refusal), *more]
    return html.Div(parts, className="note danger")


def pasted(client: Client, answer: pb.PasteNoticeResponse) -> html.Div:
    tetrad = client.index.GetTetrad(GetTetradRequest(id=answer.id)).tetrad
    day = phrases().date(tetrad.context.published)
    impacts = tetrad.context.impacts
    doubts = {
        say("paste_assumed", day=day): answer.date_assumed,
        say("paste_undated"): not any(impact.periods for impact in impacts),
        say("paste_unplaced"): main_place(tetrad) is None,
    }
    buttons = [
        html.Button(say("paste_open"), className="button", **attributes(data_notice=tetrad.id)),
        command("paste_undo", "undo", notice=tetrad.id),
        html.Button(say("paste_another"), className="button quiet another"),
    ]
    return html.Div(
        [
            html.B(say("paste_done")),
            _understood(tetrad),
            *(html.P(words, className="note warning") for words, holds in doubts.items() if holds),
            html.Div(buttons, className="row"),
        ],
        className="pasted",
    )


def not_pasted(request: pb.PasteNoticeRequest, refusal: Refusal) -> html.Div:
    """With the next step as a button, where there is one."""
    heading = say("paste_refused", reason=wording.reason(refusal.reason))
    step: html.Button | html.A
    if refusal.reason == "off_topic":
        step = html.Button(say("paste_keep"), className="button keep")
    elif refusal.reason == "list_page":
        step = _tool_link("tool_add", "add", request.url)
    elif request.text or refusal.reason.startswith(("bad_", "empty", "private_")):
        return refused(heading, refusal)
    else:
        data = attributes(data_instead=request.url)
        step = html.Button(say("paste_instead"), className="button", **data)
    return refused(heading, refusal, step)


def explained(client: Client, typed: str) -> html.Div:
    url = full_address(typed)
    answer = client.crawler.ExplainUrl(pb.ExplainUrlRequest(url=url))
    history = facts(
        {
            "why_fetched": answer.fetched.seconds and wording.moment(answer.fetched),
            "why_due": answer.due.seconds and wording.moment(answer.due),
            "why_referrer": answer.referrer and html.Code(answer.referrer),
        }
    )
    if answer.id:
        tetrad = client.index.GetTetrad(GetTetradRequest(id=answer.id)).tetrad
        return html.Div(
            [html.B(say("why_indexed")), _understood(tetrad), history], className="pasted"
        )
    heading = say("paste_refused", reason=wording.reason(answer.refusal.reason))
    step = _tool_link("why_paste", "paste", url) if may_write() else None
    return refused(heading, answer.refusal, history, step)


def _understood(tetrad: Tetrad) -> html.Div:
    words = phrases()
    about = [words.category(tetrad), words.whereabouts(tetrad), words.published(tetrad)]
    link = [say("dot"), source_link(tetrad.topic.url)] if tetrad.topic.url else []
    return html.Div(
        [
            html.Button(words.heading(tetrad), className="title"),
            captions.state_badge(tetrad, notice_state(tetrad, datetime.now(UTC))),
            *captions.impact_lines(tetrad, in_full=True),
            html.P([listed(about, "dot"), *link], className="muted"),
            atlas.carrier(marks.of_notice(tetrad)),
        ],
        className="hit",
        **attributes(data_notice=tetrad.id),
    )


def _tool_link(word: str, tool: str, url: str) -> html.A:
    return search_link(say(word), address_of(tool=tool, link=url), className="button")
