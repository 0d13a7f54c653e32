"""The forms that add a source, take a pasted notice and ask about an address."""

from collections.abc import Mapping
from itertools import groupby
from typing import Any

from dash import html

from frontend.elements import attributes
from frontend.views.sources import wording
from frontend.views.sources.controls import labelled, private_box, text_box
from frontend.words import say
from xunlu.limits import MAX_PASTE_CHARACTERS
from xunlu.starters import starters

_INTERVALS = (1_800, 600, 7_200, 21_600, 86_400)
"""Seconds. The first is the default."""


def paste(address: Mapping[str, str]) -> html.Form:
    text = html.Textarea(
        address.get("link"),
        name="text",
        rows=5,
        required=True,
        placeholder=say("paste_text_hint"),
        **attributes(data_most=MAX_PASTE_CHARACTERS),
    )
    date = text_box("published", "paste_date", hint="2026-03-05")
    return _form(
        "paste",
        labelled("paste_text", text),
        html.Div([_city(address), date], className="pair"),
        text_box("url", "paste_url", inputMode="url"),
        private_box(),
    )


def add(address: Mapping[str, str]) -> html.Form:
    intervals = [
        html.Option(say("source_every", duration=wording.duration(seconds)), value=str(seconds))
        for seconds in _INTERVALS
    ]
    every = labelled("add_every", html.Select(intervals, name="interval"))
    return _form(
        "add",
        _address_box("url", "add_url", address),
        html.Div([_city(address), every], className="pair"),
        text_box("name", "add_name"),
        private_box(),
        _starters(),
    )


def why(address: Mapping[str, str]) -> html.Form:
    """Its question goes into the page's address, so that the answer can be linked to."""
    button = html.Button(say("why_submit"), type="submit", className="button primary")
    return html.Form([_address_box("link", "why_url", address), button], className="tool go")


def _form(action: str, *parts: Any) -> html.Form:
    button = html.Button(say(f"{action}_submit"), type="submit", className="button primary")
    return html.Form([*parts, button], className="tool", **attributes(data_action=action))


def _address_box(name: str, word: str, address: Mapping[str, str]) -> html.Label:
    link = address.get("link", "")
    return text_box(name, word, link, "https://", required=True, inputMode="url")


def _city(address: Mapping[str, str]) -> html.Label:
    return text_box("city", "tool_city", address.get("city", ""), say("tool_city_hint"))


def _starters() -> html.Div:
    options = [html.Option(say("add_starters_choose"), value="")]
    for place, sites in groupby(starters(), lambda starter: starter.place):
        options += (
            html.Option(
                f"{place}{say('dot')}{site.name}",
                value=site.url,
                **attributes(data_name=site.name, data_city=site.adcode),
            )
            for site in sites
        )
    choice = labelled("add_starters", html.Select(options, className="starters"))
    return html.Div([choice, html.P(say("add_starters_note"), className="muted")])
