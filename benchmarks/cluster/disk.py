"""A small disk of its own for a folder, to be filled until writes fail with ENOSPC."""

import errno
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_ENTERED = "SOAK_HAS_OWN_MOUNTS"


class Disk:
    def __init__(self, folder: Path) -> None:
        self._ballast = folder / "ballast"

    def fill(self) -> None:
        """Take all the room that is free now."""
        try:
            with self._ballast.open("ab", buffering=0) as ballast:
                while True:
                    ballast.write(bytes(1 << 20))
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise

    def free(self) -> None:
        self._ballast.unlink(missing_ok=True)


@contextmanager
def small_disk(folder: Path, mebibytes: int) -> Iterator[Disk]:
    """Mount a tmpfs, which takes root or `enter_own_mounts`."""
    folder.mkdir(parents=True)
    subprocess.run(_mount(folder, mebibytes), check=True)
    try:
        yield Disk(folder)
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def enter_own_mounts() -> bool:
    """Run this program again where any user may mount, and no mount outlives it.

    Returns True in that second run, and False if the system forbids it.
    """
    if _ENTERED not in os.environ and shutil.which("unshare"):
        as_user = ["--map-current-user", "--keep-caps"] if os.geteuid() else []
        unshare = ["unshare", *as_user, "--mount"]
        with tempfile.TemporaryDirectory() as folder:
            trial = subprocess.run([*unshare, *_mount(Path(folder), 1)], capture_output=True)
        if trial.returncode == 0:
            command = [*unshare, sys.executable, *sys.orig_argv[1:]]
            os.execvpe("unshare", command, os.environ | {_ENTERED: "1"})
    return _ENTERED in os.environ


def _mount(folder: Path, mebibytes: int) -> list[str]:
    return ["mount", "-t", "tmpfs", "-o", f"size={mebibytes}m", "xunlu", str(folder)]
