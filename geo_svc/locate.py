"""A tetrad's location: first its division, then each of its mentions there."""

from collections.abc import Iterator, Mapping

from geo_svc.choosing.clues import find_clues
from geo_svc.choosing.verdict import choose, read_hint
from geo_svc.divisions.table import Division, divisions
from geo_svc.gazetteer.store import Gazetteer
from geo_svc.mentions.enclosures import areas, bounded_area, whole_districts
from geo_svc.mentions.known import known_name
from geo_svc.mentions.lookup import Lookup, Match
from geo_svc.mentions.naming import Naming
from geo_svc.mentions.placer import MentionPlacer, unknown_place
from geo_svc.mentions.unseen import unseen_places
from geo_svc.mentions.wording import Wording, named_division
from geo_svc.places import division_place
from xunlu.v1.tetrad_pb2 import Fallback, Kind, Location, Mention, Place, Role, Tetrad

_Addresses = Mapping[tuple[bool, int], Division]
"""The division whose address ends at each offset of the title (true) or the text."""


def locate(gazetteer: Gazetteer, tetrad: Tetrad) -> Location:
    document = _Document(gazetteer, tetrad)
    location = Location(city_hint=tetrad.location.city_hint)
    clues = find_clues(tetrad)
    hint = read_hint(location.city_hint) if location.city_hint else None
    division, meanings = choose(clues, hint, roads_in=document.names_known_in)
    addresses = {
        (clue.in_title, end): meanings[clue.name]
        for clue in clues
        if clue.name in meanings
        for end in clue.address_ends
    }
    wheres = [division and _address(each, addresses, division) for each in document.mentions]
    for number, (mention, where) in enumerate(zip(document.mentions, wheres, strict=True)):
        if known := known_name(number, mention, document.named(number, where)):
            location.known_names.append(known)
    if division:
        places = document.places(division, [where or division for where in wheres])
        location.places.extend(_main_first(list(places), division))
        location.city = division.city.name if division.city else ""
        location.adcode = location.places[0].divisions[-1].adcode
    return location


class _Document:
    """One tetrad, and what has been looked up for it in each city."""

    def __init__(self, gazetteer: Gazetteer, tetrad: Tetrad) -> None:
        self.mentions = list(tetrad.context.mentions)
        self._gazetteer = gazetteer
        self._tetrad = tetrad
        self._wording = Wording(tetrad)
        self._placers: dict[Division, MentionPlacer] = {}

    def names_known_in(self, division: Division) -> int:
        placer = self._placer(division)
        return placer.naming.count_known(division) if placer else 0

    def named(self, number: int, where: Division | None) -> Match | None:
        placer = self._placer(where) if where else None
        return placer.naming.named(number, where) if placer and where else None

    def places(self, division: Division, wheres: list[Division]) -> Iterator[Place]:
        """A place for everything affected, and for each detour and landmark that has one."""
        yield from whole_districts(self._tetrad, self._wording, division)
        bounded = {edges[0]: edges for edges in areas(self.mentions)}
        for number, (mention, where) in enumerate(zip(self.mentions, wheres, strict=True)):
            if number in bounded:
                found = self._area(bounded[number], where)
            else:
                found = {} if mention.HasField("boundary") else {number: self._place(number, where)}
            for index, place in found.items():
                place.mention, place.role = index, self.mentions[index].role
                if place.role == Role.ROLE_AFFECTED or not place.fallback:
                    yield place
        if placer := self._placer(division):
            yield from unseen_places(placer.naming.lookup, self._tetrad, self._wording, division)

    def _place(self, number: int, where: Division) -> Place:
        if placer := self._placer(where):
            return placer.place(number, where)
        return unknown_place(self.mentions[number], where)

    def _area(self, edges: list[int], where: Division) -> dict[int, Place]:
        matches = [self.named(number, where) for number in edges]
        roads = [match.entry if match else None for match in matches]
        if area := bounded_area([self.mentions[number] for number in edges], roads, where):
            area.edges.extend(edges)
            return {edges[0]: area}
        why = Fallback.FALLBACK_PART_NOT_FOUND if any(roads) else Fallback.FALLBACK_UNKNOWN_NAME
        return {number: division_place(where, why) for number in edges}

    def _placer(self, division: Division) -> MentionPlacer | None:
        """The placer for a division's city; none for a province, or if nothing there is mapped."""
        if not ((city := division.city) and self._gazetteer.has_entries(city)):
            return None
        if city not in self._placers:
            naming = Naming(Lookup(self._gazetteer, city), self.mentions, self._wording)
            self._placers[city] = MentionPlacer(naming, self.mentions, self._wording)
        return self._placers[city]


def _address(mention: Mention, addresses: _Addresses, default: Division) -> Division:
    """The division written beside the mention, if that adds to what the document says."""
    city = default.city or default
    before = (addresses.get((span.in_title, span.start)) for span in mention.spans)
    for written in (named_division(mention.stretch, city), *before):
        if written and written.city and written not in default.lineage:
            return written
    # 桂林至阳朔段 is not in 阳朔县, though that is the smallest division named.
    ends = {named_division(end, city) for end in (mention.from_name, mention.to_name)}
    return city if ends - {None, default} else default


def _main_first(places: list[Place], division: Division) -> list[Place]:
    """The first affected place in the city leads: a road before a bus line, a fallback last."""

    def rank(place: Place) -> tuple[bool, bool, bool]:
        city = divisions()[place.divisions[-1].adcode].city
        can_lead = place.role == Role.ROLE_AFFECTED and city is division.city
        return not can_lead, bool(place.fallback), place.kind == Kind.KIND_BUS_LINE

    places.sort(key=rank)
    if not places or rank(places[0])[0]:
        places.insert(0, division_place(division))
        places[0].role = Role.ROLE_AFFECTED
    return places
