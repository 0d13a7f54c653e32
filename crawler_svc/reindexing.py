"""Sending what is stored through the pipeline again: all of it, or what was left pending."""

import logging
from collections.abc import Iterator

import msgspec
from google.protobuf.message import DecodeError

from crawler_svc.archive import Write
from crawler_svc.inputs import BATCH_ITEMS, Input, batches
from crawler_svc.pipeline import Pipeline, Result, overlapping
from crawler_svc.tally import Tally
from xunlu.client import Client
from xunlu.errors import InvalidInputError
from xunlu.v1.crawler_pb2 import Progress, ReindexResponse
from xunlu.v1.document_pb2 import Refusal
from xunlu.v1.index_pb2 import Change, GetIndexStatsRequest, ListChangesRequest
from xunlu.v1.nlp_pb2 import Analysis

MEND_SECONDS = 10.0

_Position = tuple[bool, str]

log = logging.getLogger(__name__)


class Reindexer:
    def __init__(self, pipeline: Pipeline, client: Client, *, alone: bool) -> None:
        """A crawler that is `alone` knows that what is pending at its start has no writer."""
        self._pipeline = pipeline
        self._archive = pipeline.archive
        self._client = client
        self._seen = {write.token for write in self._archive.pending()} if alone else set()

    def replay(self, resume_token: str = "") -> Iterator[ReindexResponse]:
        """Index again all that is kept. The first message gives the total."""
        after, tally = _resume(resume_token)
        total = self._archive.count()
        yield ReindexResponse(progress=_progress(tally, total), resume_token=resume_token)
        for results in overlapping(self._pipeline.read, batches(self._archive.replay(after))):
            tally.add(self._pipeline.republish(results))
            progress, last = _progress(tally, total), results[-1]
            token = _token((last.item.keep_all, last.id), progress)
            yield ReindexResponse(progress=progress, resume_token=token)

    def relocate(self) -> Iterator[ReindexResponse]:
        """Place every searchable tetrad again, and put back those that have moved."""
        stats, tally = self._client.index.GetIndexStats(GetIndexStatsRequest()), Tally()
        yield ReindexResponse(progress=_progress(tally, stats.tetrads))
        request = ListChangesRequest(page_size=BATCH_ITEMS, with_terms=True)
        while request.after < stats.sequence:
            page = self._client.index.ListChanges(request).changes
            changes = [c for c in page if c.sequence <= stats.sequence and not c.withdrawn]
            moved = self._pipeline.locate([change.entry.tetrad for change in changes])
            refusals = self._put_back([c for c in changes if c.entry.tetrad.id in moved], request)
            ids = [change.entry.tetrad.id for change in changes]
            tally.add([Result(id_, id_, Analysis(), refusals.get(id_), Input(id_)) for id_ in ids])
            yield ReindexResponse(progress=_progress(tally, stats.tetrads))
            request.after = page[-1].sequence if page else stats.sequence

    def mend(self) -> None:
        """Finish the writes that were already pending at the last call. A repeat does no harm."""
        pending, seen = self._archive.pending(), self._seen
        self._seen = {write.token for write in pending}
        for write in pending:
            if write.token in seen:
                log.info("finishing a write of %d documents", len(write.stamps))
                self._pipeline.conclude(write)

    def _put_back(self, changes: list[Change], page: ListChangesRequest) -> dict[str, Refusal]:
        """Write tetrads that came from the index, and never leave one over its replacement.

        Their stamps are not known, so the order matters: a replacement is either kept after the
        stamps are read, or still pending after that, or in the index at the second look.
        """
        if not changes:
            return {}
        stamps = self._archive.stamps([change.entry.tetrad.id for change in changes])
        busy = {id_ for write in self._archive.pending() for id_ in write.stamps}
        current = {change.sequence for change in self._client.index.ListChanges(page).changes}
        entries = [change.entry for change in changes if change.sequence in current]
        write = Write({id_: None if id_ in busy else stamp for id_, stamp in stamps.items()})
        # A mend would withdraw a tetrad that is not kept, as one put straight into the index is.
        kept = {id_: stamp for id_, stamp in stamps.items() if stamp.version}
        self._archive.begin(Write({**kept}, write.token))
        refusals = self._pipeline.put(entries)
        self._pipeline.conclude(write)
        return refusals


def _progress(tally: Tally, total: int) -> Progress:
    return tally.progress(tally.documents, max(total, tally.documents))


def _token(position: _Position, progress: Progress) -> str:
    totals = Progress(
        documents=progress.documents, indexed=progress.indexed, skipped=progress.skipped
    )
    return msgspec.msgpack.encode((position, totals.SerializeToString())).hex()


def _resume(token: str) -> tuple[_Position, Tally]:
    if not token:
        return (False, ""), Tally()
    try:
        after, totals = msgspec.msgpack.decode(bytes.fromhex(token), type=tuple[_Position, bytes])
        return after, Tally(Progress.FromString(totals))
    except (ValueError, msgspec.DecodeError, DecodeError):
        raise InvalidInputError("The resume token is not a reindex's. Start with none.") from None
