"""Crawled text made safe to print: it can neither begin a line nor send a terminal an escape."""

import re

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")


def plain(text: str) -> str:
    """The text on one line, safe to print on a terminal."""
    return _CONTROLS.sub(" ", text)
