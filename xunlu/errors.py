"""The one error tree. Each class is a gRPC status code, on the server and again in the client."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

if TYPE_CHECKING:
    from xunlu.v1.document_pb2 import Refusal


class XunluError(Exception):
    """A failure with a message for the user: the cause and, where known, what to do."""

    status: ClassVar[str] = "INTERNAL"


class InvalidInputError(XunluError):
    """The request is malformed or past a limit. Sending it again will not help."""

    status = "INVALID_ARGUMENT"


class NotFoundError(XunluError):
    """What the request names does not exist."""

    status = "NOT_FOUND"


class ConflictError(XunluError):
    """Something must change first: a port is taken, a store is in use or too new."""

    status = "FAILED_PRECONDITION"


class UnauthenticatedError(XunluError):
    """The call has no token, or a wrong one."""

    status = "UNAUTHENTICATED"


class ForbiddenError(XunluError):
    """The token is good, but not for this call."""

    status = "PERMISSION_DENIED"


class UnavailableError(XunluError):
    """A service cannot be reached. The same request may work later."""

    status = "UNAVAILABLE"


class DeadlineError(UnavailableError):
    """A service did not answer in time."""

    status = "DEADLINE_EXCEEDED"


class OverloadedError(UnavailableError):
    """A service has more work, or a larger message, than it accepts."""

    status = "RESOURCE_EXHAUSTED"


class RefusedError(InvalidInputError):
    """One item is turned away for a named reason, and the rest of its batch goes on."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason

    @property
    def refusal(self) -> Refusal:
        from xunlu.v1.document_pb2 import Refusal

        return Refusal(reason=self.reason, message=str(self))
