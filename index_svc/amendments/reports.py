"""What a tetrad says of each road: a measure, its extension or its lifting."""

import hashlib
import math
import zlib
from collections import defaultdict
from collections.abc import Iterator

import msgspec

from index_svc.amendments.changes import Change, read_change, sentence_around
from index_svc.amendments.stretches import Cover, Stretch, cover, read_line, read_stretch
from index_svc.footprint import host
from xunlu.names import name_key
from xunlu.periods import DAY, DAY_ZERO, stated_schedules
from xunlu.v1 import tetrad_pb2 as pb

MOST_REPORTS = 500
"""Of one tetrad. A table that is longer is linked no further."""

_MUNICIPALITIES = ("11", "12", "31", "50")


class Report(msgspec.Struct, array_like=True):
    """What one impact says of one mention. Times are Unix seconds."""

    impact: int
    mention: int
    stretch: Stretch
    effect: int
    category: int
    published: float | None
    host: str
    city_known: bool
    sentence: int
    """A digest of the words that state the effect."""
    times: list[tuple[float, float, bytes]] = []
    """A measure's schedules, each with its Period."""
    extends: bool = False
    lifts_at: float | None = None
    dated: bool = False
    """Whether the text states when the measure starts, or when it is lifted."""
    qualified: bool = False
    """Whether a lifting is for a while or on conditions, or its notice keeps something shut."""
    own_start: float | None = None
    """For a lifting, when the measure began, if its own notice says."""
    ends: bool = False
    """Whether the text states an end."""
    change: Change = Change()
    line: bytes = b""

    @property
    def amends(self) -> bool:
        return self.extends or self.lifts_at is not None or self.change.calls_off


def read_reports(tetrad: pb.Tetrad) -> dict[int, list[Report]]:
    """A tetrad's reports by road, which is a digest of a name and its city."""
    roads: dict[int, list[Report]] = defaultdict(list)
    for _, (road, report) in zip(range(MOST_REPORTS), _reports(tetrad), strict=False):
        roads[road].append(report)
    for reports in roads.values():
        for lifting in (each for each in reports if each.lifts_at is not None):
            _read_beside(lifting, reports)
    return roads


def is_midnight(moment: float) -> bool:
    """Whether a time in China may be no more than a day."""
    return (moment - DAY_ZERO) % DAY == 0


def _reports(tetrad: pb.Tetrad) -> Iterator[tuple[int, Report]]:
    context = tetrad.context
    published = context.published.seconds if context.HasField("published") else None
    for index, impact in enumerate(context.impacts):
        times = [
            (each.start, each.end, _without_spans(each.period))
            for each in stated_schedules(tetrad, impact)
        ]
        lifts_at = _lifts_at(impact, published) if impact.effect == pb.EFFECT_REOPENED else None
        if not times and lifts_at is None:
            continue
        ends = any(period.HasField("end") for period in impact.periods)
        limited = ends or impact.conditions or any(period.daily for period in impact.periods)
        sentence, change = _sentence(tetrad, impact), read_change(tetrad, impact)
        for number in impact.mentions:
            if not 0 <= number < len(context.mentions):
                continue
            city, county = _divisions(tetrad, number)
            for_some = change.for_some and context.mentions[number].kind != pb.KIND_BUS_LINE
            report = Report(
                impact=index,
                mention=number,
                stretch=read_stretch(tetrad, impact, context.mentions[number], county),
                effect=impact.effect,
                category=tetrad.topic.category,
                published=published,
                host=host(tetrad),
                city_known=bool(city.strip("0")) and not city.endswith("00"),
                sentence=sentence,
                times=times,
                extends=bool(times) and any(period.extension for period in impact.periods),
                lifts_at=lifts_at,
                dated=any(period.HasField("start") for period in impact.periods),
                ends=ends,
                qualified=lifts_at is not None and bool(limited or change.doubtful or for_some),
                change=change,
                line=read_line(tetrad, number),
            )
            yield _road(tetrad, number, city), report


def _lifts_at(impact: pb.Impact, published: int | None) -> float | None:
    starts: list[int] = [each.start.seconds for each in impact.periods if each.HasField("start")]
    if not starts:
        return published
    start = max(starts)
    # 今日恢复通行, published at 15:00, does not say that the road was open at dawn.
    if published and is_midnight(start) and start < published < start + DAY:
        return published
    return start


def _read_beside(lifting: Report, reports: list[Report]) -> None:
    """Qualify a lifting by what else its notice says of the road."""
    moment = lifting.lifts_at or 0
    for other in reports:
        if other.lifts_at is not None:
            # A headline leaves out the section or the direction that the text gives.
            narrower = cover(other.stretch, lifting.stretch) == Cover.PART
            lifting.qualified |= narrower and not lifting.stretch.extent.whole
        elif cover(lifting.stretch, other.stretch):
            for start, end, _ in other.times:
                if start > moment + DAY or not other.effect:
                    continue
                if end > moment + DAY:
                    lifting.qualified = True
                elif start < moment and (other.dated or moment > (lifting.published or math.inf)):
                    lifting.own_start = start


def _road(tetrad: pb.Tetrad, mention: int, city: str) -> int:
    known = (each.name for each in tetrad.location.known_names if each.mention == mention)
    name = name_key(next(known, "") or tetrad.context.mentions[mention].text)
    return int.from_bytes(hashlib.sha256(f"{city} {name}".encode()).digest()[:7])


def _divisions(tetrad: pb.Tetrad, mention: int) -> tuple[str, str]:
    """The code of a mention's city, or of its province if no more is known, and its county."""
    location = tetrad.location
    own = [each for each in location.places if each.HasField("mention") and each.mention == mention]
    divisions = next((each.divisions for each in (*own, *location.places) if each.divisions), None)
    code = divisions[-1].adcode if divisions else location.adcode
    county = divisions[-1].name if divisions and not code.endswith("00") else ""
    city = code[:2] if code.startswith(_MUNICIPALITIES) else code[:4]
    return city or location.city, county


def _sentence(tetrad: pb.Tetrad, impact: pb.Impact) -> int:
    words = "".join(sentence_around(tetrad, impact.spans[0] if impact.spans else pb.Span()))
    return zlib.crc32("".join(words.split()).encode())


def _without_spans(period: pb.Period) -> bytes:
    bare = pb.Period()
    bare.CopyFrom(period)
    bare.ClearField("spans")
    return bare.SerializeToString(deterministic=True)
