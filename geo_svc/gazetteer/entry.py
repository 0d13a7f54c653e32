"""One imported road or station."""

from typing import NamedTuple

from shapely.geometry.base import BaseGeometry

from geo_svc.divisions.table import Division
from xunlu.v1 import tetrad_pb2 as pb

STOPS = frozenset({pb.KIND_STATION, pb.KIND_BUS_STOP})


class Entry(NamedTuple):
    id: str
    name: str
    kind: pb.Kind.ValueType
    grade: pb.Grade.ValueType
    geometry: BaseGeometry
    divisions: tuple[Division, ...]
    """The smallest divisions that it touches."""
    other_names: tuple[str, ...] = ()
    """Its numbers and its other, short and former names."""

    @property
    def cities(self) -> set[Division]:
        return {division.city for division in self.divisions if division.city}
