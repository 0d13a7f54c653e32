"""Requests to OpenSearch's nodes. Each is safe to repeat, and is answered whole or not at all."""

import logging
import ssl
import time
from base64 import b64encode
from collections.abc import Mapping
from typing import Any
from urllib.parse import unquote, urlsplit

import msgspec
from opensearchpy import SerializationError, SSLError, Transport, TransportError

from xunlu.errors import (
    ConflictError,
    InvalidInputError,
    OverloadedError,
    UnavailableError,
    XunluError,
)
from xunlu.settings import Settings

READ_SECONDS = 10.0
"""After which a node is taken for frozen, and another is asked."""
WRITE_SECONDS = 60.0
"""Longer than the cluster takes to give up on a frozen node, for which a write waits."""
_PAUSES = (0.05, 0.2, 0.5, 1.0, 2.0)
"""Between tries, once every node has had one. A copy of a shard takes over within these."""
_SHUNNED_SECONDS = 5
"""A node that failed is left alone so long, and twice as long after each further failure."""
_CONNECTIONS = 32
_PORTS = {"http": 80, "https": 443}

log = logging.getLogger(__name__)
logging.getLogger("opensearch").setLevel(logging.ERROR)  # it logs every request, and tracebacks


class TextsLostError(UnavailableError):
    """The index is not there, and must be built from the source database."""


class Nodes:
    def __init__(self, settings: Settings) -> None:
        hosts = [_host(url.strip(), settings) for url in settings.opensearch_url.split(",")]
        self._names = ", ".join(f"{host['host']}:{host['port']}" for host in hosts)
        self._pauses = (0,) * (len(hosts) - 1) + _PAUSES
        self._transport = Transport(
            hosts,
            max_retries=0,
            retry_on_timeout=True,
            retry_on_status=(502, 504),
            dead_timeout=_SHUNNED_SECONDS,
            pool_maxsize=_CONNECTIONS,
        )

    def ask(
        self,
        method: str,
        path: str,
        body: object = None,
        *,
        seconds: float | None = None,
        tolerated: str = "",
        **params: str,
    ) -> Any:
        """The answer, or None for an error of the `tolerated` type."""
        payload = body if body is None or isinstance(body, bytes) else msgspec.json.encode(body)
        seconds = seconds or READ_SECONDS
        # One frozen node can use up two tries: its own, and that of a node which waits for it.
        deadline = time.monotonic() + 2.5 * seconds
        tries = 0
        while True:
            try:
                return _whole(
                    self._transport.perform_request(method, path, params, payload, seconds)
                )
            except SerializationError:
                raise ConflictError(f"What answers at {self._names} is not OpenSearch.") from None
            except TransportError as error:
                if error.status_code == 404 and _details(error).get("found") is False:
                    return None
                if error.error == tolerated:
                    return None
                failure = self._failure(error)
            # One more try tells a lost index from one that was swapped under the request.
            patience = 1 if isinstance(failure, TextsLostError) else len(self._pauses)
            passing = isinstance(failure, UnavailableError) and tries < patience
            if not passing or time.monotonic() > deadline:
                raise failure
            log.debug("trying again: %s", failure)
            time.sleep(self._pauses[tries])
            tries += 1
            if "preference" in params:  # the node that answers is alive, and others may not be
                params["preference"] = "_local"

    def close(self) -> None:
        pool = self._transport.connection_pool
        for connection, _ in pool.connection_opts:  # the pool itself forgets those that failed
            connection.close()

    def _failure(self, error: TransportError) -> XunluError:
        where, status, cause = f"OpenSearch at {self._names}", error.status_code, _cause(error)
        if isinstance(error, SSLError) and "EOF" not in cause:  # which is a node that went away
            return ConflictError(
                f"TLS with {where} failed: {cause}. Check opensearch_url and opensearch_ca_file."
            )
        if not isinstance(status, int):
            return UnavailableError(f"{where} does not answer: {cause}")
        if error.error == "index_not_found_exception":
            return TextsLostError(f"{where} has lost the index: {cause}")
        if status == 429:
            return OverloadedError(f"{where} is overloaded or its disk is full: {cause}")
        if status == 401 or (status == 403 and error.error != "cluster_block_exception"):
            return ConflictError(
                f"{where} denies access: {cause}. Check opensearch_user and opensearch_password."
            )
        if status >= 500 or (status == 404 and error.error == "search_phase_execution_exception"):
            return UnavailableError(f"{where} cannot answer in full: {cause}")
        return ConflictError(f"{where} refused a request ({status}): {cause}")


def _whole(answer: Any) -> Any:
    """OpenSearch says 200 to a search that missed shards, and to a write that lost documents."""
    if not isinstance(answer, dict):
        raise SerializationError
    for item in answer["items"] if answer.get("errors") else ():
        status, error = item["index"]["status"], item["index"].get("error")
        if error and status != 409:  # a conflict is a newer version, which is to stay
            raise TransportError(status, error["type"], {"error": error})
    shards = answer.get("_shards")
    if shards and (shards["successful"] < shards["total"] or answer.get("timed_out")):
        reason = f"{shards['successful']} of {shards['total']} shards answered in time"
        raise TransportError(503, reason, None)
    return answer


def _details(error: TransportError) -> Mapping[str, Any]:
    return error.info if isinstance(error.info, dict) else {}


def _cause(error: TransportError) -> str:
    found = _details(error).get("error")
    if not isinstance(found, dict):
        # A proxy's page is no use, and may repeat the request's headers.
        return f"HTTP {error.status_code}" if "<html" in error.error else error.error[:300]
    while deeper := found.get("caused_by"):
        found = deeper
    return f"{found.get('type')}: {found.get('reason')}"[:300]


def _host(url: str, settings: Settings) -> dict[str, Any]:
    try:
        parts = urlsplit(url)
        port = parts.port or _PORTS[parts.scheme]
        # A password with a bare / or # in it would leave its start to be taken for the port.
        is_valid = parts.scheme in _PORTS and parts.hostname and "@" not in "".join(parts[2:])
    except (ValueError, KeyError):
        is_valid = False
    if not is_valid:  # it may hold a password, so it is not repeated
        raise InvalidInputError(
            "The opensearch engine needs opensearch_url: http://HOST:PORT or https://HOST:PORT "
            "for each node, parted by commas."
        )
    host: dict[str, Any] = {"host": parts.hostname, "port": port, "url_prefix": parts.path}
    if user := settings.opensearch_user or unquote(parts.username or ""):
        pair = f"{user}:{settings.opensearch_password or unquote(parts.password or '')}"
        # The client's own `http_auth` fails on a password that is not Latin-1.
        host["headers"] = {"authorization": f"Basic {b64encode(pair.encode()).decode()}"}
    if parts.scheme == "https":
        host |= {"use_ssl": True, "ssl_context": _trust(settings)}
    elif settings.opensearch_ca_file:
        raise InvalidInputError("opensearch_ca_file is set, but opensearch_url is not https://.")
    return host


def _trust(settings: Settings) -> ssl.SSLContext:
    file = settings.path("opensearch_ca_file")
    try:
        return ssl.create_default_context(cafile=file)
    except OSError as error:
        raise InvalidInputError(f"Cannot read opensearch_ca_file {file}: {error}") from error
