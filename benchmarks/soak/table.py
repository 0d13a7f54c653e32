"""What callers met under each fault, as a Markdown table."""

from collections import Counter
from collections.abc import Iterator, Sequence

from benchmarks.soak.journal import OK, Call, Episode


def table(episodes: Sequence[Episode]) -> Iterator[str]:
    yield "| Fault | Times | Searches | Slowest, s | Writes | Recovery, s |"
    yield "|---|---|---|---|---|---|"
    for fault in sorted({episode.fault for episode in episodes}, key=str.lower):
        same = [episode for episode in episodes if episode.fault == fault]
        searches = [call for episode in same for call in episode.of("search")]
        cells = [
            fault,
            len(same),
            outcomes(searches),
            f"{max((call.ended - call.began for call in searches), default=0):.1f}",
            outcomes([call for episode in same for call in episode.of("push")]),
            f"{max(episode.recovery for episode in same):.0f}",
        ]
        yield f"| {' | '.join(map(str, cells))} |"
    if flood := [call for episode in episodes for call in episode.of("flood")]:
        yield f"\nThe floods' own calls: {outcomes(flood)}."


def outcomes(calls: Sequence[Call]) -> str:
    counts = Counter({OK: 0})
    counts.update(call.outcome for call in calls)
    return ", ".join(f"{count:,} {outcome}" for outcome, count in counts.items())
