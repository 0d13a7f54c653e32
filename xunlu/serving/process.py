"""The life of a service's process: settings, logging, ready, stop."""

import functools
import gc
import itertools
import logging
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager

import msgspec

from xunlu.access import require_token
from xunlu.errors import ConflictError, XunluError
from xunlu.serving.logs import start_logging
from xunlu.serving.redaction import Redactor
from xunlu.settings import Service, Settings, join_address, load_settings

SUPERVISED = "--supervised"
"""The argument by which a stack's supervisor starts a service.

The service then says on stdout that it is ready, or why it is not, and stops when its stdin
closes. The kernel closes that pipe however the supervisor dies, so no service outlives it.
"""
READY = "ready "
LASTING, TEMPORARY = b"L", b"T"
"""What the supervisor writes to that pipe when `xunlu up` joins the stack, and when it leaves."""

lasting = threading.Event()
"""Set while this service is meant to stay, and so may start work that nobody has asked for."""
_OBJECTS_BETWEEN_COLLECTIONS = 20_000
"""At Python's 700, a service that works in batches spends a tenth of its time seeking cycles."""
_REOPEN = b"R"
_outdated = threading.Event()
"""Set once what `serve` has open is to be dropped. Each entry into `serve` has its own."""
_wakeup = functools.cache(os.pipe)

log = logging.getLogger(__name__)


def command(service: Service) -> list[str]:
    """The command that runs a service. With -P, a folder of the same name cannot shadow it."""
    return [sys.executable, "-P", "-m", service if service == "frontend" else f"{service}_svc"]


def run(service: Service, serve: Callable[[Settings], AbstractContextManager[str]]) -> None:
    """Be a service's `main`. `serve` listens for as long as its block lasts, at what it yields."""
    global _outdated
    supervised = SUPERVISED in sys.argv
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # A signal may land on any thread, and would not wake this one from waiting on an Event.
    stopped, stop = _wakeup()
    os.set_blocking(stop, False)
    signal.set_wakeup_fd(stop)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: None)
    if supervised:
        threading.Thread(target=_heed_supervisor, args=[stop], daemon=True).start()
    else:
        lasting.set()
    settings = Settings()
    try:
        settings = load_settings()
        require_token(settings)  # before a store is migrated, or an index built
        start_logging(service, settings)
        for again in itertools.count():
            _outdated = threading.Event()
            with serve(settings) as address:
                log.info("serving at %s", address)
                if supervised and not again:
                    print(READY + address, flush=True)
                if os.read(stopped, 1) != _REOPEN:
                    log.info("stopping")
                    gc.freeze()  # or the exit would search every module for cycles
                    return
                log.info("opening the restored data")
            port = int(address.rpartition(":")[2])  # the settings may say any free one
            settings = msgspec.structs.replace(settings, **{f"{service}_port": port})
    except (XunluError, OSError) as error:
        cause = Redactor(settings)(str(error))
        if supervised:
            print(cause, flush=True)
        sys.exit(f"Error: {cause}")


def reopen() -> None:
    """Have `run` leave `serve` and enter it again, so that nothing of the old data is kept."""
    if not _outdated.is_set():
        _outdated.set()
        os.write(_wakeup()[1], _REOPEN)


def warm_up(work: Callable[[], object]) -> None:
    """Spare the first user a wait, once the service is meant to stay. A single command need not."""
    outdated = _outdated

    def when_lasting() -> None:
        lasting.wait()
        if not outdated.is_set():
            work()

    threading.Thread(target=when_lasting, daemon=True).start()


def port_error(service: Service, settings: Settings) -> ConflictError:
    return ConflictError(
        f"{service} cannot listen on {join_address(settings.host, settings.port(service))}: "
        "the port is taken, or the host is not this machine. "
        f"Stop what uses the port, or set XUNLU_{service.upper()}_PORT to another."
    )


def _heed_supervisor(stop: int) -> None:
    while word := os.read(sys.stdin.fileno(), 1):
        if word == LASTING:
            lasting.set()
        else:
            lasting.clear()
    os.write(stop, b".")
