"""The gRPC server of all four services: TLS, health, reflection and a graceful stop."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import TYPE_CHECKING, Any

import grpc
from grpc_reflection.v1alpha import reflection

from xunlu.access import is_loopback, require_token
from xunlu.limits import MAX_MESSAGE_BYTES
from xunlu.serving import health, status
from xunlu.serving.guard import Guard
from xunlu.serving.process import port_error
from xunlu.settings import Service, Settings, join_address

if TYPE_CHECKING:
    from xunlu.database import Storage

GRACE_SECONDS = 5.0
CONNECTION_SECONDS = 30.0
"""Then a client is asked to connect anew, and its calls under way go on. Only on losing a
connection does gRPC look a name up again, so this is how soon a new replica gets calls."""
MAX_CALLS = 2048
"""Of all kinds, for when even refusals pile up. The guard's bounds are met long before."""

_OPTIONS = [
    ("grpc.so_reuseport", 0),  # or a second server would share the port in silence
    ("grpc.max_receive_message_length", MAX_MESSAGE_BYTES),
    # Left to itself, gRPC lets each call that waits send megabytes ahead.
    ("grpc.http2.bdp_probe", 0),
    ("grpc.http2.lookahead_bytes", 256 << 10),
    # gRPC sheds a burst past 1,000 calls as CANCELLED, before the guard can say why.
    ("grpc.server.max_pending_requests", 5000),
    ("grpc.server.max_pending_requests_hard_limit", 5000),
    # Clients ping, to notice a replica that has frozen.
    ("grpc.keepalive_permit_without_calls", 1),
    ("grpc.http2.max_ping_strikes", 0),
]
# A machine that vanishes closes no connection. On loopback, silence is only a Ctrl-Z.
_NETWORK_OPTIONS = [("grpc.keepalive_time_ms", 60_000), ("grpc.http2.max_pings_without_data", 0)]


@contextmanager
def serving(
    service: Service,
    servicer: Any,
    add_to_server: Callable[[Any, grpc.Server], None],
    settings: Settings,
    storage: "Storage | None" = None,
) -> Iterator[str]:
    """Serve until the block ends, and yield the address. Calls under way get time to finish.

    A servicer may have a method `is_stuck`, which says whether another replica would do better.
    """
    require_token(settings)
    names = [f"xunlu.v1.{service.title()}Service", status.SERVICE_NAME]
    guard = Guard(settings)
    options = [
        *_OPTIONS,
        *([] if is_loopback(settings.host) else _NETWORK_OPTIONS),
        ("grpc.max_connection_age_ms", int(CONNECTION_SECONDS * 1000)),
    ]
    server = grpc.server(
        guard.prompt, interceptors=[guard], options=options, maximum_concurrent_rpcs=MAX_CALLS
    )
    with ExitStack() as parts:
        add_to_server(servicer, server)
        monitor = parts.enter_context(status.monitoring(service, settings, servicer, storage))
        monitor.add_to(server)
        if storage:
            from xunlu.backup.service import serving_stores  # nlp does without SQLAlchemy

            monitor.include(parts.enter_context(serving_stores(service, storage, server)))
            names.append("xunlu.v1.StoreService")
        condition = parts.enter_context(closing(health.Health(names, settings)))
        condition.add_to(server)
        reflection.enable_server_reflection(
            [*names, health.SERVICE_NAME, reflection.SERVICE_NAME], server
        )
        port = _listen(server, service, settings)
        parts.enter_context(closing(guard))
        server.start()
        if is_stuck := getattr(servicer, "is_stuck", None):
            parts.enter_context(condition.heeding(is_stuck))
        try:
            yield settings.local_address(port)
        finally:
            condition.stop()
            server.stop(GRACE_SECONDS).wait()


def _listen(server: grpc.Server, service: Service, settings: Settings) -> int:
    address = join_address(settings.host, settings.port(service))
    try:
        if not settings.uses_tls:
            return server.add_insecure_port(address)
        from xunlu import tls  # a start without TLS does not pay for the import

        return server.add_secure_port(address, tls.server_credentials(settings))
    except RuntimeError as error:
        raise port_error(service, settings) from error
