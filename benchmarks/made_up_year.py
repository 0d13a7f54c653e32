"""A year of notices up to today, as many as are wanted, made from analysed articles.

Each round of the articles gets its own dates, hosts and a serial number, so that only those which
were reposts still fold. The texts keep their old dates. No map is imported, so half the names that
could not be placed get a made-up street near the seat of their division.
"""

import json
import random
import time
from collections.abc import Iterator, Sequence
from itertools import count

from xunlu.periods import DAY
from xunlu.v1 import tetrad_pb2 as pb
from xunlu.v1.index_pb2 import Entry

DAYS = 365
HOSTS_A_CITY = 3
PLACED_SHARE = 0.5
TOWN_DEGREES = 0.08
STEP_DEGREES = 0.001
POINTS_A_STREET = 12


def made_up_year(articles: Sequence[Entry], now: int | None = None) -> Iterator[Entry]:
    """The same articles and the same `now`, in Unix seconds, give the same notices."""
    now = now or int(time.time())
    for serial in count(1):
        for article in articles:
            entry = Entry()
            entry.CopyFrom(article)
            tetrad, topic = entry.tetrad, entry.tetrad.topic
            tetrad.id += f"-{serial}"
            topic.text += f"\n第{serial}{serial}{serial}号"
            story = f"{serial}{topic.title or topic.text[:30]}"  # reposts share a day
            _move(tetrad.context, now - random.Random(story).randrange(DAYS * DAY))
            chance = random.Random(tetrad.id)
            host = f"s{chance.randrange(HOSTS_A_CITY)}.{tetrad.location.adcode[:4] or 'cn'}.example"
            topic.url = f"https://{host}/{tetrad.id}"
            for place in tetrad.location.places:
                if place.fallback and chance.random() < PLACED_SHARE:
                    _lay_street(place, tetrad.context.mentions[place.mention].text)
            yield entry


def _move(context: pb.Context, published: int) -> None:
    """Move all the dates by whole days, so that hours stay as they were."""
    periods = [period for impact in context.impacts for period in impact.periods]
    times = [getattr(p, end) for p in periods for end in ("start", "end") if p.HasField(end)]
    if not context.HasField("published"):
        context.published.seconds = min((each.seconds for each in times), default=published)
    shift = (published - context.published.seconds) // DAY * DAY
    for each in (context.published, *times):
        each.seconds += shift


def _lay_street(place: pb.Place, name: str) -> None:
    chance = random.Random(f"{place.id}{name}")
    lon, lat = (each + chance.uniform(-1, 1) * TOWN_DEGREES for each in (place.lon, place.lat))
    east, north = chance.choice([(STEP_DEGREES, 0), (0, STEP_DEGREES)])
    line = [(round(lon + n * east, 6), round(lat + n * north, 6)) for n in range(POINTS_A_STREET)]
    place.name, place.precision = name, pb.PRECISION_SECTION
    place.ClearField("fallback")
    place.lon, place.lat = line[POINTS_A_STREET // 2]
    place.geometry = json.dumps({"type": "LineString", "coordinates": line})
    place.box.west, place.box.south, place.box.east, place.box.north = *line[0], *line[-1]
