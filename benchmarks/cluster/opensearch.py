"""Real OpenSearch nodes on loopback, to be killed and restarted."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import httpx

from benchmarks.cluster.stack import reserved_port

INSTALLED = Path(sys.prefix, "opensearch/libexec/opensearch")
"""Where `make test-cluster` puts it, unless OPENSEARCH_HOME names another."""
START_SECONDS = 400.0

_MODULES = ("analysis-common", "lang-painless", "transport-netty4")
_NOBODY = 65534
_BRIEF_LIFE = "-XX:TieredStopAtLevel=1 -XX:-UseG1GC -XX:+UseSerialGC -XX:-AlwaysPreTouch"
"""Halves the CPU of a start, and slows a long run."""
_LOGGING = """appender.console.type = Console
appender.console.name = console
rootLogger.level = warn
rootLogger.appenderRef.console.ref = console
"""


class OpenSearch:
    """Of two nodes the first holds the only vote: without it searches go on, but writes do not."""

    def __init__(self, folder: Path, ports: list[tuple[int, int]], java_options: str) -> None:
        self.urls = [f"http://127.0.0.1:{http}" for http, _ in ports]
        self.url = ",".join(self.urls)
        self.processes: dict[int, subprocess.Popen[bytes]] = {}
        self._folder, self._java_options = folder, java_options
        _copy_program(folder / "home")
        for node in range(len(ports)):
            _configure(folder / str(node), node, ports)
        if os.getuid() == 0:  # it refuses to run as root
            for path in [folder, *folder.rglob("*")]:
                os.chown(path, _NOBODY, _NOBODY)

    def start(self, node: int) -> None:
        """Launch a node. `wait` tells when it has joined."""
        own = self._folder / str(node)
        variables = {
            "PATH": os.environ["PATH"],
            "OPENSEARCH_JAVA_HOME": str(_java_home()),
            "OPENSEARCH_JAVA_OPTS": self._java_options,
            "OPENSEARCH_PATH_CONF": str(own),
            "OPENSEARCH_TMPDIR": str(own),
        }
        user = _NOBODY if os.getuid() == 0 else None
        with (own / "output").open("a") as log:
            self.processes[node] = subprocess.Popen(
                [self._folder / "home/bin/opensearch"],
                env=variables,
                cwd=own,
                user=user,
                group=user,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    def kill(self, node: int) -> None:
        """As `kill -9`."""
        if process := self.processes.pop(node, None):
            process.kill()
            process.wait()

    def wait(self) -> None:
        """Block until the running nodes are one cluster, with every copy of every shard ready."""
        deadline = time.monotonic() + START_SECONDS
        while not all(map(self._is_ready, self.processes)):
            ended = any(process.poll() is not None for process in self.processes.values())
            if ended or time.monotonic() > deadline:
                logs = [log.read_text()[-3000:] for log in self._folder.glob("*/output")]
                raise RuntimeError("\n".join(["OpenSearch did not start:", *logs]))
            time.sleep(0.3)

    def ask(self, method: str, path: str, body: object = None, node: int = 0) -> Any:
        """A request such as an administrator would make."""
        url = self.urls[node] + path
        reply = httpx.request(method, url, json=body, trust_env=False, timeout=60)
        return reply.raise_for_status().json()

    def _is_ready(self, node: int) -> bool:
        wanted = f"wait_for_nodes={len(self.processes)}&wait_for_status=green"
        with suppress(httpx.HTTPError):
            path = f"/_cluster/health?{wanted}&wait_for_events=languid&timeout=2s"
            return bool(self.ask("GET", path, node=node))
        return False


@contextmanager
def running(nodes: int = 1, *, brief: bool = True) -> Iterator[OpenSearch]:
    """A new cluster in a temporary folder. To measure its speed, say that it is not `brief`."""
    with ExitStack() as held:
        folder = Path(held.enter_context(tempfile.TemporaryDirectory(prefix="xunlu-opensearch-")))
        ports = [held.enter_context(reserved_port()) for _ in range(2 * nodes)]
        options = f"-Xms512m -Xmx1g {_BRIEF_LIFE if brief else ''}"
        cluster = OpenSearch(folder, list(zip(ports[::2], ports[1::2], strict=True)), options)
        for node in range(nodes):
            held.callback(cluster.kill, node)
            cluster.start(node)
        cluster.wait()
        yield cluster


def _copy_program(home: Path) -> None:
    """The copy has no plug-ins, and can be read by a user who cannot read the original."""
    original = Path(os.environ.get("OPENSEARCH_HOME") or INSTALLED)
    if not (original / "bin/opensearch").exists():
        raise RuntimeError(
            f"There is no OpenSearch in {original}. Run `make test-cluster`, "
            "or set OPENSEARCH_HOME to an unpacked one."
        )
    for part in ("bin", "lib", *(f"modules/{name}" for name in _MODULES)):
        shutil.copytree(original / part, home / part, dirs_exist_ok=True)
    (home / "plugins").mkdir(exist_ok=True)


def _configure(own: Path, node: int, ports: list[tuple[int, int]]) -> None:
    settings = {
        "node.name": f"node-{node}",
        "network.host": "127.0.0.1",
        "http.port": ports[node][0],
        "transport.port": ports[node][1],
        "discovery.seed_hosts": [f"127.0.0.1:{transport}" for _, transport in ports],
        "cluster.initial_cluster_manager_nodes": ["node-0"],
        "cluster.routing.allocation.disk.threshold_enabled": False,
        "path.data": str(own / "data"),
        "path.logs": str(own / "logs"),
    }
    own.mkdir(exist_ok=True)
    lines = [f"{name}: {json.dumps(value)}\n" for name, value in settings.items()]
    (own / "opensearch.yml").write_text("".join(lines))
    (own / "log4j2.properties").write_text(_LOGGING)
    (own / "jvm.options").write_text(f"-Djava.io.tmpdir={own}\n18-:-Djava.security.manager=allow\n")


def _java_home() -> Path:
    if not (java := shutil.which("java")):
        raise RuntimeError("OpenSearch needs Java 11 to 21 on PATH.")
    return Path(java).resolve().parents[1]
