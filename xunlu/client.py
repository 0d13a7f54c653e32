"""The typed client: one stub for each service, with deadlines, retries and Xunlu's errors."""

import re
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property, lru_cache, partial
from typing import Any, Self, cast

import grpc
import msgspec
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

from xunlu import errors, tracing
from xunlu.addresses import endpoints, resolve
from xunlu.channels import Channel
from xunlu.settings import SERVICES, Service, Settings
from xunlu.v1.crawler_pb2_grpc import CrawlerServiceStub
from xunlu.v1.geo_pb2_grpc import GeoServiceStub
from xunlu.v1.index_pb2_grpc import IndexServiceStub
from xunlu.v1.nlp_pb2_grpc import NlpServiceStub
from xunlu.v1.status_pb2_grpc import StatusServiceStub
from xunlu.v1.store_pb2_grpc import StoreServiceStub

DEFAULT_DEADLINE = 120.0
"""Seconds for a call with one request and one response. A stream lasts as long as its job."""

_ERRORS = {
    error.status: error
    for error in (
        errors.InvalidInputError,
        errors.NotFoundError,
        errors.ConflictError,
        errors.UnauthenticatedError,
        errors.ForbiddenError,
        errors.UnavailableError,
        errors.DeadlineError,
        errors.OverloadedError,
    )
}

# What gRPC's account of a failed connection may hold, and what to do about it.
_ADVICE = {
    "Hostname Verification": "Its certificate bears another name. Set XUNLU_TLS_SERVER_NAME to it.",
    "CERTIFICATE_VERIFY_FAILED": "Its certificate has expired, or XUNLU_TLS_CA_FILE does not "
    "hold the authority that signed it.",
    "WRONG_VERSION_NUMBER": "It does not use TLS, and a XUNLU_TLS_ setting here says that it does.",
    "Socket closed|reset by peer": "If it uses TLS, XUNLU_TLS_CA_FILE must be set here.",
}


class Client:
    """The four services. A call raises `XunluError`, and closing a stream cancels its call."""

    def __init__(
        self,
        addresses: Mapping[Service, str],
        deadline: float = DEFAULT_DEADLINE,
        *,
        retries: bool = True,
        balanced: bool = True,
        settings: Settings | None = None,
    ):
        """`settings` give the token and TLS. Without `retries`, no call waits for a restart.

        Unless it is `balanced`, it also calls a replica that asks to be passed over.
        """
        self.addresses = addresses
        self._deadline = deadline
        self._retries, self._balanced = retries, balanced
        self._settings = settings or Settings()
        self._channels: dict[Service, Channel] = {}
        self._lock = threading.Lock()

    @classmethod
    def from_settings(cls, settings: Settings, deadline: float = DEFAULT_DEADLINE) -> Self:
        """A client of services that already run where the settings say."""
        addresses = {service: settings.address(service) for service in SERVICES}
        return cls(addresses, deadline, settings=settings)

    def hasty(self, deadline: float = DEFAULT_DEADLINE) -> Self:
        """A new client of the same services that does not wait for one to restart."""
        return type(self)(self.addresses, deadline, retries=False, settings=self._settings)

    def replica(self, service: Service, address: str, deadline: float = DEFAULT_DEADLINE) -> Self:
        """A new, hasty client of one of `replicas`. Its certificate must still name the service."""
        name = self._settings.tls_server_name or endpoints(self.addresses[service])[0].host
        settings = msgspec.structs.replace(self._settings, tls_server_name=name)
        only = {service: address}
        return type(self)(only, deadline, retries=False, balanced=False, settings=settings)

    def replicas(self, service: Service) -> list[str]:
        """The address of each replica. A name is kept if it stands for one replica, or none."""
        found = []
        for entry in endpoints(self.addresses[service]):
            behind = resolve(entry)
            found += behind if len(behind) > 1 else [entry]
        return list(dict.fromkeys(map(str, found)))

    @cached_property
    def crawler(self) -> CrawlerServiceStub:
        return CrawlerServiceStub(self._channel("crawler"))

    @cached_property
    def nlp(self) -> NlpServiceStub:
        return NlpServiceStub(self._channel("nlp"))

    @cached_property
    def geo(self) -> GeoServiceStub:
        return GeoServiceStub(self._channel("geo"))

    @cached_property
    def index(self) -> IndexServiceStub:
        return IndexServiceStub(self._channel("index"))

    def stores(self, service: Service) -> StoreServiceStub:
        return StoreServiceStub(self._channel(service))

    def status(self, service: Service) -> StatusServiceStub:
        return StatusServiceStub(self._channel(service))

    def check(self, service: Service) -> None:
        """Raise `UnavailableError` unless the service's health check says that it is serving."""
        health: Any = HealthStub(self._channel(service))
        if health.Check(HealthCheckRequest()).status != HealthCheckResponse.SERVING:
            raise errors.UnavailableError(f"The service {service} is stopping.")

    def close(self) -> None:
        for channel in self._channels.values():
            channel.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _channel(self, service: Service) -> grpc.Channel:
        address, settings = self.addresses[service], self._settings
        with self._lock:
            if service not in self._channels:
                self._channels[service] = Channel(
                    address, settings, retries=self._retries, balanced=self._balanced
                )
        calls = _Calls(self._channels[service], f"{service} at {address}", self._deadline, settings)
        return cast(grpc.Channel, calls)


class _Calls:
    """The part of a channel that a stub uses, with the token, a deadline and Xunlu's errors."""

    def __init__(self, channel: Channel, peer: str, deadline: float, settings: Settings) -> None:
        self._channel = channel
        self._peer = peer
        token = settings.token or settings.read_token
        self._metadata = [("authorization", f"Bearer {token}")] if token else []
        self.unary_unary = partial(
            self._method, "unary_unary", partial(self._one, timeout=deadline)
        )
        self.stream_unary = partial(self._method, "stream_unary", self._one)
        self.unary_stream = partial(self._method, "unary_stream", self._many)
        self.stream_stream = partial(self._method, "stream_stream", self._many)

    def _method(self, shape: str, run: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        bound = lru_cache(1)(lambda channel: getattr(channel, shape)(*args, **kwargs))

        def call(request: Any, *, metadata: Iterable[Any] = (), **options: Any) -> Any:
            headers = (*self._metadata, *tracing.metadata(), *(metadata or ()))
            return run(bound(self._channel.current), request, metadata=headers, **options)

        return call

    def _one(self, method: Callable[..., Any], request: Any, **options: Any) -> Any:
        with self._translating():
            return method(request, **options)

    def _many(self, method: Callable[..., Any], request: Any, **options: Any) -> Iterator[Any]:
        call = method(request, **options)
        try:
            with self._translating():
                yield from call
        finally:
            call.cancel()

    @contextmanager
    def _translating(self) -> Iterator[None]:
        try:
            yield
        except grpc.RpcError as error:
            kind = _ERRORS.get(error.code().name, errors.XunluError)
            message = error.details() or ""
            if error.code() == grpc.StatusCode.CANCELLED and not self._channel.is_closed:
                kind = errors.UnavailableError  # the server's doing, as when it stops
            if issubclass(kind, errors.UnavailableError):
                message = f"The service {self._peer} could not answer: {_advised(message)}"
            raise kind(message) from error


def _advised(failure: str) -> str:
    if "backend unhealthy" in failure:
        return "Every replica is down, stopping or stuck, as on a full disk. See `xunlu status`."
    for sign, advice in _ADVICE.items():
        if re.search(f"failed to connect.*({sign})", failure):
            return f"{failure.rstrip('.')}. {advice}"
    return failure
