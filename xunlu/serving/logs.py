"""A process's log: one JSON object a line, with the request id, no secrets and a bounded size."""

import json
import logging
import os
import sys
import threading
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TextIO

from xunlu import tracing
from xunlu.serving.redaction import Redactor
from xunlu.settings import Settings

MAX_LOG_BYTES = 10 << 20
MAX_TEXT = 8000
"""Characters of a message or a traceback. Past that, its middle is left out."""

# These log each request they make, or its body.
_CHATTY = ("httpx", "opensearch", "urllib3")

log = logging.getLogger(__name__)


def start_logging(name: str, settings: Settings) -> None:
    """Send all that the process has to say, warnings and uncaught errors too, to its log."""
    handler = _Stderr(log_path(settings, name))
    handler.setFormatter(Formatter(name, settings))
    logging.basicConfig(level=settings.log_level.upper(), handlers=[handler])
    for library in _CHATTY:
        logging.getLogger(library).setLevel(logging.WARNING)
    logging.captureWarnings(capture=True)
    sys.excepthook = lambda _kind, error, _frames: _uncaught(error)
    threading.excepthook = lambda hook: _uncaught(hook.exc_value)
    sys.unraisablehook = lambda hook: _uncaught(hook.exc_value)


def log_path(settings: Settings, name: str) -> Path:
    return settings.directory / "logs" / f"{name}.log"


def fields(**values: object) -> dict[str, Any]:
    """For a logger's `extra`: values that become keys of the JSON line."""
    return {"fields": values}


class Formatter(logging.Formatter):
    def __init__(self, service: str, settings: Settings) -> None:
        super().__init__()
        self._service = service
        self._as_json = settings.log_format == "json"
        self._redact = Redactor(settings)

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "service": self._service,
            "pid": record.process,
            "request_id": tracing.request_id(),
            "logger": record.name,
            "message": self._clean(_message(record)),
            **getattr(record, "fields", {}),
        }
        if record.exc_info:
            line["traceback"] = self._clean(self.formatException(record.exc_info))
        return json.dumps(line, ensure_ascii=False) if self._as_json else _as_text(line)

    def _clean(self, text: str) -> str:
        text, half = self._redact(text), MAX_TEXT // 2  # first, or a cut could spare half a secret
        return text if len(text) <= MAX_TEXT else f"{text[:half]} … {text[-half:]}"


def _message(record: logging.LogRecord) -> str:
    try:
        return record.getMessage()
    except (TypeError, ValueError):  # its arguments do not fit it
        return str(record.msg)


def _as_text(line: dict[str, Any]) -> str:
    """Only a record's first line starts at the margin, so that crawled text cannot forge one."""
    head = f"{line['time']} {line['service']} {line['level'].upper()} {line['request_id'] or '-'}"
    rows = f"{head} {line['message']}\n{line.get('traceback', '')}".splitlines()
    return "\n  ".join(row if row.isprintable() else repr(row)[1:-1] for row in rows)


class _Stderr(logging.StreamHandler[TextIO]):
    """Writes to stderr, and rotates it if that is the file at `path`, as under a supervisor.

    The descriptor itself is moved, so that what native libraries print follows.
    """

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path = path

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError):
            descriptor = self.stream.fileno()
            written = os.fstat(descriptor)
            if written.st_size > MAX_LOG_BYTES and os.path.samestat(written, self._path.stat()):
                self._path.replace(self._path.with_suffix(".log.1"))
                with self._path.open("a") as fresh:
                    os.dup2(fresh.fileno(), descriptor)
        super().emit(record)

    def handleError(self, record: logging.LogRecord) -> None:
        """Lose the line, as on a full disk. The default would print its arguments unredacted."""


def _uncaught(error: BaseException | None) -> None:
    if not isinstance(error, SystemExit):
        log.error("uncaught error in %s", threading.current_thread().name, exc_info=error)
