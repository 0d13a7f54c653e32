"""The `xunlu` command. Results go to stdout and progress to stderr."""

import pkgutil
from typing import Any

import click
from click.exceptions import NoSuchCommand

from xunlu.errors import XunluError

# A command's module loads only when it runs, so that --help does not wait for gRPC.
_COMMANDS = {
    "demo": ("demo:demo", "Crawl the bundled sample site, then serve the page."),
    "up": ("running:up", "Run all five services, and keep the sources current."),
    "serve": ("running:serve", "Run one service."),
    "source": ("sources:source", "Add sites to keep current, and see how each is doing."),
    "crawl": ("intake:crawl", "Crawl sites once and index their traffic pages."),
    "jobs": ("jobs:jobs", "List or cancel the crawls and visits that are running."),
    "why": ("jobs:why", "Say whether a URL is in the index, and why not."),
    "import": ("intake:import_files", "Analyse files and index what is on topic."),
    "analyze": ("intake:analyze", "Print each document's full analysis and store nothing."),
    "reindex": ("intake:reindex", "Read and place everything stored again, with no network."),
    "search": ("search:search", "Search the index."),
    "digest": ("digest:digest", "Sum up what is new, changed, starting and ending."),
    "route": ("route:route", "Check which notices affect a route, and save routes."),
    "export": ("export:export", "Print a search, or every tetrad, as JSON Lines, CSV or GeoJSON."),
    "geocode": ("geocode:geocode", "Say where a text is, or what is at a point."),
    "gazetteer": ("gazetteer:gazetteer", "Fetch, import, look up and remove roads and stations."),
    "train": ("train:train", "Learn your own topic vector from two folders of examples."),
    "backup": ("backup:backup", "Write everything that is stored to one file."),
    "restore": ("backup:restore", "Put back what a backup holds."),
    "migrate": ("backup:migrate", "Copy the data directory's stores to a cluster."),
    "status": ("status:status", "Show each replica, what it holds and how the sources are."),
    "ping": ("status:ping", "Exit with 0 if a service answers at its address."),
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in _COMMANDS and cmd_name not in self.commands:
            where, summary = _COMMANDS[cmd_name]
            command = self.commands[cmd_name] = pkgutil.resolve_name(f"{__name__}.{where}")
            command.help = f"{summary}\n\n{command.help or ''}"
        return self.commands.get(cmd_name)

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        try:
            return super().resolve_command(ctx, args)
        except NoSuchCommand as error:  # click would suggest only those that are loaded
            raise NoSuchCommand(error.command_name, possibilities=_COMMANDS, ctx=ctx) from None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in _COMMANDS.items()])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except XunluError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_Commands)
@click.option("--data-dir", metavar="DIR", help="Where data is kept [~/.local/share/xunlu].")
@click.option("--config", metavar="FILE", help="A TOML file of settings.")
@click.version_option(package_name="xunlu")
@click.pass_context
def main(context: click.Context, data_dir: str | None, config: str | None) -> None:
    """Xunlu (寻路): search Chinese urban traffic information by what, where and when."""
    from xunlu import tracing
    from xunlu.settings import load_settings

    context.with_resource(tracing.request())
    context.obj = load_settings(config, data_dir=data_dir)
