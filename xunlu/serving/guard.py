"""What every call passes on its way in: rights, admission and limits. Errors become statuses.

A call is judged by its headers alone. One that is refused has no byte of its request read, and
never waits for, or holds, a thread that others need.
"""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

import grpc
from google.protobuf import descriptor_pool
from google.protobuf.descriptor_pb2 import MethodOptions
from google.protobuf.message import DecodeError, Message

from xunlu import tracing
from xunlu.access import Right, granted
from xunlu.errors import (
    ForbiddenError,
    InvalidInputError,
    OverloadedError,
    UnauthenticatedError,
    XunluError,
)
from xunlu.limits import MAX_BATCH_ITEMS
from xunlu.serving import calls
from xunlu.serving.admission import Budget, Lane, Turnstile
from xunlu.settings import Settings

# Threads, and calls running or waiting. Each streaming method has a lane to itself, since a
# stream may keep its thread for hours.
CALLS = (32, 256)
STREAMS = (128, 128)
UPLOADS = (8, 32)
PROMPT_THREADS = 8
"""For what is answered at once however busy the service is: health and refusals."""

log = logging.getLogger(__name__)


@cache
def needed_right(path: str) -> Right:
    """Reading is what the protos mark as free of side effects, but for uploads, which are costly.

    >>> import xunlu.v1.nlp_pb2
    >>> [needed_right(f"/xunlu.v1.NlpService/{name}").name for name in ("Segment", "TrainTopic")]
    ['READ', 'WRITE']
    """
    if not path.startswith("/xunlu."):
        return Right.READ  # reflection
    method = descriptor_pool.Default().FindMethodByName(path[1:].replace("/", "."))
    harmless = method.GetOptions().idempotency_level == MethodOptions.NO_SIDE_EFFECTS
    return Right.READ if harmless and not method.client_streaming else Right.WRITE


class Guard(grpc.ServerInterceptor):
    def __init__(self, settings: Settings) -> None:
        self.prompt = ThreadPoolExecutor(PROMPT_THREADS)
        self._settings = settings
        self._lanes = {"": Lane(*CALLS)}
        self._turnstiles: defaultdict[str, Turnstile] = defaultdict(Turnstile)
        self._budget = Budget()

    def close(self) -> None:
        """Wait for the handlers, which may still be using the service's stores."""
        for lane in (*self._lanes.values(), self.prompt):
            lane.shutdown()

    def intercept_service(self, continuation: Any, handler_call_details: Any) -> Any:
        handler, path = continuation(handler_call_details), handler_call_details.method
        if handler is None or path.startswith("/grpc.health."):
            return handler
        authorization = dict(handler_call_details.invocation_metadata).get("authorization", "")
        lane = self._lane(path, handler)
        if refusal := _refusal(path, authorization, self._settings, lane):
            return _refusing(path, refusal)
        return self._admitted(path, handler, lane)

    def _lane(self, path: str, handler: Any) -> Lane:
        key = path if handler.request_streaming or handler.response_streaming else ""
        if key not in self._lanes:
            self._lanes[key] = Lane(*(UPLOADS if handler.request_streaming else STREAMS))
        return self._lanes[key]

    def _admitted(self, path: str, handler: Any, lane: Lane) -> Any:
        """The handler, made to take a stream, so that we choose when its request is read."""
        unary = handler.unary_unary or handler.unary_stream
        behaviour = unary or handler.stream_unary or handler.stream_stream
        turnstile = self._turnstiles[path]

        @contextmanager
        def receiving(requests: Iterator[Any], context: grpc.ServicerContext) -> Iterator[Any]:
            with _answering(path, context), ExitStack() as held:
                if not unary:
                    yield requests
                    return
                with turnstile.passing(context):
                    request = self._read(requests, handler.request_deserializer, held)
                yield request

        def one(requests: Iterator[Any], context: grpc.ServicerContext) -> Any:
            with receiving(requests, context) as request:
                return behaviour(request, context)

        def many(requests: Iterator[Any], context: grpc.ServicerContext) -> Iterator[Any]:
            with receiving(requests, context) as request:
                yield from behaviour(request, context)

        answer: Any = many if handler.response_streaming else one
        answer.experimental_thread_pool = lane
        parse = None if unary else handler.request_deserializer
        if handler.response_streaming:
            return grpc.stream_stream_rpc_method_handler(answer, parse, handler.response_serializer)
        return grpc.stream_unary_rpc_method_handler(answer, parse, handler.response_serializer)

    def _read(
        self, requests: Iterator[bytes], parse: Callable[[bytes], Message], held: ExitStack
    ) -> Message:
        data = next(requests, None)
        try:
            if data is None:
                raise InvalidInputError("The call ended with no request.")
            held.enter_context(self._budget.holding(len(data)))
            request = parse(data)
        except DecodeError as error:
            raise InvalidInputError(f"The request is not of this method's type: {error}") from None
        finally:
            del data  # or an error's traceback would keep it until the next collection
        for field, value in request.ListFields():
            if field.is_repeated and len(value) > MAX_BATCH_ITEMS:
                raise InvalidInputError(
                    f"{len(value)} {field.name} in one call; the limit is {MAX_BATCH_ITEMS}."
                )
        return request


def _refusal(path: str, authorization: str, settings: Settings, lane: Lane) -> XunluError | None:
    right, name = granted(authorization, settings), path.rpartition("/")[2]
    if right == Right.NONE:
        cause = "The token is wrong." if authorization else "This service needs a token."
        return UnauthenticatedError(
            f"{cause} Set XUNLU_TOKEN, or send the metadata `authorization: Bearer TOKEN`."
        )
    if right < needed_right(path):
        return ForbiddenError(f"This token may only read, and {name} needs the one that writes.")
    if lane.is_full:
        return OverloadedError(
            f"The service has {lane.capacity} calls like {name} under way. Try again later."
        )
    return None


def _refusing(path: str, refusal: XunluError) -> Any:
    def refuse(_requests: object, context: grpc.ServicerContext) -> None:
        with calls.observed_rpc(path, context):
            context.abort(grpc.StatusCode[refusal.status], str(refusal))

    return grpc.stream_unary_rpc_method_handler(refuse)


@contextmanager
def _answering(path: str, context: grpc.ServicerContext) -> Iterator[None]:
    with calls.observed_rpc(path, context):
        try:
            yield
        except XunluError as error:
            log.info("%s %s: %s", path, error.status, error)
            context.abort(grpc.StatusCode[error.status], str(error)[:800])  # it travels in a header
        except Exception:
            if context.is_active():  # otherwise the caller left in the middle of its stream
                log.exception("%s failed", path)
            context.abort(
                grpc.StatusCode.INTERNAL,
                f"{path} failed. The service's log has why, under request {tracing.request_id()}.",
            )
