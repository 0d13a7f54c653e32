"""Nothing goes untimed unless it is named here, with its reason."""

import importlib
import pkgutil
import re
from collections.abc import Iterable, Iterator

import click

import xunlu.v1
from xunlu.cli import main

UNTIMED = {
    "`xunlu gazetteer fetch` (`FetchGazetteer`)": "waits on Overpass, and then is an import",
    "`xunlu migrate`": "needs PostgreSQL, and makes the calls of a restore",
    "`xunlu serve`": "is one of the five processes of a start",
}


def left_out(titles: Iterable[str]) -> list[str]:
    """The commands and calls that no title has in backticks."""
    named = {name for title in (*titles, *UNTIMED) for name in re.findall("`(.+?)`", title)}
    return [name for name in (*_commands(main, "xunlu"), *_calls()) if name not in named]


def _commands(command: click.Command, path: str) -> Iterator[str]:
    if not isinstance(command, click.Group) or command.invoke_without_command:
        yield path
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            if inner := command.get_command(context, name):
                yield from _commands(inner, f"{path} {name}")


def _calls() -> Iterator[str]:
    for module in pkgutil.iter_modules(xunlu.v1.__path__, "xunlu.v1."):
        if module.name.endswith("_pb2"):
            for service in importlib.import_module(
                module.name
            ).DESCRIPTOR.services_by_name.values():
                yield from service.methods_by_name
