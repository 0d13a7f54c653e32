"""The connections to one service's replicas: balancing, failover and TLS."""

import json
import threading
import time
from typing import Any

import grpc

from xunlu import addresses
from xunlu.access import is_loopback
from xunlu.errors import InvalidInputError
from xunlu.limits import MAX_MESSAGE_BYTES
from xunlu.settings import Settings

PING_SECONDS = 4.0
"""A replica that is silent for so long is pinged, and dropped if it stays so for as long again."""
RESOLVE_SECONDS = 10.0
"""Between look-ups of the names in a list."""

# Every call is safe to repeat. The attempts span about three seconds: a service's restart.
_PATIENT = {
    "maxAttempts": 5,
    "initialBackoff": "0.2s",
    "maxBackoff": "2s",
    "backoffMultiplier": 2,
    "retryableStatusCodes": ["UNAVAILABLE", "CANCELLED"],  # the latter, if it meets a stop
}
_HASTY = _PATIENT | {"maxAttempts": 2, "initialBackoff": "0.01s"}  # enough to reach another replica
_BALANCED = {"loadBalancingConfig": [{"round_robin": {}}], "healthCheckConfig": {"serviceName": ""}}


class Channel:
    """A gRPC channel, replaced when the names in its list come to mean other replicas."""

    def __init__(self, address: str, settings: Settings, *, retries: bool, balanced: bool) -> None:
        try:
            entries = addresses.endpoints(address)
        except ValueError as error:
            raise InvalidInputError(f"The address {address!r} {error}.") from None
        self.is_closed = False
        self._address = address
        self._options = _options(entries, settings, retries=retries, balanced=balanced)
        self._credentials = None
        if settings.uses_tls:
            from xunlu import tls  # a start without TLS does not pay for the import

            self._credentials = tls.channel_credentials(settings)
        self._follows = len(entries) > 1 and any(entry.is_named for entry in entries)
        self._lock = threading.Lock()
        self._opened: list[grpc.Channel] = []
        self._target = ""
        self._resolve()

    @property
    def current(self) -> grpc.Channel:
        # One caller looks the names up; the others go on with what is known.
        if self._follows and time.monotonic() > self._due and self._lock.acquire(blocking=False):
            try:
                self._resolve()
            finally:
                self._lock.release()
        return self._opened[-1]

    def close(self) -> None:
        self.is_closed, self._follows = True, False
        for channel in self._opened:
            channel.close()

    def _resolve(self) -> None:
        target = addresses.target(self._address)
        self._due = time.monotonic() + RESOLVE_SECONDS
        resolver_is_down = self._target and target.startswith("dns:")
        if target == self._target or resolver_is_down:
            return
        self._target = target
        # The one before stays open for the calls under way, and gRPC lets it go idle.
        self._opened.append(
            grpc.secure_channel(target, self._credentials, self._options)
            if self._credentials
            else grpc.insecure_channel(target, self._options)
        )


def _options(
    entries: list[addresses.Endpoint], settings: Settings, *, retries: bool, balanced: bool
) -> list[tuple[str, Any]]:
    first = entries[0]
    config: dict[str, Any] = {
        "methodConfig": [{"name": [{}], "retryPolicy": _PATIENT if retries else _HASTY}]
    }
    options: dict[str, Any] = {
        "grpc.initial_reconnect_backoff_ms": 100,
        "grpc.max_reconnect_backoff_ms": 1000,
        "grpc.max_receive_message_length": MAX_MESSAGE_BYTES,
        "grpc.enable_http_proxy": 0,  # a proxy set for the crawl must not carry these calls
        "grpc.default_authority": str(first),  # the name that certificates must bear
    }
    if settings.uses_tls and settings.tls_server_name:
        named = first._replace(host=settings.tls_server_name)
        options["grpc.default_authority"] = str(named)
    if len(entries) > 1 or first.is_named or not is_loopback(first.host):
        config |= _BALANCED if balanced else {}
        options |= {
            "grpc.keepalive_time_ms": int(PING_SECONDS * 1000),
            "grpc.keepalive_timeout_ms": int(PING_SECONDS * 1000),
            "grpc.http2.ping_timeout_ms": int(PING_SECONDS * 1000),
            "grpc.http2.max_pings_without_data": 0,
            "grpc.per_rpc_retry_buffer_size": MAX_MESSAGE_BYTES,  # or none over 256 KiB is retried
            "grpc.dns_min_time_between_resolutions_ms": 1000,
            "grpc.service_config_disable_resolution": 1,
        }
    return [*options.items(), ("grpc.service_config", json.dumps(config))]
