"""After kill -9 of any process, the same command ends with the same documents."""

import pytest

from crawler_svc.crawl.books import MAX_PAGES_IN_FLIGHT


@pytest.mark.parametrize(
    "victim", ["command", "xunlu.supervisor", "crawler_svc", "nlp_svc", "geo_svc", "index_svc"]
)
def test_a_crawl_survives_kill_9(xunlu, stalled_crawl, victim):
    with stalled_crawl(xunlu) as crawl:
        (crawl.process if victim == "command" else xunlu.processes()[victim]).kill()
    if victim in ("nlp_svc", "geo_svc", "index_svc"):
        assert crawl.process.returncode == 0
    elif crawl.process.returncode:
        assert f"{len(crawl.urls)} indexed" in xunlu(*crawl.command).stdout
    urls = sorted(tetrad["topic"]["url"] for tetrad in xunlu.records("export"))
    assert urls == sorted(crawl.urls)
    assert len(crawl.asked) <= len(["/", *urls]) + MAX_PAGES_IN_FLIGHT + 1
