"""The pieces that every list shows of a notice."""

from collections.abc import Iterable

from dash import html

from frontend.elements import attributes, source_link
from frontend.reposts import read_original
from frontend.words import listed, phrases, say
from xunlu.v1 import tetrad_pb2 as pb
from xunlu.v1.index_pb2 import Finding

_SHOWN_IMPACTS = 3
# Gravest first.
TONES = {
    "closed": {pb.EFFECT_CLOSED, pb.EFFECT_SUSPENDED},
    "limited": {
        pb.EFFECT_PARTLY_CLOSED,
        pb.EFFECT_ONE_WAY,
        pb.EFFECT_RESTRICTED,
        pb.EFFECT_DIVERTED,
    },
    "other": {pb.EFFECT_UNSPECIFIED},
    "open": {pb.EFFECT_REOPENED},
}


def tone(impacts: Iterable[pb.Impact]) -> str:
    """The colour of the gravest effect, by its name in the style sheets."""
    effects = {impact.effect for impact in impacts}
    return next((name for name, members in TONES.items() if effects & members), "other")


def state_badge(
    tetrad: pb.Tetrad, state: pb.State.ValueType, impacts: Iterable[pb.Impact] | None = None
) -> html.Span | None:
    if not state:
        return None
    name = pb.State.Name(state).lower().replace("_", "-")
    return html.Span(phrases().state(tetrad, state, impacts), className=f"state-badge {name}")


def impact_lines(
    tetrad: pb.Tetrad, *, in_full: bool, impacts: Iterable[pb.Impact] | None = None
) -> list[html.P]:
    """One line for each impact, so that an effect stands only beside its own roads and times."""
    words, lines = phrases(), {}
    meant = tetrad.context.impacts if impacts is None else impacts
    # A list shows only the first lines, so those that state a measure lead.
    for impact in sorted(meant, key=lambda impact: not impact.effect):
        if details := words.details(tetrad, impact, in_full=in_full):
            effect = words.effect(impact.effect)
            badge = html.B(effect, className=f"badge {tone([impact])}") if effect else None
            lines[effect, details] = html.P([badge, details], className="impact")
    return list(lines.values())


def first_impacts(tetrad: pb.Tetrad, impacts: Iterable[pb.Impact] | None = None) -> list[html.P]:
    lines = impact_lines(tetrad, in_full=False, impacts=impacts)
    if (hidden := len(lines) - _SHOWN_IMPACTS) > 0:
        lines[_SHOWN_IMPACTS:] = [html.P(say("more_impacts", count=hidden), className="muted")]
    return lines


def finding_item(finding: Finding) -> html.Li:
    """A row of a route's answer or of a digest, with only the impacts that matter there."""
    tetrad, words = finding.tetrad, phrases()
    impacts = [tetrad.context.impacts[index] for index in finding.impacts] or None
    grounds = listed(map(words.ground, finding.grounds), "dot")
    facts = listed([words.whereabouts(tetrad), words.published(tetrad)], "dot")
    source = [say("dot"), source_link(tetrad.topic.url)] if tetrad.topic.url else []
    return html.Li(
        [
            html.Button(words.heading(tetrad), className="title"),
            html.P([state_badge(tetrad, finding.state, impacts), grounds], className="grounds"),
            read_original(tetrad.topic),
            *first_impacts(tetrad, impacts),
            html.P([facts, *source], className="muted"),
        ],
        className="hit finding",
        **attributes(data_notice=tetrad.id),
    )
