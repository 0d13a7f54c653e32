"""Reverse geocoding: what is at a point, and what a shape touches."""

import shapely

from geo_svc.basemap import MAX_ENTRIES, MAX_ZOOM
from geo_svc.divisions.boundaries import division_at, divisions_under
from geo_svc.formats.shapes import coordinate_fault
from geo_svc.gazetteer.store import Gazetteer
from geo_svc.places import division_place, entry_place
from geo_svc.roads.plane import Plane, metres_between
from xunlu.errors import InvalidInputError
from xunlu.limits import MIB
from xunlu.shapes import from_geojson
from xunlu.v1.tetrad_pb2 import Location, Place

NEARBY_METRES = 200.0
MAX_GEOMETRY_CHARACTERS = 4 * MIB


def reverse_geocode(gazetteer: Gazetteer, lon: float, lat: float) -> Location:
    if not (-180 <= lon <= 180 and -90 <= lat <= 90):
        raise InvalidInputError(
            f"({lon}, {lat}) is not a longitude from -180 to 180 and a latitude from -90 to 90."
        )
    point = shapely.Point(lon, lat)
    division = division_at(point)
    if not division or not division.city:
        return Location()
    plane = Plane(point)
    reach = plane.degrees(plane.metres(point).buffer(NEARBY_METRES)).bounds
    around = list(gazetteer.around(reach, MAX_ZOOM, MAX_ENTRIES))
    distances = {entry.id: metres_between(point, entry.geometry) for entry in around}
    around.sort(key=lambda entry: distances[entry.id])
    nearby = [entry_place(entry) for entry in around if distances[entry.id] <= NEARBY_METRES]
    return Location(
        city=division.city.name, adcode=division.adcode, places=[*nearby, division_place(division)]
    )


def divisions_touching(geojson: str) -> list[Place]:
    if len(geojson) > MAX_GEOMETRY_CHARACTERS:
        raise InvalidInputError(f"The geometry is over {MAX_GEOMETRY_CHARACTERS // MIB} MiB long.")
    geometry = from_geojson(geojson)
    if geometry is None or geometry.is_empty:
        raise InvalidInputError("The geometry is not GeoJSON, or is empty.")
    if fault := coordinate_fault(geometry, "The geometry"):
        raise InvalidInputError(f"{fault.fault}.")
    return [division_place(each) for each in divisions_under(shapely.make_valid(geometry))]
