"""A route worked out on the map, and how each stretch of a notice lies to it."""

from collections.abc import Iterator, Sequence
from copy import copy
from functools import cache

import shapely
from shapely.geometry.base import BaseGeometry

from index_svc import footprint
from index_svc.routes.corridor import Contact, Corridor
from index_svc.routes.roads import Road, known_ids, read_roads
from index_svc.routes.vehicles import check_vehicle, holds_for
from xunlu.cities import Cities, City
from xunlu.client import Client
from xunlu.errors import InvalidInputError, NotFoundError
from xunlu.places import city_code, is_rough, mentions_of
from xunlu.routes import read_geometry
from xunlu.v1 import route_pb2 as why
from xunlu.v1 import tetrad_pb2 as pb
from xunlu.v1.geo_pb2 import GetPlaceRequest, ListDivisionsRequest
from xunlu.v1.index_pb2 import Filter

MAX_ROADS = 200
MAX_ROAD_CHARACTERS = 200
MAX_RADIUS = 100_000
POINT_RADIUS = 500
RADIUS = 50
ROAD_RADIUS = 20
"""Metres. A listed road has the gazetteer's own line, and needs no allowance for a hand."""

Grounds = set[why.Ground.ValueType]

_THROUGH = (pb.KIND_UNSPECIFIED, pb.KIND_ROAD, pb.KIND_BRIDGE, pb.KIND_TUNNEL, pb.KIND_DIVISION)


class Course:
    def __init__(self, route: why.Route, client: Client) -> None:
        typed = list(dict.fromkeys(filter(None, map(str.strip, route.roads))))
        _check(route, typed)
        self.route = route = copy(route)
        self._client = client
        self._corridors: list[Corridor] = []
        self._road_contact = cache(self._contact_of_road)
        self._contacts: dict[tuple[object, ...], Contact] = {}
        # Thousands of notices share a few divisions.
        self.avoids = cache(self._avoids)
        self._is_in_cities = cache(lambda code: any(city.overlaps(code) for city in self._cities))
        self._divisions: dict[str, City] = {}
        self._counties: set[str] = set()
        if route.geometry:
            shape = read_geometry(route.geometry)
            route.radius = route.radius or (RADIUS if shape.length else POINT_RADIUS)
            self._add(shape, route.radius)
            if not self._divisions:
                raise InvalidInputError("The route lies outside China. Longitude comes first.")
        within = [Cities(client, [route.city])[route.city]] if route.city.strip() else self._cities
        self.roads = [road for text in typed for road in read_roads(client, text, within)]
        self._add_roads()

    @property
    def cities(self) -> list[str]:
        return [city.name for city in self._cities]

    @property
    def _cities(self) -> list[City]:
        return list(self._divisions.values())

    def _avoids(self, adcode: str) -> bool:
        """Whether the route is known to keep out of a division."""
        inside = map(City(adcode=adcode).overlaps, self._counties)
        return bool(self._counties) and not any(inside)

    def filters(self) -> list[Filter]:
        """Between them they find every notice that may bear on the route."""
        provinces = sorted({code[:2] for code in self._divisions})
        boxes = (corridor.bounds for corridor in self._corridors)
        return [
            *(Filter(city=province) for province in provinces),
            *(Filter(box=pb.Box(west=w, south=s, east=e, north=n)) for w, s, e, n in boxes),
            *(Filter(road=key) for key in {key for road in self.roads for key in road.keys}),
        ]

    def bearing(self, tetrad: pb.Tetrad) -> list[int]:
        """The impacts that place and vehicle cannot rule out, whatever their time."""
        return [
            index
            for index, impact in enumerate(tetrad.context.impacts)
            if holds_for(impact, self.route.vehicle) is not False
            and any(self.stretches(tetrad, impact))
        ]

    def stretches(
        self, tetrad: pb.Tetrad, impact: pb.Impact
    ) -> Iterator[tuple[int | None, Grounds]]:
        """Each mention of an impact that cannot be ruled out by place, with the reasons."""
        places = footprint.places_of(tetrad, impact)
        found: list[tuple[int | None, pb.Place | None]] = [
            (place.mention if place.HasField("mention") else None, place) for place in places
        ]
        found += [
            (each, None) for each in set(impact.mentions).difference(*map(mentions_of, places))
        ]
        for mention, where in found or [(None, None)]:
            if grounds := self._grounds(tetrad, mention, where):
                yield mention, grounds

    def _grounds(self, tetrad: pb.Tetrad, mention: int | None, place: pb.Place | None) -> Grounds:
        adcode = place.divisions[-1].adcode if place and place.divisions else tetrad.location.adcode
        names = footprint.road_names(tetrad, mention) if self.roads and mention is not None else ()
        named = [
            (road, here)
            for road in self.roads
            if not road.keys.isdisjoint(names) and (here := road.is_at(adcode)) is not False
        ]
        if place and not is_rough(place):
            return self._placed(place, named)
        if named and mention is not None:
            is_edge = tetrad.context.mentions[mention].HasField("boundary")
            return _by_name(named, sure=not is_edge)
        ids = known_ids(tetrad, mention) if mention is not None and self._corridors else []
        if contact := max(map(self._road_contact, ids), default=Contact.APART):
            if contact is Contact.ON:
                return {why.GROUND_SAME_ROAD, why.GROUND_EXTENT_UNKNOWN}
            return {why.GROUND_NEARBY, why.GROUND_UNPLACED}
        return {why.GROUND_UNPLACED} if adcode and self._is_in_cities(adcode) else set()

    def _placed(self, place: pb.Place, named: Sequence[tuple[Road, bool | None]]) -> Grounds:
        contact = self._contact(place)
        if place.precision == pb.PRECISION_AREA:
            named = []  # its edges are not affected beyond it
        if contact is Contact.ON or (contact and any(road.whole for road, _ in named)):
            return {why.GROUND_ON_ROUTE} | ({why.GROUND_SAME_ROAD} if named else set())
        # Where both are on the map and apart, this is another part of the road, or a namesake.
        if undecided := [
            (road, here)
            for road, here in named
            if not (here and road.places) or (road.whole and road.is_national)
        ]:
            return _by_name(undecided)
        return {why.GROUND_NEARBY} if contact else set()

    def _contact(self, place: pb.Place) -> Contact:
        """A city's notices name the same few roads again and again."""
        key = place.geometry, place.lon, place.lat, place.kind, place.grade
        if key not in self._contacts:
            self._contacts[key] = self._measure(place)
        return self._contacts[key]

    def _measure(self, place: pb.Place) -> Contact:
        shape = _shape(place)
        # A spot on an expressway may be above the route, and a stop or a bus line beside it.
        is_spot_above = place.grade == pb.GRADE_EXPRESSWAY and not shape.length
        wayside = is_spot_above or place.kind not in _THROUGH
        contacts = (each.contact(shape, wayside=wayside) for each in self._corridors)
        return max(contacts, default=Contact.APART)

    def _contact_of_road(self, place_id: str) -> Contact:
        try:
            return self._contact(self._client.geo.GetPlace(GetPlaceRequest(id=place_id)).place)
        except NotFoundError:  # its file has been removed since the notice was placed
            return Contact.APART

    def _add_roads(self) -> None:
        shapes = [_shape(place) for road in self.roads for place in road.places]
        if shapes:
            self._add(shapely.GeometryCollection(shapely.get_parts(shapes).tolist()), ROAD_RADIUS)
        for city in (city for road in self.roads for city in road.within if city.adcode):
            self._divisions.setdefault(city_code(city.adcode) or city.adcode, city)

    def _add(self, shape: BaseGeometry, radius: float) -> None:
        corridor = Corridor(shape, radius)
        self._corridors.append(corridor)
        request = ListDivisionsRequest(geometry=shapely.to_geojson(corridor.outline))
        for place in self._client.geo.ListDivisions(request).places:
            self._counties.add(place.id)
            for division in place.divisions:
                if city_code(division.adcode) == division.adcode:
                    self._divisions[division.adcode] = City(division.name, division.adcode)


def _check(route: why.Route, roads: Sequence[str]) -> None:
    if not (route.geometry or roads):
        raise InvalidInputError("A route needs roads, or a line, an area or a point.")
    if len(roads) > MAX_ROADS or any(len(road) > MAX_ROAD_CHARACTERS for road in roads):
        raise InvalidInputError(
            f"A route may list {MAX_ROADS} roads, each of up to {MAX_ROAD_CHARACTERS} characters."
        )
    if not 0 <= route.radius <= MAX_RADIUS:
        raise InvalidInputError(f"The radius must be from 0 to {MAX_RADIUS:,} metres.")
    check_vehicle(route.vehicle)


def _by_name(named: Sequence[tuple[Road, bool | None]], *, sure: bool = True) -> Grounds:
    if sure and any(road.whole and here for road, here in named):
        return {why.GROUND_SAME_ROAD}
    return {why.GROUND_SAME_ROAD, why.GROUND_EXTENT_UNKNOWN}


def _shape(place: pb.Place) -> BaseGeometry:
    if place.geometry:
        return shapely.from_geojson(place.geometry)
    return shapely.Point(place.lon, place.lat)
