"""The soak in short, and that its checks catch what they are for."""

import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.soak.faults import Fault, schedule
from benchmarks.soak.installation import single
from benchmarks.soak.notices import Notice
from benchmarks.soak.run import soak
from xunlu.settings import SERVICES
from xunlu.v1.index_pb2 import ListChangesRequest, PutTetradsRequest, WithdrawTetradsRequest

pytestmark = [pytest.mark.cluster, pytest.mark.timeout(1500)]

OTHER_FAULTS = {
    "single": ["A flood of searches", "Full disk: the machine"],
    "cluster": [
        "A flood of searches",
        "Full disk: PostgreSQL",
        "Full disk: one index replica",
        "kill -9 every crawler",
        "kill -9 OpenSearch node 0",
        "PostgreSQL crashes",
        "PostgreSQL restarts",
    ],
}


@pytest.mark.parametrize("stores", OTHER_FAULTS)
def test_one_of_each_fault_breaks_no_promise(stores):
    command = [sys.executable, "-m", "benchmarks.soak", "--stores", stores, "--kills", "5"]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    if "cannot be mounted" in done.stderr:
        pytest.skip("To fill a disk takes root or user namespaces")  # which fails in CI
    assert done.returncode == 0, done.stdout + done.stderr
    for fault in (*OTHER_FAULTS[stores], *(f"kill -9 {service}" for service in SERVICES)):
        assert f"| {fault} | 1 |" in done.stdout


def test_a_lost_notice_a_doubled_one_and_a_failed_search_are_caught(tmp_path):
    victims = []

    def tamper(_):
        """Behind the crawler's back, with notices that the pusher will not revise or forget."""
        changes = client.index.ListChanges(ListChangesRequest(with_terms=True)).changes
        entries = [change.entry for change in changes if not change.withdrawn]
        lost, doubled, *_ = (entry for entry in entries if not entry.tetrad.id.isdigit())
        victims.extend(Notice.read(entry.tetrad.topic.text) for entry in (lost, doubled))
        doubled.tetrad.id = "copy"
        client.index.PutTetrads(PutTetradsRequest(entries=[doubled]))
        client.index.WithdrawTetrads(WithdrawTetradsRequest(ids=[lost.tetrad.id]))

    with single(tmp_path, with_disks=False) as installation, installation.stack.client() as client:
        kill = next(f for f in schedule(installation, 5, seed=1) if f.name == "kill -9 frontend")
        faults = [kill._replace(may_stop_searches=False), Fault("Tampering", tamper)]
        broken = soak(installation.stack, faults, seed=1).broken
    for store in ("The source database", "Search on replica 1"):
        assert f"{store} has lost 1, such as {victims[0]}." in broken
        assert f"{store} has doubled 1, such as {victims[1]}." in broken
    assert any("kill -9 frontend: the page's search got UNAVAILABLE" in each for each in broken)
