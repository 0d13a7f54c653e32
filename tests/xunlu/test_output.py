import pytest

from xunlu.enums import enum_word
from xunlu.v1 import tetrad_pb2 as pb


@pytest.mark.parametrize(
    ("enum", "number", "word"),
    [
        (pb.Kind, pb.KIND_BUS_STOP, "bus_stop"),
        (pb.RoadPart, pb.ROAD_PART_RAMP, "ramp"),
        (pb.VehicleClass, pb.VEHICLE_CLASS_NON_MOTOR, "non_motor"),
    ],
)
def test_a_member_loses_the_whole_prefix_of_its_enum(enum, number, word):
    assert enum_word(enum, number) == word
