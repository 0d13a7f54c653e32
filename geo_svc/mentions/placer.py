"""Which part of its entry each mention means, and what stands in when that is not known."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

from shapely.geometry.base import BaseGeometry

from geo_svc.divisions.boundaries import boundary
from geo_svc.divisions.table import Division, shared_division
from geo_svc.gazetteer.entry import Entry
from geo_svc.gazetteer.joining import merge
from geo_svc.mentions import parts
from geo_svc.mentions.lookup import LINES, Fit, Match
from geo_svc.mentions.naming import Naming
from geo_svc.mentions.wording import Spot, Wording, named_division, names_a_part, read_spot
from geo_svc.places import division_place, is_spot, stored_place
from geo_svc.roads.bearing import end_of
from geo_svc.roads.section import section
from xunlu.text import fold
from xunlu.v1.tetrad_pb2 import Fallback, Grade, Mention, Place, Precision

_SHORT_ROADS = (Grade.GRADE_UNSPECIFIED, Grade.GRADE_LOCAL)
_STAKE = re.compile(r"[ZY]?K?\d")
_WITHIN = re.compile(r"以[东西南北]")  # 中山中路 + 以东


class Part(NamedTuple):
    """An entry cut down to what a mention means."""

    entry: Entry
    precision: Precision.ValueType | None = None


_Cutter = Callable[[Match], list[Part]]


class MentionPlacer:
    def __init__(self, naming: Naming, mentions: Sequence[Mention], wording: Wording) -> None:
        self.naming = naming
        self._lookup = naming.lookup
        self._mentions = mentions
        self._wording = wording

    def place(self, number: int, division: Division) -> Place:
        """The one place in or by the division that fits the mention, or else a fallback."""
        mention = self._mentions[number]
        meanings = self.naming.meanings(number, division)
        if not (closest := next(meanings, [])):
            return unknown_place(mention, division)
        cut, missing = self._cutter(number)
        found = self._parts(number, closest, cut)
        # A junction that is found bears out a looser reading of the name. An extent cannot.
        if not found and missing == Fallback.FALLBACK_PART_NOT_FOUND:
            found = next(filter(None, (self._parts(number, each, cut) for each in meanings)), [])
        if len(found) == 1:
            return stored_place(*found[0])
        # A stake mark, or the rest of a long road, may lie beyond what was imported.
        runs_on = mention.stakes or mention.grade not in _SHORT_ROADS
        known = [] if runs_on else self.naming.among_neighbours(number, closest)
        why = Fallback.FALLBACK_AMBIGUOUS if found else missing
        return division_place(_whereabouts(known, division), why)

    def _parts(self, number: int, rivals: list[Match], cut: _Cutter) -> list[Part]:
        cuts = {rival.ids: cut(rival) for rival in rivals}
        kept = self.naming.among_neighbours(number, [each for each in rivals if cuts[each.ids]])
        return [part for rival in kept for part in cuts[rival.ids]]

    def _cutter(self, number: int) -> tuple[_Cutter, Fallback.ValueType]:
        """How to cut a road to the part meant, and what it means if that yields nothing."""
        mention = self._mentions[number]
        if (mention.from_name or mention.to_name) and not _is_between_stakes(mention):
            ends = self._wording.ends(mention)
            return lambda road: self._sections(road.entry, *ends), Fallback.FALLBACK_PART_NOT_FOUND
        if other := self.naming.crossing_name(number):
            return (
                lambda road: self._junction(road.entry, mention, other),
                Fallback.FALLBACK_PART_NOT_FOUND,
            )
        return lambda match: self._extent(match, number), Fallback.FALLBACK_UNKNOWN_EXTENT

    def _sections(self, road: Entry, first: Spot, last: Spot) -> list[Part]:
        lines = parts.sections(self._lookup, road, first, last) if road.geometry.length else []
        return [_cut(road, line, Precision.PRECISION_SECTION) for line in lines]

    def _junction(self, road: Entry, mention: Mention, name: str) -> list[Part]:
        spot = read_spot(name)
        if mention.HasField("offset"):
            spot = spot._replace(bearing=mention.offset.bearing, metres=mention.offset.metres)
        found = []
        for point, other in parts.meetings(self._lookup, road, spot):
            if not (moved := parts.shifted([road, other], point, spot)):
                continue
            end, way = moved
            if not (spot.metres and self._wording.runs_from_junction(mention)):
                found.append(_cut(road, end, Precision.PRECISION_JUNCTION))
            elif way is road and (line := section(road.geometry, point, end)):
                found.append(_cut(road, line, Precision.PRECISION_SECTION))
            else:  # the stretch is on the other road, and touches this one only here
                found.append(_cut(road, point, Precision.PRECISION_JUNCTION))
        return found

    def _extent(self, match: Match, number: int) -> list[Part]:
        """A mention with neither ends nor junction: all of the entry, or what its stretch says."""
        mention, entry = self._mentions[number], match.entry
        if is_spot(entry):
            return [Part(entry)] if match.fit is Fit.SAME else []
        longer = self.naming.longer_name(number)
        means_all = entry.kind in LINES or self._wording.means_all(number)
        stretch = fold(mention.stretch)
        if not names_a_part(mention) or (stretch and longer.endswith(stretch)):
            is_whole = means_all and match.fit is Fit.SAME
            return [Part(_within(entry, self._lookup.city) or entry)] if is_whole else []
        if division := named_division(stretch, self._lookup.city):
            inside = _within(entry, division) if means_all and match.fit is Fit.SAME else None
            return [Part(inside, Precision.PRECISION_SECTION)] if inside else []
        spot = read_spot(stretch)
        if not spot.names:
            is_end = spot.bearing is not None and match.fit is Fit.SAME
            points = [end_of(entry.geometry, spot.bearing or 0)] if is_end else []
        elif _WITHIN.search(stretch):
            lines = parts.stretches(self._lookup, entry, spot) if means_all else []
            return [_cut(entry, line, Precision.PRECISION_SECTION) for line in lines]
        elif any(name in self._named_in_text for name in spot.names):
            points = [point for point, _ in parts.meetings(self._lookup, entry, spot)]
        else:
            points = []
        return [_cut(entry, point, Precision.PRECISION_POINT) for point in points]

    @cached_property
    def _named_in_text(self) -> set[str]:
        return {fold(mention.text) for mention in self._mentions}


def unknown_place(mention: Mention, division: Division) -> Place:
    """The place of a name that the gazetteer lacks. No map of a city would have its stakes."""
    if mention.stakes and division.city:
        return division_place(division, Fallback.FALLBACK_UNKNOWN_EXTENT)
    return division_place(division, Fallback.FALLBACK_UNKNOWN_NAME)


def _whereabouts(known: Sequence[Match], division: Division) -> Division:
    """Where a mention that has no place must be: in its road's county, if it has just one."""
    under = [each for match in known if match.fit is Fit.SAME for each in match.entry.divisions]
    shared = shared_division(under)
    return shared if shared and division in shared.lineage else division


def _is_between_stakes(mention: Mention) -> bool:
    return bool(mention.stakes and _STAKE.match(fold(mention.from_name)))


def _cut(entry: Entry, geometry: BaseGeometry, precision: Precision.ValueType) -> Part:
    return Part(entry._replace(geometry=geometry), precision)


def _within(road: Entry, division: Division) -> Entry | None:
    """The part of a road that lies in a division."""
    under = tuple(each for each in road.divisions if division in each.lineage)
    if len(under) == len(road.divisions):
        return road
    inside = road.geometry.intersection(boundary(division)) if under else None
    if not inside or not inside.length:
        return None
    return road._replace(geometry=merge([inside]), divisions=under)
