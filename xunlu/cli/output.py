"""Printing. Crawled text stays text: it carries neither markup nor terminal escapes."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import click
from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message

from xunlu.plain import plain


def tell(message: str) -> None:
    """Say something to the user that is not a result."""
    click.echo(plain(message), err=True)


def json_form(message: Message) -> dict[str, Any]:
    """Protobuf's JSON mapping with the proto field names, and with zeros and empty lists."""
    return MessageToDict(
        message, preserving_proto_field_name=True, always_print_fields_with_no_presence=True
    )


def print_json(value: dict[str, Any]) -> None:
    """Print one line of JSON, in UTF-8 whatever the locale."""
    click.echo(json.dumps(value, ensure_ascii=False).encode())


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Print columns that line up though Chinese characters are twice as wide. Nothing is cut."""
    from rich.cells import cell_len, set_cell_size

    lines = [header, *([plain(cell) for cell in row] for row in rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        text = "  ".join(map(set_cell_size, line, widths)).rstrip()
        click.secho(text, bold=line is header or None)


def print_facts(facts: Mapping[str, str]) -> None:
    """Print each fact that is known beside its label."""
    width = max(map(len, facts)) + 2
    for label, fact in facts.items():
        if fact:
            click.echo(plain(f"{label:<{width}}{fact}"))
