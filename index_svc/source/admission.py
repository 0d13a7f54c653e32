"""What an entry must be to be stored. Whatever passes, every engine can index."""

from xunlu.errors import InvalidInputError, RefusedError
from xunlu.limits import MAX_MESSAGE_BYTES, MIB
from xunlu.periods import check_period
from xunlu.shapes import from_geojson
from xunlu.v1.index_pb2 import Entry
from xunlu.v1.tetrad_pb2 import Place

MAX_ID_CHARACTERS = 2_000
MAX_ENTRY_BYTES = MAX_MESSAGE_BYTES // 2
_YEARS_1_TO_9999 = range(-62_135_596_800, 253_402_300_800)


def check_entry(entry: Entry) -> None:
    """Raise RefusedError, naming the cause, if the entry cannot be stored."""
    tetrad = entry.tetrad
    if not tetrad.id:
        raise RefusedError("no_id", "The tetrad has no id.")
    if len(tetrad.id) > MAX_ID_CHARACTERS:
        raise RefusedError("bad_id", f"The id is over {MAX_ID_CHARACTERS} characters.")
    if entry.ByteSize() > MAX_ENTRY_BYTES:
        raise RefusedError("too_large", f"The entry is over {MAX_ENTRY_BYTES // MIB} MB.")
    if not abs(tetrad.topic.relevance) <= 1 + 1e-6:  # a cosine may be rounded up
        raise RefusedError("bad_relevance", "The relevance is not between -1 and 1.")
    times = [tetrad.context.published]
    for impact in tetrad.context.impacts:
        for period in impact.periods:
            times += [period.start, period.end]
            try:
                check_period(period)
            except InvalidInputError as error:
                raise RefusedError("bad_period", str(error)) from error
    if any(time.seconds not in _YEARS_1_TO_9999 for time in times):
        raise RefusedError("bad_time", "A time lies outside the years 1 to 9999.")
    for place in tetrad.location.places:
        _check_place(place)


def _check_place(place: Place) -> None:
    name = place.name[:50]
    if not (abs(place.lon) <= 180 and abs(place.lat) <= 90):
        raise RefusedError("bad_place", f"The coordinates of {name!r} are not on the globe.")
    if place.geometry and from_geojson(place.geometry) is None:
        raise RefusedError("bad_place", f"The geometry of {name!r} is not GeoJSON.")
