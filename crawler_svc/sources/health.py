"""Whether a source's silence can be trusted, and when to visit it next."""

from crawler_svc.crawl.runs import Summary
from crawler_svc.sources.store import Record
from xunlu.v1 import crawler_pb2 as pb
from xunlu.v1.document_pb2 import Refusal

MANY_FAILED = 0.2
"""Of the pages asked for. Any site has a few that fail."""
FIRST_RETRY_SECONDS = 300.0
LONGEST_RETRY_SECONDS = 4 * 3_600.0
GRACE_SECONDS = 300.0
"""A source is stale once it has missed a whole visit by this much."""

FAILING = (pb.CONDITION_BLOCKED, pb.CONDITION_DOWN)

_REFUSALS = frozenset(["robots", "blocked", "needs_browser", "private_address"])
"""Reasons that waiting will not mend."""
_TO_VISIT = "Keep `xunlu up` running, or run `xunlu source visit`."


def judge(summary: Summary) -> tuple[pb.Condition.ValueType, Refusal | None]:
    """A few articles that fail leave a source good. One list that fails may hide any notice."""
    problem = summary.problem
    if not problem:
        return pb.CONDITION_GOOD, None
    if not summary.lists_read:
        return pb.CONDITION_BLOCKED if problem.reason in _REFUSALS else pb.CONDITION_DOWN, problem
    asked = summary.pages_read + summary.pages_failed
    if summary.lists_failed or summary.pages_failed > MANY_FAILED * asked:
        return pb.CONDITION_PARTIAL, problem
    return pb.CONDITION_GOOD, None


def note_visit(record: Record, summary: Summary, now: float) -> None:
    """Put what a visit showed on record, and set the next."""
    health = record.source.health
    health.condition, problem = judge(summary)
    health.ClearField("problem")
    if problem:
        health.problem.CopyFrom(problem)
    del health.failures[:]
    health.failures.extend(summary.failures)
    health.last_visit.seconds = int(now)
    if summary.news:
        health.last_news.seconds = int(now)
    if health.condition in FAILING:
        record.setbacks += 1
    else:
        record.setbacks, health.last_success.seconds = 0, int(now)
    record.due = now + wait(record.source.interval, health.condition, record.setbacks)


def wait(interval: float, condition: pb.Condition.ValueType, setbacks: int) -> float:
    """A site that is down is tried again soon, one that refuses no sooner than usual; then less.

    >>> [wait(1800, pb.CONDITION_DOWN, setbacks) / 60 for setbacks in (1, 2, 3, 9999)]
    [5.0, 10.0, 20.0, 240.0]
    >>> [wait(1800, pb.CONDITION_BLOCKED, setbacks) / 60 for setbacks in (1, 2, 3)]
    [30.0, 60.0, 120.0]
    """
    if condition not in FAILING:
        return interval
    first = min(interval, FIRST_RETRY_SECONDS) if condition == pb.CONDITION_DOWN else interval
    return min(first * 2.0 ** min(setbacks - 1, 30), max(interval, LONGEST_RETRY_SECONDS))


def age(source: pb.Source, now: float) -> None:
    """Bring the condition that the last visit left up to the present."""
    health = source.health
    advice = "A visit is under way." if health.HasField("visiting") else _TO_VISIT
    overdue = now - health.last_visit.seconds > 2 * source.interval + GRACE_SECONDS
    if not health.HasField("last_visit"):
        health.condition = pb.CONDITION_NEW
        problem = Refusal(reason="not_visited", message=f"No visit has ended yet. {advice}")
    elif overdue and health.condition not in FAILING:
        health.condition = pb.CONDITION_STALE
        problem = Refusal(reason="overdue", message=f"Its visit is long overdue. {advice}")
    else:
        return
    health.problem.CopyFrom(problem)
