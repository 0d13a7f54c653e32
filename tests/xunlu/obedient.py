"""A crawler that does as its request says. Run as a program, it is a replica to kill or freeze."""

import os
import threading
import time

from xunlu import errors
from xunlu.serving import process
from xunlu.serving.server import serving
from xunlu.settings import Settings
from xunlu.v1 import crawler_pb2 as pb
from xunlu.v1 import crawler_pb2_grpc
from xunlu.v1.document_pb2 import Document


class Obedient(crawler_pb2_grpc.CrawlerServiceServicer):
    def __init__(self, name=""):
        self.name = name
        self.entered = threading.Semaphore(0)
        self.release, self.left = threading.Event(), threading.Event()

    def PushDocuments(self, request, context):
        match request.documents[0].id.split():
            case ["wait"]:
                self.entered.release()
                self.release.wait()
            case ["crash"]:
                raise KeyError("a secret")
            case ["raise", kind]:
                raise getattr(errors, kind)("原因")
            case ["signal", name, number] if name == self.name:
                os.kill(os.getpid(), int(number))
                time.sleep(1)  # so that the call is under way when the signal takes effect
        return pb.PushDocumentsResponse(outcomes=[pb.Outcome(id=self.name)])

    def ListSources(self, request, context):
        return pb.ListSourcesResponse()

    def Crawl(self, request, context):
        try:
            yield pb.CrawlResponse()
            if request.seeds == ["wait"]:
                self.release.wait()
                return
            while not request.seeds:
                yield pb.CrawlResponse()
            raise errors.ConflictError("blocked")
        finally:
            self.left.set()

    def ImportFiles(self, requests, context):
        yield pb.ImportFilesResponse()
        list(requests)


def serve(servicer, port=0, **settings):
    add = crawler_pb2_grpc.add_CrawlerServiceServicer_to_server
    return serving("crawler", servicer, add, Settings(crawler_port=port, **settings))


def push(client, order="", count=1, size=0, **options):
    """The name of the replica that answered."""
    request = pb.PushDocumentsRequest(documents=[Document(id=order, text="x" * size)] * count)
    return client.crawler.PushDocuments(request, **options).outcomes[0].id


def port_of(address):
    return int(address.rpartition(":")[2])


if __name__ == "__main__":
    process.run("crawler", lambda given: serve(Obedient(str(os.getpid())), given.port("crawler")))
