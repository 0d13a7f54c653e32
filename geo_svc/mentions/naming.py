"""Which entry each of a document's mentions names in one city."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain

import shapely
from shapely.geometry.base import BaseGeometry

from geo_svc.divisions.boundaries import boundary
from geo_svc.divisions.table import Division
from geo_svc.gazetteer.entry import STOPS
from geo_svc.mentions.lookup import LINES, Fit, Lookup, Match
from geo_svc.mentions.pairs import paired_roads
from geo_svc.mentions.wording import Wording
from xunlu.names import name_key
from xunlu.text import fold
from xunlu.v1.tetrad_pb2 import Kind, Mention

NEXT_DOOR_DEGREES = 0.02
"""A district's notice may name a road just over its border, but not one in the next town."""
NEIGHBOURHOOD_DEGREES = 0.02
"""The roads of one notice lie about this near each other."""
MOST_WITNESSES = 20
WITNESS_COUNTIES = 3
"""A road that runs through more counties says nothing of which town is meant."""


class Naming:
    def __init__(self, lookup: Lookup, mentions: Sequence[Mention], wording: Wording) -> None:
        self.lookup = lookup
        self._mentions = mentions
        self._pairs = paired_roads(self._mentions)
        self._tolls = {n for n, each in enumerate(self._mentions) if wording.is_toll_station(each)}
        longer = [wording.longer_names(mention) for mention in self._mentions]
        names = {name for each in self._mentions for name in (each.text, each.route_number) if name}
        lookup.prepare(names, chain(*longer))
        self._longest = [self._longest_of(number, each) for number, each in enumerate(longer)]

    def named(self, number: int, division: Division) -> Match | None:
        """The one road, line or station that a mention names, whatever part of it is meant."""
        matches = self.among_neighbours(number, next(self.meanings(number, division), []))
        return matches[0] if len(matches) == 1 else None

    def longer_name(self, number: int) -> str:
        """The gazetteer's name for a mention, if that takes in more of the text."""
        longest = self._longest[number]
        return longest[0] if longest else ""

    def crossing_name(self, number: int) -> str:
        """The road whose junction with the mention is meant, if any."""
        pair = None if self._longest[number] else self._pairs.get(number)
        return self._mentions[number].junction_name or (pair[1] if pair else "")

    def among_neighbours(self, number: int, rivals: list[Match]) -> list[Match]:
        """Of namesakes, those by the most of the document's other roads."""
        if len(rivals) < 2:
            return rivals
        others = [geometry for each, geometry in self._witnesses if each != number]
        support = [
            sum(
                shapely.dwithin(rival.entry.geometry, other, NEIGHBOURHOOD_DEGREES)
                for other in others
            )
            for rival in rivals
        ]
        return [each for each, count in zip(rivals, support, strict=True) if count == max(support)]

    def count_known(self, division: Division) -> int:
        """How many of the document's names the gazetteer has in a division."""
        return sum(
            any(
                division in each.lineage
                for match in next(self.lookup.meanings(name, kind), [])
                if match.fit is Fit.SAME
                for each in match.entry.divisions
            )
            for name, kind in {(each.text, each.kind) for each in self._mentions}
            if kind not in LINES  # every city has a 1路
        )

    def meanings(self, number: int, division: Division) -> Iterator[list[Match]]:
        """The rivals for a mention in or by a division, closest spelling first."""
        for matches in self._meanings_in_city(number):
            if near := self._in_or_by(division, matches):
                yield near

    def _meanings_in_city(self, number: int) -> Iterator[list[Match]]:
        mention = self._mentions[number]
        if number in self._tolls:
            yield from self.lookup.meanings(mention.text[:-1] + "收费站", Kind.KIND_TOLL_STATION)
        elif longest := self._longest[number]:
            yield longest[1]
        elif pair := self._pairs.get(number):
            yield from self.lookup.meanings(pair[0], Kind.KIND_ROAD)
        else:
            yield from self.lookup.meanings(mention.text, mention.kind)
            yield from self.lookup.meanings(mention.route_number, mention.kind)

    def _longest_of(self, number: int, longer: list[str]) -> tuple[str, list[Match]] | None:
        """A name in the gazetteer that takes in the mention and more of the text."""
        mention = self._mentions[number]
        if mention.kind in STOPS and number in self._pairs:
            whole = self.lookup.exactly(name_key(mention.text), mention.kind)
            if whole and self._pairs[number][1] in fold(mention.text):
                return mention.text, whole
        for name in longer:
            # 中山路 + 站 is a stop, but 往东 + 中山路 is no stop called 东中山路.
            is_prefixed = name.endswith(fold(mention.text)) and number not in self._pairs
            kind = mention.kind if is_prefixed or mention.kind in LINES else Kind.KIND_UNSPECIFIED
            if matches := self.lookup.exactly(name, kind):
                return name, matches
        return None

    def _in_or_by(self, division: Division, matches: list[Match]) -> list[Match]:
        if division is self.lookup.city:
            return matches
        return [match for match in matches if division in match.entry.divisions] or [
            match
            for match in matches
            if boundary(division).distance(match.entry.geometry) < NEXT_DOOR_DEGREES
        ]

    @cached_property
    def _witnesses(self) -> list[tuple[int, BaseGeometry]]:
        """The mentions that can mean only one entry."""
        witnesses = []
        for number in range(min(len(self._mentions), MOST_WITNESSES)):
            matches = next(self._meanings_in_city(number), [])
            entry = matches[0].entry if len(matches) == 1 else None
            if entry and entry.kind not in LINES and len(entry.divisions) <= WITNESS_COUNTIES:
                witnesses.append((number, entry.geometry))
        return witnesses
