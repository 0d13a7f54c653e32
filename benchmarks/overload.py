"""What an nlp service answers, and its peak memory, when callers send more than it can take."""

import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import click
import grpc
import psutil
from grpc_health.v1.health_pb2 import HealthCheckRequest

from benchmarks.cluster.stack import running
from xunlu.errors import XunluError
from xunlu.limits import MIB
from xunlu.v1.document_pb2 import Document
from xunlu.v1.nlp_pb2 import AnalyzeRequest, SegmentRequest

TOKEN = "overload-benchmark"
NLP = "/xunlu.v1.NlpService/"
IDLE_SECONDS = 3.0


class Flood(NamedTuple):
    name: str
    method: str
    calls: int
    request: bytes | None
    """None leaves each call open, and sends nothing."""
    token: str = TOKEN


def floods() -> Iterator[Flood]:
    def document(size: int) -> bytes:
        return AnalyzeRequest(documents=[Document(text="x" * size)]).SerializeToString()

    busy = SegmentRequest(texts=["解放东路封闭施工，请车辆绕行东华路。" * 20] * 20)
    health = HealthCheckRequest(service="x" * 100 * MIB).SerializeToString()
    yield Flood("Small calls", NLP + "Segment", 2000, busy.SerializeToString())
    yield Flood("20 MiB each", NLP + "Analyze", 64, document(20 * MIB))
    yield Flood("120 MiB each", NLP + "Analyze", 12, document(120 * MIB))
    yield Flood("Past the size limit", NLP + "Analyze", 8, document(130 * MIB))
    yield Flood("Idle uploads", NLP + "TrainTopic", 1000, None)
    yield Flood("No token, 20 MiB each", NLP + "Analyze", 64, document(20 * MIB), "")
    yield Flood("No token, idle", NLP + "Segment", 1000, None, "")
    yield Flood("No token, 100 MiB to health", "/grpc.health.v1.Health/Check", 12, health, "")


@contextmanager
def sending(flood: Flood, address: str) -> Iterator[list[Any]]:
    over = threading.Event()
    metadata = [("authorization", f"Bearer {flood.token}")] if flood.token else []
    with grpc.insecure_channel(address) as channel, ExitStack() as ending:
        ending.callback(over.set)
        if flood.request is None:
            upload: Any = channel.stream_unary(flood.method)
            yield [upload.future(iter(over.wait, True), 60, metadata) for _ in range(flood.calls)]
        else:
            call: Any = channel.unary_unary(flood.method)
            yield [call.future(flood.request, 120, metadata) for _ in range(flood.calls)]


def measure(flood: Flood) -> list[str]:
    with (
        tempfile.TemporaryDirectory() as folder,
        running(Path(folder), {"nlp": 1}, XUNLU_TOKEN=TOKEN) as stack,
        stack.client() as client,
    ):
        replica, probe = stack["nlp"][0], SegmentRequest(texts=["解放东路"])
        assert replica.process
        server = psutil.Process(replica.process.pid)
        client.nlp.Segment(probe)
        rest = server.memory_info().rss
        with sending(flood, replica.address) as calls:
            client.check("nlp")
            try:
                bystander = "OK" if client.nlp.Segment(probe, timeout=60) else ""
            except XunluError as error:
                bystander = error.status
            until = time.monotonic() + (IDLE_SECONDS if flood.request is None else 120)
            while time.monotonic() < until and not all(call.done() for call in calls):
                time.sleep(0.05)
            peak = _peak_bytes(server)
            codes = Counter(call.code().name if call.done() else "open" for call in calls)
        client.nlp.Segment(probe)
    answers = ", ".join(f"{count:,} {code}" for code, count in codes.most_common())
    return [flood.name, answers, bystander, f"{rest // MIB}", f"{peak // MIB}"]


def _peak_bytes(process: psutil.Process) -> int:
    """The kernel's own mark, which no sampling can miss."""
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) << 10


@click.command(help=__doc__)
def main() -> None:
    click.echo("| Flood | Answers | Another caller's Segment | MiB at rest | MiB at the peak |")
    click.echo("|---|---|---|---|---|")
    for flood in floods():
        click.echo(f"| {' | '.join(measure(flood))} |")


if __name__ == "__main__":
    main()
