"""A figure beside what it is of."""

import click


def report(what: str, figure: str) -> None:
    click.echo(f"{what:<44}{figure}")
