"""One tetrad {ID, TC, SC, LC}, above the text that it was read from."""

import json
from collections.abc import Iterator
from datetime import datetime
from typing import Any
from urllib.parse import urlencode

from dash import html

from frontend.captions import state_badge
from frontend.detail.context import context
from frontend.detail.evidence import Evidence
from frontend.detail.location import location, popup
from frontend.elements import attributes, source_link
from frontend.reposts import other_sources, read_original
from frontend.scores import score_table
from frontend.words import listed, phrases, say
from xunlu.states import notice_state
from xunlu.v1 import tetrad_pb2 as pb
from xunlu.v1.index_pb2 import GetTetradResponse

MAX_CHARACTERS = 200_000


def card(found: GetTetradResponse, now: datetime) -> html.Article:
    tetrad, evidence = found.tetrad, Evidence()
    topic, words = tetrad.topic, phrases()
    facts = [
        state_badge(tetrad, notice_state(tetrad, now)),
        evidence.field(words.published(tetrad), "from-time", [tetrad.context.published_span]),
        source_link(topic.url, in_full=True),
    ]
    parts = [
        html.P(facts, className="row muted"),
        read_original(topic),
        *_amendments(tetrad),
        _tetrad(tetrad, evidence, now),
        other_sources(found.reposts),
        score_table(found, opened=True) if found.explanation.terms else None,
        html.P(say("china_time"), className="muted"),
    ]
    original = _original(tetrad, evidence)
    return closable(words.heading(tetrad), html.Div(parts, className="view"), original)


def closable(heading: str, *children: Any) -> html.Article:
    close = html.Button("✕", className="close", **attributes(aria_label=say("close")))
    return html.Article(
        [html.Header([html.H2(heading), close]), *children],
        className="detail",
        **attributes(aria_label=say("detail")),
    )


def _tetrad(tetrad: pb.Tetrad, evidence: Evidence, now: datetime) -> html.Dl:
    topic = tetrad.topic
    subject = [
        phrases().category(tetrad),
        say(pb.Grade.Name(topic.grade)),
        listed(topic.lines),
        say("detail_relevance", relevance=topic.relevance),
    ]
    parts: dict[str, Any] = {
        "sc": context(tetrad, evidence, now),
        "lc": [html.P(line) for line in location(tetrad)],
        "tc": listed(subject, "dot"),
        "id": html.Code(tetrad.id),
    }
    return html.Dl(
        [
            html.Div([html.Dt([html.B(key.upper()), say(f"detail_{key}")]), html.Dd(part)])
            for key, part in parts.items()
        ]
    )


def _amendments(tetrad: pb.Tetrad) -> Iterator[html.P]:
    """A link to each notice that changes this one, and to each that this one changes."""
    impacts, words = tetrad.context.impacts, phrases()
    changes: dict[str, list[str]] = {}
    later = {}
    for impact in impacts:
        for link in impact.amendments:
            later[link.id] = link
            changes.setdefault(link.id, []).append(words.change(tetrad, impact, link))
    for link in later.values():
        lead = listed([say("detail_amended_by"), listed(changes[link.id], "semicolon")], "dot")
        yield _link(lead, link, "note warning")
    for link in {link.id: link for impact in impacts for link in impact.amends}.values():
        yield _link(say("detail_lifts" if link.lifts else "detail_extends"), link, "note")


def _link(lead: str, link: pb.Amendment, style: str) -> html.P:
    day = phrases().date(link.published) if link.HasField("published") else ""
    anchor = html.A(
        listed([link.title or link.id, day], "dot"),
        href="?" + urlencode({"id": link.id}),
        **attributes(data_notice=link.id),
    )
    return html.P([html.B(lead), anchor], className=f"amendment {style}")


def _original(tetrad: pb.Tetrad, evidence: Evidence) -> html.Section:
    """assets/detail.js draws the text, since a component for each mark would be slow."""
    topic = tetrad.topic
    drawn = {
        "id": tetrad.id,
        "title": evidence.runs(topic.title, in_title=True),
        "text": evidence.runs(topic.text[:MAX_CHARACTERS], in_title=False),
        "popup": popup(tetrad),
    }
    is_cut = len(topic.text) > MAX_CHARACTERS
    hint = say("detail_text_cut", count=MAX_CHARACTERS) if is_cut else say("detail_text_hint")
    more = attributes(
        aria_label=say("detail_text"), data_drawn=json.dumps(drawn, ensure_ascii=False)
    )
    return html.Section(
        [
            html.H3([say("detail_text"), html.Span(hint, className="muted")], className="heading"),
            html.Div(id="words", lang="zh-CN", role="region", tabIndex=0, **more),
        ]
    )
