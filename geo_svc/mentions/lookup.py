"""What a name means in one city. No key is asked of the gazetteer twice for a document."""

from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from itertools import chain
from typing import NamedTuple

from geo_svc.divisions.table import Division
from geo_svc.gazetteer.entry import STOPS, Entry
from geo_svc.gazetteer.joining import STREET_GAP_DEGREES, clusters, merge
from geo_svc.gazetteer.store import Gazetteer
from geo_svc.mentions.spellings import halves, parts, segments, spellings, tails, wholes
from xunlu.v1.tetrad_pb2 import Kind

PART_GAP_DEGREES = 0.006
"""The parts of a street connect, give or take a square or a bridge with a name of its own."""

LINES = frozenset({Kind.KIND_BUS_LINE, Kind.KIND_METRO_LINE})
WAYS = frozenset({Kind.KIND_ROAD, Kind.KIND_BRIDGE, Kind.KIND_TUNNEL, Kind.KIND_INTERCHANGE})

_UNLIKE = {
    Kind.KIND_ROAD: LINES | STOPS,
    Kind.KIND_TOLL_STATION: LINES | STOPS | {Kind.KIND_ROAD},
    **dict.fromkeys(STOPS, LINES | {Kind.KIND_ROAD, Kind.KIND_TOLL_STATION}),
}


class Fit(Enum):
    """How much of an entry a name covers."""

    SAME = 0
    OVERLAP = 1
    """The map has only the whole of it, or only one part: its junctions hold, not its extent."""


class Match(NamedTuple):
    """One thing that a name may mean: an entry, or several joined."""

    entry: Entry
    ids: tuple[str, ...]
    fit: Fit = Fit.SAME


class Lookup:
    def __init__(self, gazetteer: Gazetteer, city: Division) -> None:
        self.city = city
        self._gazetteer = gazetteer
        self._has_streets = gazetteer.has_roads(city)
        self._entries: dict[str, list[Entry]] = {}
        self._matches: dict[tuple[str, Kind.ValueType, bool], list[Match]] = {}

    def prepare(self, names: Iterable[str], keys: Iterable[str] = ()) -> None:
        """Fetch the names and keys in one query, and what is like the unknown names in another."""
        spelled = [spellings(name, self.city) for name in names]
        wanted = [key for keys_of_name in spelled for key in keys_of_name]
        if self._has_streets:
            wanted += [key for own, *_ in spelled for key in (*halves(own), *segments(own))]
        self._fetch([*wanted, *keys])
        unknown = [self._plain(each) for each in spelled if not any(map(self._entries.get, each))]
        self._fetch(key for name in unknown for key in chain(*self._likenesses(name)))

    def exactly(self, key: str, kind: Kind.ValueType = Kind.KIND_UNSPECIFIED) -> list[Match]:
        """What a key that has been prepared names."""
        entries = self._entries.get(key)
        return _joined(_of_kind(entries, kind), STREET_GAP_DEGREES) if entries else []

    def meanings(self, name: str, kind: Kind.ValueType) -> Iterator[list[Match]]:
        """The rivals for a name: first as it is written, and then more loosely."""
        if not name:
            return
        for loosely, find in ((False, self._closely), (True, self._loosely)):
            if (name, kind, loosely) not in self._matches:
                self._matches[name, kind, loosely] = find(spellings(name, self.city), kind)
            if matches := self._matches[name, kind, loosely]:
                yield matches

    def _closely(self, keys: Sequence[str], kind: Kind.ValueType) -> list[Match]:
        self._fetch(keys)
        same = next(filter(None, (self.exactly(key, kind) for key in keys)), [])
        if not same or same[0].entry.kind != Kind.KIND_ROAD:
            return same
        if pieces := self._ways(segments(keys[0])):
            streets = _streets(same[0].entry.name, [*self._ways(keys), *pieces])
            own = {each for match in same for each in match.ids}
            same = [
                each._replace(fit=Fit.SAME) for each in streets if own.intersection(each.ids)
            ] or same
        # A county town's 中山路 must not hide the city's 中山北路 and 中山南路.
        if len(split := self._ways(halves(keys[0]))) > 1:
            same += [
                street
                for street in _joined(split, PART_GAP_DEGREES)
                if len(street.ids) > 1 and not any(_connect(street, each) for each in same)
            ]
        return same

    def _loosely(self, keys: Sequence[str], kind: Kind.ValueType) -> list[Match]:
        key = self._plain(keys)
        if kind in LINES:
            return []
        smaller, larger, shorter = self._likenesses(key)
        self._fetch([*smaller, *larger, *shorter])
        if split := self._ways(smaller):
            return _streets(key, [*self._ways(keys), *split])
        if any(self._entries[each] for each in keys):
            return []
        streets = _joined(self._ways(larger), PART_GAP_DEGREES)
        return [street._replace(fit=Fit.OVERLAP) for street in streets] or next(
            filter(None, (self.exactly(tail, kind) for tail in shorter)), []
        )

    def _likenesses(self, key: str) -> tuple[Sequence[str], Sequence[str], Sequence[str]]:
        """The keys of a name's parts, of what it is part of, and of its tails."""
        return (parts(key), wholes(key), tails(key)) if self._has_streets else ((), (), tails(key))

    def _plain(self, keys: Sequence[str]) -> str:
        """A name less the city's in front of it."""
        return min(keys, key=len) if keys[0].startswith(self.city.short_name) else keys[0]

    def _ways(self, keys: Sequence[str]) -> list[Entry]:
        self._fetch(keys)
        found = {entry.id: entry for key in keys for entry in self._entries[key]}
        return [each for each in found.values() if each.kind in WAYS and each.geometry.length]

    def _fetch(self, keys: Iterable[str]) -> None:
        if wanted := {key for key in keys if key not in self._entries}:
            found = self._gazetteer.named(wanted, self.city)
            self._entries |= {key: found.get(key, []) for key in wanted}


def _of_kind(entries: list[Entry], kind: Kind.ValueType) -> list[Entry]:
    """Stops are often named after roads, and toll stations after the same towns as stations."""
    if not kind:
        return entries
    if (same := [entry for entry in entries if entry.kind == kind]) or kind in LINES:
        return same
    return [entry for entry in entries if entry.kind not in _UNLIKE.get(kind, LINES)]


def _streets(name: str, ways: list[Entry]) -> list[Match]:
    """The streets that parts make up. A part that connects with no other is not the whole."""
    ways = list({way.id: way for way in ways}.values())
    names = {way.id: way.name for way in ways}
    return [
        street._replace(entry=street.entry._replace(name=name, other_names=tuple(sorted(called))))
        if len(called := {names[each] for each in street.ids}) > 1
        else street._replace(fit=Fit.OVERLAP)
        for street in _joined(ways, PART_GAP_DEGREES)
    ]


def _connect(one: Match, other: Match) -> bool:
    return one.entry.geometry.distance(other.entry.geometry) <= PART_GAP_DEGREES


def _joined(entries: list[Entry], gap: float) -> list[Match]:
    """Join the entries that are one thing: a road that two files hold, or a street's parts."""
    if len(entries) < 2:
        return [Match(entry, (entry.id,)) for entry in entries]
    matches = []
    for cluster in clusters([entry.geometry for entry in entries], gap):
        members = [entries[number] for number in cluster]
        whole = max(members, key=lambda entry: entry.geometry.length)
        if len(members) > 1:
            under = tuple(dict.fromkeys(each for member in members for each in member.divisions))
            geometry = merge([member.geometry for member in members])
            whole = whole._replace(geometry=geometry, divisions=under)
        matches.append(Match(whole, tuple(member.id for member in members)))
    return matches
