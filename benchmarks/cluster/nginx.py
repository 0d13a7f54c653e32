"""A real nginx on loopback."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.cluster.stack import Replica, started

_BUFFERS = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


@contextmanager
def running_nginx(servers: str, port: int) -> Iterator[None]:
    """`servers` is the inside of the `http` block, and one of them listens on `port`."""
    if not (program := shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")):
        raise RuntimeError("nginx is not on PATH.")
    with tempfile.TemporaryDirectory(prefix="xunlu-nginx-") as name:
        folder = Path(name)
        buffers = "".join(f"{kind}_temp_path {folder / kind};\n" for kind in _BUFFERS)
        (folder / "nginx.conf").write_text(
            f"daemon off; master_process off; pid {folder / 'pid'}; events {{}}\n"
            f"{'user root;' if os.getuid() == 0 else ''}\n"
            f"http {{\naccess_log off;\n{buffers}{servers}\n}}\n"
        )
        command = [program, "-e", "stderr", "-c", str(folder / "nginx.conf")]
        with started([Replica(command, {}, f"127.0.0.1:{port}", folder / "log")]):
            yield
