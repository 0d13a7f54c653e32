"""Finding the notices that may bear on a route. Too many only cost time; one too few is a fault."""

import math
from collections.abc import Iterator

from google.protobuf.timestamp_pb2 import Timestamp

from index_svc.filters import NOWHERE
from index_svc.index import Index
from index_svc.routes.course import Course
from index_svc.routes.timing import OVERRUN_SECONDS
from xunlu.v1.index_pb2 import Filter, Interval
from xunlu.v1.tetrad_pb2 import Tetrad


def candidates(course: Course, index: Index, start: float, end: float) -> Iterator[Tetrad]:
    times = Interval(
        start=Timestamp(seconds=math.floor(start - OVERRUN_SECONDS)),
        end=Timestamp(seconds=math.ceil(end)),
    )
    numbers = []
    for wanted in course.filters():
        wanted.in_force.CopyFrom(times)
        numbers += index.newest(wanted, undated=True)
    if course.cities:
        numbers += index.newest(Filter(city=NOWHERE, in_force=times))
    return index.outlines(numbers)
