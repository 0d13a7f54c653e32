import pytest

from crawler_svc.crawl.runs import Summary
from crawler_svc.sources import health
from crawler_svc.sources.store import Record, open_store
from xunlu.v1 import crawler_pb2 as pb
from xunlu.v1.document_pb2 import Refusal

NOW = 1_800_000_000
GOOD = Summary(lists_read=1, pages_read=1)
DOWN = Summary(lists_failed=1, problem=Refusal(reason="timeout"))


@pytest.mark.parametrize(
    ("counts", "reason", "condition"),
    [
        ((1, 0, 30, 1), "timeout", pb.CONDITION_GOOD),
        ((1, 0, 3, 9), "blocked", pb.CONDITION_PARTIAL),
        ((5, 1, 99, 1), "needs_browser", pb.CONDITION_PARTIAL),
        ((0, 1, 0, 1), "robots", pb.CONDITION_BLOCKED),
        ((0, 1, 9, 1), "missing", pb.CONDITION_DOWN),
    ],
)
def test_conditions(counts, reason, condition):
    assert health.judge(Summary(*counts, Refusal(reason=reason)))[0] == condition


def test_a_failing_source_backs_off_and_keeps_its_last_success():
    record, waits = Record(pb.Source(interval=1800)), []
    for hour, summary in enumerate([GOOD, DOWN, DOWN, GOOD, DOWN]):
        health.note_visit(record, summary, NOW + hour * 3600)
        waits.append(record.due - NOW - hour * 3600)
    assert waits == [1800, 300, 600, 1800, 300]
    assert record.source.health.last_success.seconds == NOW + 3 * 3600


@pytest.mark.parametrize(
    ("summary", "hours", "condition"),
    [(GOOD, 1, pb.CONDITION_GOOD), (GOOD, 2, pb.CONDITION_STALE), (DOWN, 9, pb.CONDITION_DOWN)],
)
def test_a_good_visit_goes_stale(summary, hours, condition):
    record = Record(pb.Source(interval=1800))
    health.note_visit(record, summary, NOW)
    health.age(record.source, NOW + hours * 3600)
    assert record.source.health.condition == condition


def test_a_late_visit_does_not_bring_a_removed_source_back(storage):
    with open_store(storage) as store:
        store.change("a", lambda _: None, create=True)
        store.remove("a")
        store.change("a", lambda record: health.note_visit(record, GOOD, NOW))
        assert store.all() == []
