"""Arguments that several commands take."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from xunlu.enums import enum_word
from xunlu.phrases import LANGUAGES

_SEPARATORS = re.compile("[-_ ]")


class Member(click.Choice[str]):
    """A member of a proto enum, typed without its prefix: gcj02 or GCJ-02 for DATUM_GCJ02."""

    def __init__(self, enum: Any) -> None:
        self._numbers = {enum_word(enum, number): number for number in enum.values() if number}
        super().__init__(self._numbers)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        letters = _SEPARATORS.sub("", value.lower())
        word = next((each for each in self._numbers if _SEPARATORS.sub("", each) == letters), value)
        return self._numbers[super().convert(word, param, ctx)]


def typed_text(value: str) -> str:
    """An argument that is text. A terminal set to another encoding hands over stray bytes."""
    try:
        value.encode()
    except UnicodeEncodeError:
        raise ValueError("it is not UTF-8. Set the terminal's encoding to UTF-8.") from None
    return value


files = click.argument(
    "files",
    metavar="FILE...",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, path_type=Path),
)
city_hint = click.option(
    "--city",
    metavar="NAME",
    default="",
    type=typed_text,
    help="The city to assume for texts that name none.",
)
city_filter = click.option(
    "--city", metavar="NAME", default="", type=typed_text, help="A province, city or county."
)
in_language = click.option(
    "--language", "--lang", type=click.Choice(LANGUAGES), default="zh", show_default=True
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def with_parameters(
    parameters: Sequence[Callable[[Callable[..., None]], Callable[..., None]]],
    command: Callable[..., None],
) -> Callable[..., None]:
    """Give a command some options and arguments, in their order."""
    for parameter in reversed(parameters):
        command = parameter(command)
    return command
