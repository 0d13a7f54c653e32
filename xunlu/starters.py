"""Government sites to start from, for a user who knows of none."""

import tomllib
from importlib.resources import files
from typing import NamedTuple


class Starter(NamedTuple):
    """A government site that is said to publish notices. Nobody has checked that it does."""

    url: str
    name: str
    place: str
    adcode: str


def starters() -> list[Starter]:
    places = tomllib.loads(files("xunlu").joinpath("data/starters.toml").read_text("utf-8"))
    return [
        Starter(url, name, place, adcode)
        for adcode, named in places.items()
        for place, sites in named.items()
        for url, name in sites.items()
    ]
