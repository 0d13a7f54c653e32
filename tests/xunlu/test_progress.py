import pytest

from xunlu.cli import progress
from xunlu.errors import UnavailableError
from xunlu.v1.crawler_pb2 import CrawlResponse, Failure, Progress
from xunlu.v1.document_pb2 import Refusal


def test_a_common_failure_neither_floods_nor_hides_a_rare_one(capsys):
    reasons = ["missing"] * 500 + ["tls"]
    failures = [Failure(origin="u", refusal=Refusal(reason=r, message=r)) for r in reasons]
    update = CrawlResponse(progress=Progress(failures=failures))
    assert progress.follow("Crawling", [update], shown=2)[1] == 501
    assert capsys.readouterr().err.splitlines() == [
        *["u: missing"] * 2,
        "u: tls",
        "… and 498 more like these: missing 498.",
    ]


def test_a_crawler_that_keeps_dying_ends_the_command_with_what_to_do(monkeypatch):
    def start():
        yield CrawlResponse()
        raise UnavailableError("Gone.")

    monkeypatch.setattr(progress.time, "sleep", lambda _: None)
    with pytest.raises(UnavailableError, match="same command"):
        list(progress.resuming(start))


def test_a_job_that_gets_further_outlasts_any_number_of_deaths_and_tells_each_failure_once(
    monkeypatch,
):
    lives = iter(range(1, 31))

    def start():
        for line in range(life := next(lives)):
            yield CrawlResponse(progress=Progress(done=line, failures=[Failure(origin=str(line))]))
        if life < 30:
            raise UnavailableError("Gone.")

    monkeypatch.setattr(progress.time, "sleep", lambda _: None)
    updates = progress.resuming(start, repeats=True)
    told = [int(failure.origin) for update in updates for failure in update.progress.failures]
    assert told == list(range(30))
