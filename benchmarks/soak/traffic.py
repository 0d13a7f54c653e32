"""The callers, who crawl, push and search without pause, and remember what they were promised."""

import itertools
import random
import statistics
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial

import httpx

from benchmarks.cluster.stack import Stack
from benchmarks.soak.journal import OK, STUCK_SECONDS, WRONG, Caller, Journal, wait_out
from benchmarks.soak.notices import REVISED, Notice
from benchmarks.soak.site import Site, serving_site
from xunlu.client import DEFAULT_DEADLINE, Client
from xunlu.errors import UnavailableError, XunluError
from xunlu.v1.crawler_pb2 import CrawlRequest, ForgetDocumentsRequest, PushDocumentsRequest
from xunlu.v1.document_pb2 import Document
from xunlu.v1.index_pb2 import Entry, PutTetradsRequest, SearchRequest
from xunlu.v1.nlp_pb2 import AnalyzeRequest

SEARCHERS = 2
"""They share a channel, so a retry may meet the same replica again."""
CRAWLS = 2
SITES_A_CRAWL = 2
NOTICES_A_LIST = 10
NOTICES_A_LOAD = 2
PAUSE_SECONDS = {"search": 0.2, "push": 0.5, "crawl": 0.5}


class WrongAnswerError(XunluError):
    status = WRONG


class Traffic:
    def __init__(self, client: Client, journal: Journal, seed: int) -> None:
        self.promised: set[Notice] = set()
        """What must be searchable, by the calls that have been acknowledged."""
        self.lists = 0
        """How many list pages have been crawled."""
        self.loaded = 0
        """How many notices went straight to the index, and so are not in the archive."""
        self._client, self._journal = client, journal
        self._chance = random.Random(seed)
        self._serials = itertools.count(1)
        self._lasting: list[Notice] = []
        self._turns = itertools.count()
        self._counting = threading.Lock()
        self._ending, self._abandoned = threading.Event(), threading.Event()
        self._running: dict[Caller, Future[None]] = {}
        self._pushing = threading.Event()
        self._push_seconds: list[float] = []

    def await_push(self, share: float) -> None:
        """Return when the next push has run for this share of the time that one usually takes."""
        self._pushing.clear()
        self._pushing.wait(STUCK_SECONDS)
        time.sleep(share * statistics.median(self._push_seconds))

    def finish(self) -> None:
        """Let each caller see its present job through."""

        def unfinished() -> str:
            busy = [caller.name for caller, run in self._running.items() if not run.done()]
            return f"{', '.join(busy)} did not finish" if busy else ""

        self._ending.set()
        wait_out(unfinished)

    @contextmanager
    def running(self, pages: Sequence[str]) -> Iterator[None]:
        with ExitStack() as held:
            browser = held.enter_context(httpx.Client(trust_env=False, timeout=DEFAULT_DEADLINE))
            jobs: dict[Caller, Callable[[Caller], None]] = {
                Caller("push", "the pusher"): self._push,
                Caller("push", "the loader"): self._load,
                Caller("search", "the page's search"): partial(
                    self._look_up, partial(self._read_feed, browser, pages)
                ),
            }
            for number in range(1, SEARCHERS + 1):
                jobs[Caller("search", f"searcher {number}")] = partial(self._look_up, self._search)
            for number in range(1, CRAWLS + 1):
                sites = [held.enter_context(serving_site()) for _ in range(SITES_A_CRAWL)]
                jobs[Caller("crawl", f"crawl {number}")] = partial(self._crawl, sites)
            self._journal.callers += jobs
            with ThreadPoolExecutor(len(jobs)) as threads:
                self._running = {c: threads.submit(self._repeat, c, job) for c, job in jobs.items()}
                try:
                    yield
                finally:
                    self._ending.set()
                    self._abandoned.set()
                    self._client.close()  # which cancels the calls under way
            for run in self._running.values():
                run.result()

    def _repeat(self, caller: Caller, job: Callable[[Caller], None]) -> None:
        while not self._ending.wait(PAUSE_SECONDS[caller.kind]):
            job(caller)

    def _attempt(self, caller: Caller, call: Callable[[], object]) -> bool:
        began = time.monotonic()
        try:
            call()
        except XunluError as error:
            if not self._abandoned.is_set():
                self._journal.record(caller, began, error.status, str(error))
            return False
        self._journal.record(caller, began, OK)
        return True

    def _insist(self, caller: Caller, call: Callable[[], object]) -> None:
        """Send the same request until it is acknowledged, and never after."""
        while not (self._abandoned.is_set() or self._attempt(caller, call)):
            time.sleep(PAUSE_SECONDS[caller.kind])

    def _new(self, count: int) -> list[Notice]:
        return [Notice(next(self._serials)) for _ in range(count)]

    def _push(self, caller: Caller) -> None:
        """Push a few notices, and then revise or forget one of them."""
        doomed, *lasting = batch = self._new(self._chance.randint(2, 5))
        self._insist(caller, partial(self._send, batch))
        self.promised.update(lasting)
        self._lasting += lasting
        if self._chance.random() < 0.5:
            revised = Notice(doomed.serial, REVISED)
            self._insist(caller, partial(self._send, [revised]))
            self.promised.add(revised)
        else:
            request = ForgetDocumentsRequest(ids=[str(doomed.serial)])
            self._insist(caller, partial(self._client.crawler.ForgetDocuments, request))

    def _send(self, notices: Sequence[Notice]) -> None:
        """Only the first has an id, so Xunlu itself must know the others when they come again."""
        documents = [Document(title=each.title, text=each.text) for each in notices]
        documents[0].id = str(notices[0].serial)
        began = time.monotonic()
        self._pushing.set()
        response = self._client.crawler.PushDocuments(PushDocumentsRequest(documents=documents))
        self._push_seconds.append(time.monotonic() - began)
        for outcome in response.outcomes:
            if outcome.HasField("refusal"):
                raise WrongAnswerError(f"A sound notice was refused: {outcome.refusal.message}")

    def _load(self, caller: Caller) -> None:
        """Only the audit seeks these: on a disk that fills at once, search may lag lazy writes."""
        notices = self._new(NOTICES_A_LOAD)
        documents = [Document(title=each.title, text=each.text) for each in notices]

        def put() -> None:
            read = self._client.nlp.Analyze(AnalyzeRequest(documents=documents, with_terms=True))
            entries = [Entry(tetrad=each.tetrad, terms=each.terms) for each in read.analyses]
            for entry, notice in zip(entries, notices, strict=True):
                entry.tetrad.id = str(notice.serial)
            self._client.index.PutTetrads(PutTetradsRequest(entries=entries, lazy=True))

        self._insist(caller, put)
        self.promised.update(notices)
        self.loaded += len(notices)

    def _crawl(self, sites: Sequence[Site], caller: Caller) -> None:
        """Each step forward counts as a call, so that a crawl is seen to recover before it ends."""
        lists = {site: self._new(NOTICES_A_LIST) for site in sites}
        seeds = [site.publish(notices) for site, notices in lists.items()]
        request, furthest = CrawlRequest(seeds=seeds, allow_private=True), 0

        def follow() -> None:
            nonlocal furthest
            began = time.monotonic()
            for update in self._client.crawler.Crawl(request):
                if update.progress.done > furthest:
                    self._journal.record(caller, began, OK)
                    began = time.monotonic()
                furthest = update.progress.done

        self._insist(caller, follow)
        for notices in lists.values():
            self.promised.update(notices)
            self._lasting += notices
        with self._counting:
            self.lists += len(lists)

    def _look_up(self, find: Callable[[Notice], int], caller: Caller) -> None:
        """Seek, by turns, the notice that was acknowledged last and any earlier one."""

        def seek(notice: Notice) -> None:
            if (found := find(notice)) != 1:
                raise WrongAnswerError(f"{notice} was found {found} times.")

        if known := self._lasting:
            notice = random.choice([known[-1], random.choice(known)])
            self._attempt(caller, partial(seek, notice))

    def _search(self, notice: Notice) -> int:
        request = SearchRequest(query=notice.query, with_places=True)
        hits = self._client.index.Search(request).hits
        return sum(1 + len(hit.reposts) for hit in hits if hit.tetrad.topic.title == notice.title)

    def _read_feed(self, browser: httpx.Client, pages: Sequence[str], notice: Notice) -> int:
        """As a proxy does, take the replicas in turn, and pass over one that gives no reply."""
        first = next(self._turns) % len(pages)
        for address in (*pages[first:], *pages[:first]):
            try:
                reply = browser.get(f"http://{address}/feed.atom", params={"q": notice.query})
            except httpx.TransportError:
                continue
            if not reply.is_success:
                is_passing = reply.status_code == httpx.codes.SERVICE_UNAVAILABLE
                raise (UnavailableError if is_passing else XunluError)(reply.text)
            return reply.text.count(f"{notice.title}</title>")
        raise UnavailableError("No replica of the page replied.")


@contextmanager
def running_traffic(stack: Stack, journal: Journal, seed: int) -> Iterator[Traffic]:
    traffic = Traffic(stack.client(), journal, seed)
    with traffic.running([replica.address for replica in stack["frontend"]]):
        yield traffic
