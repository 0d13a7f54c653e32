"""Replicas as processes, behind a client that balances over them."""

import itertools
import shutil
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from benchmarks.cluster.stack import running
from xunlu.errors import UnavailableError
from xunlu.v1 import index_pb2 as pb

pytestmark = pytest.mark.cluster


def watch(client):
    """The ids of all the changes up to the last, from whichever replicas are up."""
    seen, after = [], 0
    while True:
        with suppress(UnavailableError):
            for response in client.index.WatchChanges(pb.WatchChangesRequest(after=after)):
                for change in response.changes:
                    seen.append(change.entry.tetrad.id)
                    after = change.sequence
                if "last" in seen:
                    return seen


def test_nothing_acknowledged_is_lost_doubled_or_missed(tmp_path, postgres, entry):
    acknowledged, done = [], threading.Event()

    def write():
        for number in itertools.takewhile(lambda _: not done.is_set(), itertools.count()):
            client.index.PutTetrads(pb.PutTetradsRequest(entries=[entry(str(number), "封闭")]))
            acknowledged.append(str(number))
            assert client.index.Search(pb.SearchRequest()).total == len(acknowledged)
            done.wait(0.1)
        client.index.PutTetrads(pb.PutTetradsRequest(entries=[entry("last")]))

    with (
        ThreadPoolExecutor(2) as threads,
        running(tmp_path, {"index": 2, "nlp": 1}, XUNLU_DATABASE_URL=postgres.new_database()) as up,
        up.client() as client,
    ):
        writing, watching = threads.submit(write), threads.submit(watch, client)
        try:
            for replica in up["index"]:
                replica.restart()
            first = up["index"][0]
            first.process.send_signal(signal.SIGSTOP)
            shutil.rmtree(first.environment["XUNLU_DATA_DIR"])
            first.process.send_signal(signal.SIGCONT)
            while "starting over" not in first.log.read_text().rpartition("serving at")[0]:
                assert first.process.poll() is None
                done.wait(0.1)
        finally:
            done.set()
        writing.result(120)
        assert (watched := watching.result(120)) == [*acknowledged, "last"]
        for replica in up["index"]:
            with up.client(index=replica) as alone:
                assert alone.index.Search(pb.SearchRequest()).total == len(watched)
