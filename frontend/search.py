"""A search as the page's address holds it, and the request that it makes of the index."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self
from urllib.parse import parse_qsl, urlencode

import msgspec

from xunlu.errors import InvalidInputError
from xunlu.times import parse_interval
from xunlu.v1.index_pb2 import Filter, Order, Ranking, SearchRequest
from xunlu.v1.tetrad_pb2 import Box, Category, Effect, Grade

PAGE_SIZE = 20
NAMED_TIMES = ("now", "today", "tomorrow", "week")
ENUMS: dict[str, Any] = {"category": Category, "effect": Effect, "grade": Grade}
LISTS = (*ENUMS, "district", "source")
"""The filters that take several values, with commas between them."""
FILTERS = ("city", *LISTS, "road", "published", "area")
"""Every filter but the time."""


class Search(msgspec.Struct, frozen=True, omit_defaults=True):
    """Each field is a parameter of the address."""

    q: str = ""
    when: str = ""
    city: str = ""
    category: str = ""
    effect: str = ""
    grade: str = ""
    district: str = ""
    source: str = ""
    road: str = ""
    published: str = ""
    area: str = ""
    ranking: Literal["", "bm25", "classic"] = ""
    order: Literal["", "score", "relevance", "date"] = ""
    page: Annotated[int, msgspec.Meta(ge=1, le=100_000)] = 1
    lang: str = ""

    @classmethod
    def from_address(cls, address: str) -> Self:
        """Read the part of an address from its question mark on.

        >>> Search.from_address("?q=10路&page=2&from=wechat").address(page=3)
        '?q=10%E8%B7%AF&page=3'
        """
        return cls.from_parameters(dict(parse_qsl(address.removeprefix("?"))))

    @classmethod
    def from_parameters(cls, parameters: Mapping[str, str]) -> Self:
        values = {name: value.strip() for name, value in parameters.items() if value.strip()}
        try:
            return msgspec.convert(values, cls, strict=False)
        except msgspec.ValidationError as error:
            raise InvalidInputError(f"Bad address: {error}.") from error

    def address(self, **changes: object) -> str:
        """This search with some changes, on its first page unless they name another."""
        changed = msgspec.structs.replace(self, **{"page": 1, **changes})
        return "?" + urlencode(msgspec.to_builtins(changed), safe=",")

    def chosen(self, name: str) -> list[str]:
        value: str = getattr(self, name)
        return list(filter(None, value.split(",") if name in LISTS else [value]))

    def toggled(self, name: str, value: str) -> str:
        """The address with one value of a filter chosen, or no longer chosen.

        >>> Search(effect="closed").toggled("effect", "diverted")
        '?effect=closed,diverted'
        """
        chosen = self.chosen(name)
        kept = [each for each in chosen if each != value and name in LISTS]
        return self.address(**{name: ",".join(kept if value in chosen else [*kept, value])})

    def unfiltered(self) -> str:
        return self.address(**dict.fromkeys(FILTERS, ""))

    @property
    def time(self) -> str:
        """Unless a time is chosen, a query covers any time and no query means now."""
        return self.when or ("any" if self.q else "now")

    @property
    def first_rank(self) -> int:
        return (self.page - 1) * PAGE_SIZE + 1

    @property
    def filtered(self) -> bool:
        return any(getattr(self, name) for name in FILTERS)

    @property
    def box(self) -> Box | None:
        return parse_box(self.area) if self.area else None

    def request(self) -> SearchRequest:
        return SearchRequest(
            query=self.q,
            filter=self._filter(),
            ranking=Ranking.Value(f"RANKING_{self.ranking.upper() or 'UNSPECIFIED'}"),
            order=Order.Value(f"ORDER_{self.order.upper() or 'UNSPECIFIED'}"),
            page_size=PAGE_SIZE,
            skip=self.first_rank - 1,
        )

    def _filter(self) -> Filter:
        return Filter(
            city=self.city,
            box=self.box,
            in_force=None if self.time == "any" else parse_interval(self.time),
            categories=self._members("category"),
            effects=self._members("effect"),
            grades=self._members("grade"),
            districts=self.chosen("district"),
            sources=self.chosen("source"),
            road=self.road,
            published=parse_interval(self.published) if self.published else None,
        )

    def _members(self, name: str) -> list[Any]:
        known = {key.partition("_")[2].lower(): key for key in ENUMS[name].keys()[1:]}
        if not known.keys() >= set(self.chosen(name)):
            raise InvalidInputError(f"Bad address: {name} is any of {', '.join(known)}.")
        return [known[value] for value in self.chosen(name)]


def parse_box(text: str) -> Box:
    problem = "Bad address: an area is west,south,east,north in degrees."
    try:
        west, south, east, north = map(float, text.split(","))
    except ValueError as error:
        raise InvalidInputError(problem) from error
    if not (-180 <= west <= east <= 180 and -90 <= south <= north <= 90):
        raise InvalidInputError(problem)
    return Box(west=west, south=south, east=east, north=north)
