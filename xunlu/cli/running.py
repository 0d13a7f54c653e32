"""The commands that run services until they are stopped."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import click
import msgspec

from xunlu.cli import advice
from xunlu.cli.output import tell
from xunlu.errors import UnavailableError, XunluError
from xunlu.serving import process
from xunlu.settings import GRPC_SERVICES, SERVICES, Service, Settings
from xunlu.stack import Lease, lease

_PORT = click.IntRange(0, 65535)
page_port = click.option("--port", type=_PORT, help="The page's port [8050, or a free one].")


@click.command()
@page_port
@click.pass_obj
def up(settings: Settings, port: int | None) -> None:
    """They run until Ctrl-C. Other commands on the same data directory use them."""
    with whole_stack(settings, port) as held:
        for service in GRPC_SERVICES:
            tell(f"{service:<8} {held.addresses[service]}")
        with suppress(XunluError), held.client() as client:
            advice.on_empty(client)


@click.command()
@click.argument("name", type=click.Choice(SERVICES), metavar="NAME")
@click.option("--port", type=_PORT, help="The port to listen on.")
@click.pass_obj
def serve(settings: Settings, name: Service, port: int | None) -> None:
    """NAME is nlp, geo, index, crawler or frontend.

    It finds the others at their usual ports, or at XUNLU_NLP_ADDRESS and the like.
    """
    command = process.command(name)
    os.execve(command[0], command, _with_port(settings, name, port).environment())


@contextmanager
def whole_stack(settings: Settings, port: int | None) -> Iterator[Lease]:
    """Start all five services, run the block, print the page's address and wait for Ctrl-C."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number == signal.SIGINT or signal.getsignal(number) != signal.SIG_IGN:  # nohup
            signal.signal(number, signal.default_int_handler)
    settings = _with_port(settings, "frontend", port)
    with suppress(KeyboardInterrupt), lease(settings, SERVICES, lasting=True) as held:
        yield held
        click.echo(f"Xunlu is at http://{held.addresses['frontend']}/")
        tell(f"Press Ctrl-C to stop. Data and logs are in {settings.directory}")
        held.wait()
        raise UnavailableError("The services were stopped from outside.")


def _with_port(settings: Settings, service: Service, port: int | None) -> Settings:
    if port is None:
        return settings
    return msgspec.structs.replace(settings, **{f"{service}_port": port})
