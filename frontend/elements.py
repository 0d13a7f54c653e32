"""Elements that several parts of the page use."""

from typing import Any

from dash import html

from frontend.guards import link_host
from frontend.words import say


def attributes(**values: object) -> dict[str, Any]:
    """Attributes whose names Python cannot spell: aria_label gives aria-label."""
    return {name.replace("_", "-"): value for name, value in values.items()}


def source_link(url: str, *, in_full: bool = False) -> html.A | html.Span:
    if not (host := link_host(url)):
        return html.Span(say("no_source"))
    label = say("source", host=host) if in_full else host
    return html.A(label, href=url, target="_blank", rel="noopener noreferrer", className="source")


def search_link(label: Any, address: str, **options: Any) -> html.A:
    """A link to another address, which assets/controls.js follows without reloading the page."""
    classes = f"go {options.pop('className', '')}".strip()
    return html.A(label, href=address, className=classes, **options)


def field(word: str, control: Any) -> html.Label:
    return html.Label([html.Span(say(word)), control], className="field")
