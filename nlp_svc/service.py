"""The gRPC face of nlp_svc."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

import grpc

from nlp_svc.analysis import Analyzer, Wanted
from xunlu.errors import InvalidInputError, RefusedError
from xunlu.serving.process import warm_up
from xunlu.serving.server import serving
from xunlu.settings import Settings
from xunlu.v1 import nlp_pb2, nlp_pb2_grpc
from xunlu.v1.document_pb2 import Document, Refusal

MAX_SEGMENT_CHARS = 10_000
MAX_EXAMPLES = 20_000

_NOTICE = Document(text="解放东路封闭施工")  # reading it loads every rule and table
_TABLE_COMMENT = "A topic vector made by `xunlu train`: a term and its weight."

log = logging.getLogger(__name__)


@contextmanager
def serve(settings: Settings) -> Iterator[str]:
    analyzer = Analyzer(settings)
    servicer = NlpService(analyzer)
    with serving("nlp", servicer, nlp_pb2_grpc.add_NlpServiceServicer_to_server, settings) as at:
        warm_up(lambda: analyzer.analyze(_NOTICE, Wanted(keep_all=True)))
        yield at


class NlpService(nlp_pb2_grpc.NlpServiceServicer):
    def __init__(self, analyzer: Analyzer) -> None:
        self._analyzer = analyzer

    def Analyze(
        self, request: nlp_pb2.AnalyzeRequest, context: grpc.ServicerContext
    ) -> nlp_pb2.AnalyzeResponse:
        wanted = Wanted(
            keep_all=request.keep_all,
            details=request.with_details,
            links=request.with_links,
            terms=request.with_terms,
        )
        return nlp_pb2.AnalyzeResponse(
            analyses=[self._analyze(document, wanted) for document in request.documents]
        )

    def Segment(
        self, request: nlp_pb2.SegmentRequest, context: grpc.ServicerContext
    ) -> nlp_pb2.SegmentResponse:
        if (longest := max(map(len, request.texts), default=0)) > MAX_SEGMENT_CHARS:
            raise InvalidInputError(
                f"A text to cut has {longest:,} characters; the limit is {MAX_SEGMENT_CHARS:,}."
            )
        return nlp_pb2.SegmentResponse(segmentations=map(self._analyzer.segment, request.texts))

    def ScoreTitles(
        self, request: nlp_pb2.ScoreTitlesRequest, context: grpc.ServicerContext
    ) -> nlp_pb2.ScoreTitlesResponse:
        return nlp_pb2.ScoreTitlesResponse(relevances=self._analyzer.score_titles(request.titles))

    def TrainTopic(
        self, request_iterator: Iterator[nlp_pb2.TrainTopicRequest], context: grpc.ServicerContext
    ) -> nlp_pb2.TrainTopicResponse:
        from nlp_svc.topic.training import balanced, train_and_test  # a search starts without NumPy

        on: set[tuple[str, ...]] = set()
        off: set[tuple[str, ...]] = set()
        for count, request in enumerate(request_iterator, 1):
            if count > MAX_EXAMPLES:
                raise InvalidInputError(f"Training takes at most {MAX_EXAMPLES:,} examples.")
            (on if request.on_topic else off).add(tuple(self._analyzer.topic_terms(request.text)))
        examples = balanced(sorted(map(list, on - off)), sorted(map(list, off - on)))
        topic, verdicts = train_and_test(examples)
        response = nlp_pb2.TrainTopicResponse(
            table=topic.as_table(_TABLE_COMMENT), contradictions=len(on & off)
        )
        for example, verdict in zip(examples, verdicts, strict=True):
            side = response.on_topic if example.on_topic else response.off_topic
            side.examples += 1
            side.right += verdict == example.on_topic
        return response

    def _analyze(self, document: Document, wanted: Wanted) -> nlp_pb2.Analysis:
        try:
            return self._analyzer.analyze(document, wanted)
        except RefusedError as error:
            return nlp_pb2.Analysis(refusal=error.refusal)
        except Exception:  # a fault that one document brings out must not sink its batch
            log.exception("cannot read %r", document.url or document.id)
            message = "Reading the document failed. The nlp service's log has why."
            return nlp_pb2.Analysis(refusal=Refusal(reason="unreadable", message=message))
