"""CrawlerService over gRPC."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import chain

import grpc

from crawler_svc.archive import open_archive
from crawler_svc.crawl.crawler import Crawler, Watch, open_crawler
from crawler_svc.crawl.plan import Plan
from crawler_svc.crawl.runs import Runs, open_crawls
from crawler_svc.inputs import admit
from crawler_svc.pasting import Paster
from crawler_svc.patience import Patience
from crawler_svc.pipeline import RESTART_SECONDS, Pipeline
from crawler_svc.reindexing import MEND_SECONDS, Reindexer
from crawler_svc.sources.scheduler import scheduling
from crawler_svc.sources.sources import Sources
from crawler_svc.sources.store import open_store
from crawler_svc.tally import Tally
from crawler_svc.uploads import Upload
from xunlu.client import Client
from xunlu.database import Storage
from xunlu.errors import InvalidInputError
from xunlu.files import receive_files
from xunlu.paging import page
from xunlu.serving import metrics, process
from xunlu.serving.routine import repeating
from xunlu.serving.server import serving
from xunlu.settings import Settings
from xunlu.v1 import crawler_pb2 as pb
from xunlu.v1.crawler_pb2_grpc import CrawlerServiceServicer, add_CrawlerServiceServicer_to_server


class CrawlerService(CrawlerServiceServicer):
    def __init__(
        self,
        crawler: Crawler,
        runs: Runs,
        sources: Sources,
        pipeline: Pipeline,
        paster: Paster,
        reindexer: Reindexer,
    ) -> None:
        self._reindexer = reindexer
        self._crawler = crawler
        self._runs = runs
        self._sources = sources
        self._pipeline = pipeline
        self._paster = paster

    def Crawl(
        self, request: pb.CrawlRequest, context: grpc.ServicerContext
    ) -> Iterator[pb.CrawlResponse]:
        watch = self._crawler.watch(Plan.from_request(request), self._runs.run)
        for progress in _until_hang_up(watch, context):
            yield pb.CrawlResponse(progress=progress)

    def AddSources(
        self, request: pb.AddSourcesRequest, context: grpc.ServicerContext
    ) -> pb.AddSourcesResponse:
        return pb.AddSourcesResponse(outcomes=self._sources.add(request.sources))

    def ListSources(
        self, request: pb.ListSourcesRequest, context: grpc.ServicerContext
    ) -> pb.ListSourcesResponse:
        sources, token = page(self._sources.covering(request.city), lambda each: each.id, request)
        return pb.ListSourcesResponse(sources=sources, next_page_token=token)

    def RemoveSource(
        self, request: pb.RemoveSourceRequest, context: grpc.ServicerContext
    ) -> pb.RemoveSourceResponse:
        return self._sources.remove(self._sources.find(request.source), withdraw=request.withdraw)

    def VisitSource(
        self, request: pb.VisitSourceRequest, context: grpc.ServicerContext
    ) -> Iterator[pb.VisitSourceResponse]:
        id_ = self._sources.find(request.source)
        while context.is_active():
            watch = self._sources.watch(id_, everything=request.everything)
            for progress in _until_hang_up(watch, context):
                yield pb.VisitSourceResponse(progress=progress)
            if not (request.everything and watch.plan.only_due):  # else it joined a lesser visit
                return

    def ListJobs(
        self, request: pb.ListJobsRequest, context: grpc.ServicerContext
    ) -> pb.ListJobsResponse:
        return pb.ListJobsResponse(jobs=self._crawler.jobs())

    def CancelJob(
        self, request: pb.CancelJobRequest, context: grpc.ServicerContext
    ) -> pb.CancelJobResponse:
        if any(job.id == request.id for job in self._crawler.jobs()):
            self._sources.postpone(request.id)  # or the scheduler would start it again at once
        self._crawler.cancel(request.id)
        return pb.CancelJobResponse()

    def ExplainUrl(
        self, request: pb.ExplainUrlRequest, context: grpc.ServicerContext
    ) -> pb.ExplainUrlResponse:
        return self._runs.ledger.explain(request.url)

    def PushDocuments(
        self, request: pb.PushDocumentsRequest, context: grpc.ServicerContext
    ) -> pb.PushDocumentsResponse:
        inputs = (admit(each.id, each, keep_all=request.keep_all) for each in request.documents)
        results = list(chain.from_iterable(self._pipeline.index(inputs)))
        latest = {result.id: result for result in results if not result.failed}
        final = [result if result.failed else latest[result.id] for result in results]
        return pb.PushDocumentsResponse(
            outcomes=[pb.Outcome(id=result.id, refusal=result.refusal) for result in final]
        )

    def PasteNotice(
        self, request: pb.PasteNoticeRequest, context: grpc.ServicerContext
    ) -> pb.PasteNoticeResponse:
        return self._paster.paste(request, datetime.now(UTC))

    def ForgetDocuments(
        self, request: pb.ForgetDocumentsRequest, context: grpc.ServicerContext
    ) -> pb.ForgetDocumentsResponse:
        return pb.ForgetDocumentsResponse(withdrawn=self._pipeline.withdraw(request.ids))

    def ImportFiles(
        self, request_iterator: Iterator[pb.ImportFilesRequest], context: grpc.ServicerContext
    ) -> Iterator[pb.ImportFilesResponse]:
        upload, tally = _upload(request_iterator), Tally()
        work = self._pipeline.index(upload, Patience(RESTART_SECONDS))  # a fault costs a new upload
        for results in chain([[]], work):  # the first message says that it has begun
            tally.add(results)
            progress = tally.progress(upload.bytes_read, upload.bytes_received)
            yield pb.ImportFilesResponse(progress=progress)

    def AnalyzeFiles(
        self, request_iterator: Iterator[pb.AnalyzeFilesRequest], context: grpc.ServicerContext
    ) -> Iterator[pb.AnalyzeFilesResponse]:
        for result in chain.from_iterable(self._pipeline.analyze(_upload(request_iterator))):
            yield pb.AnalyzeFilesResponse(origin=result.origin, analysis=result.analysis)

    def Reindex(
        self, request: pb.ReindexRequest, context: grpc.ServicerContext
    ) -> Iterator[pb.ReindexResponse]:
        if request.places_only:
            yield from self._reindexer.relocate()
        else:
            yield from self._reindexer.replay(request.resume_token)

    def GetCrawlerStats(
        self, request: pb.GetCrawlerStatsRequest, context: grpc.ServicerContext
    ) -> pb.GetCrawlerStatsResponse:
        return pb.GetCrawlerStatsResponse(
            documents=self._pipeline.archive.count(), queued=self._runs.count_queued()
        )

    def readings(self) -> Iterator[metrics.Reading]:
        yield metrics.ARCHIVED.reading(self._pipeline.archive.count())
        yield metrics.QUEUED.reading(self._runs.count_queued())
        yield metrics.JOBS.reading(len(self._crawler.jobs()))
        counts = self._sources.conditions()
        for name, condition in pb.Condition.items()[1:]:
            word = name.removeprefix("CONDITION_").lower()
            yield metrics.SOURCES.reading(counts[condition], word)


def _until_hang_up(watch: Watch, context: grpc.ServicerContext) -> Iterator[pb.Progress]:
    if not context.add_callback(watch.leave):  # the caller has gone already
        watch.leave()
    return iter(watch)


def _upload(requests: Iterator[pb.ImportFilesRequest | pb.AnalyzeFilesRequest]) -> Upload:
    if (first := next(requests, None)) is None:
        raise InvalidInputError("No file was sent.")
    chunks = (request.chunk for request in chain([first], requests) if request.HasField("chunk"))
    keep_all = isinstance(first, pb.ImportFilesRequest) and first.keep_all
    return Upload(receive_files(chunks), first.city, keep_all)


@contextmanager
def serve(settings: Settings) -> Iterator[str]:
    storage = Storage.of(settings)
    with Client.from_settings(settings) as client, open_archive(storage) as archive:
        pipeline = Pipeline(client, archive)
        with (
            open_store(storage) as store,
            open_crawls(storage, pipeline, settings) as runs,
            open_crawler(runs.leases) as crawler,
        ):
            sources = Sources(store, crawler, runs, pipeline, client)
            paster = Paster(pipeline, client, crawler, runs.politeness, settings)
            reindexer = Reindexer(pipeline, client, alone=not storage.shared)
            servicer = CrawlerService(crawler, runs, sources, pipeline, paster, reindexer)
            add = add_CrawlerServiceServicer_to_server
            with (
                serving("crawler", servicer, add, settings, storage) as address,
                scheduling(sources, crawler, process.lasting),
                repeating("finish pending writes", reindexer.mend, MEND_SECONDS),
            ):
                yield address
