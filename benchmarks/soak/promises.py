"""The promises. Each check yields a sentence for every way in which one was broken."""

from collections import Counter
from collections.abc import Iterable, Iterator, Set

from benchmarks.cluster.stack import Stack
from benchmarks.soak.journal import OK, Episode
from benchmarks.soak.notices import EDITIONS, Notice
from xunlu.client import Client
from xunlu.errors import DeadlineError, OverloadedError, UnavailableError
from xunlu.v1.crawler_pb2 import GetCrawlerStatsRequest
from xunlu.v1.index_pb2 import ExportHitsRequest, ListChangesRequest, SearchRequest

_TRY_AGAIN = {error.status for error in (UnavailableError, DeadlineError, OverloadedError)}
_EXAMPLES = 5


def check_calls(episode: Episode) -> Iterator[str]:
    """No call is answered wrongly, every failure says to try again, and searches are spared."""
    failures: dict[tuple[str, str], list[str]] = {}
    for call in episode.calls:
        may_fail = call.caller.kind != "search" or episode.may_stop_searches
        if call.outcome != OK and not (may_fail and call.outcome in _TRY_AGAIN):
            failures.setdefault((call.caller.name, call.outcome), []).append(call.detail)
    for (caller, outcome), details in failures.items():
        yield f"{episode.fault}: {caller} got {outcome} {len(details)} times. {details[0]}"
    flood = {call.outcome for call in episode.of("flood")}
    if flood and flood - {OK} != {OverloadedError.status}:
        yield f"{episode.fault}: it should meet {OverloadedError.status} alone, not {flood}."


def check_stores(stack: Stack, promised: Set[Notice], archived: int) -> Iterator[str]:
    """Every store holds each acknowledged notice once, in its last edition, and no other."""
    with stack.client() as client:
        yield from _compare("The source database", _stored(client), promised)
        stats = client.crawler.GetCrawlerStats(GetCrawlerStatsRequest())
    if stats.documents != archived:
        yield f"The archive holds {stats.documents} documents, not {archived}."
    if stats.queued:
        yield f"The frontier still holds {stats.queued} URLs."
    for number, replica in enumerate(stack["index"], 1):
        with stack.client(index=replica) as client:
            yield from _compare(f"Search on replica {number}", _searchable(client), promised)


def check_processes(stack: Stack) -> Iterator[str]:
    """No service ends unless it is killed."""
    for replicas in stack.replicas.values():
        for replica in replicas:
            if replica.process and (status := replica.process.poll()) is not None:
                yield f"{replica.log.stem} has ended, with status {status}."


def _stored(client: Client) -> Iterator[Notice]:
    request = ListChangesRequest(page_size=1000)
    while changes := client.index.ListChanges(request).changes:
        yield from (Notice.read(c.entry.tetrad.topic.text) for c in changes if not c.withdrawn)
        request.after = changes[-1].sequence


def _searchable(client: Client) -> Iterator[Notice]:
    """A hit's text is the database's, so only the query tells which edition the engine has."""
    for edition in EDITIONS:
        request = ExportHitsRequest(search=SearchRequest(query=f'"{edition}"', with_text=True))
        for page in client.index.ExportHits(request):
            for hit in page.hits:
                found = Notice(Notice.read(hit.tetrad.topic.text).serial, edition)
                yield from [found] * (1 + len(hit.reposts))


def _compare(store: str, found: Iterable[Notice], promised: Set[Notice]) -> Iterator[str]:
    counts = Counter(found)
    wrongs = {
        "has lost": promised - counts.keys(),
        "has doubled": {notice for notice, count in counts.items() if count > 1},
        "should not have": counts.keys() - promised,
    }
    for wrong, notices in wrongs.items():
        if notices:
            examples = ", ".join(map(str, sorted(notices)[:_EXAMPLES]))
            yield f"{store} {wrong} {len(notices)}, such as {examples}."
