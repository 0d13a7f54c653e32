"""The pipeline against an nlp service that goes down, or that one document hangs."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from crawler_svc import pipeline as module
from crawler_svc.inputs import admit
from crawler_svc.patience import Patience
from xunlu.client import Client
from xunlu.serving.server import serving
from xunlu.settings import Settings
from xunlu.v1 import nlp_pb2, nlp_pb2_grpc
from xunlu.v1.document_pb2 import Document


class Fragile(nlp_pb2_grpc.NlpServiceServicer):
    def Analyze(self, request, context):
        if any(document.text == "poison" for document in request.documents):
            given_up = threading.Event()
            context.add_callback(given_up.set)
            given_up.wait(30)
        return nlp_pb2.AnalyzeResponse(analyses=[{} for _ in request.documents])


def serve(port=0):
    add = nlp_pb2_grpc.add_NlpServiceServicer_to_server
    return serving("nlp", Fragile(), add, Settings(nlp_port=port))


def reasons(client, texts, patience=None):
    batch = [admit(text, Document(text=text)) for text in texts]
    results = module.Pipeline(client, None).read(batch, patience=patience)
    return [result.refusal.reason for result in results]


def test_a_document_that_hangs_the_service_does_not_sink_its_batch(monkeypatch):
    monkeypatch.setattr(module, "ANALYSIS_SECONDS", 0.5)
    with serve() as address, Client({"nlp": address}) as client:
        assert reasons(client, ["a", "poison", "b"]) == ["off_topic", "unreadable", "off_topic"]


def test_a_batch_waits_for_the_service_and_says_so():
    with serve() as address:
        port = int(address.rpartition(":")[2])
    patience = Patience()
    with Client({"nlp": address}) as client, ThreadPoolExecutor() as threads, ExitStack() as stack:
        stack.callback(patience.end)
        read = threads.submit(reasons, client, ["a"], patience)
        while "nlp" not in patience.waiting and not read.done():
            time.sleep(0.05)
        stack.enter_context(serve(port))
        assert (read.result(), patience.waiting) == (["off_topic"], "")
