"""Who may do what: the two tokens, and the rule that a server off loopback needs one."""

import hmac
import ipaddress
from enum import IntEnum

from xunlu.errors import ConflictError
from xunlu.settings import Settings

MIN_TOKEN = 16
"""Characters. Guesses are not limited, since a limit would let a stranger lock the owner out."""
_GUESSABLE = f"A token of under {MIN_TOKEN} characters can be guessed."


class Right(IntEnum):
    """Each includes those before it."""

    NONE = 0
    READ = 1
    WRITE = 2


def is_loopback(host: str) -> bool:
    """Whether only this machine reaches a host. Any name but `localhost` may lead elsewhere.

    >>> [is_loopback(host) for host in ("127.0.0.2", "::1", "LocalHost", "0.0.0.0", "::", "index")]
    [True, True, True, False, False, False]
    """
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def require_token(settings: Settings) -> None:
    """Refuse to start a server that strangers could write to."""
    name = "XUNLU_TOKEN"
    if not (settings.token or is_loopback(settings.host)):
        cause = f"Other machines can reach {settings.host}, so a server there needs a token."
    elif settings.read_token and not settings.token:
        cause = "XUNLU_READ_TOKEN guards nothing while writing needs no token."
    elif 0 < len(settings.token) < MIN_TOKEN:
        cause = _GUESSABLE
    elif 0 < len(settings.read_token) < MIN_TOKEN:
        cause, name = _GUESSABLE, "XUNLU_READ_TOKEN"
    else:
        return
    raise ConflictError(
        f"{cause} Set {name} to a secret, such as the output of `openssl rand -hex 32`. "
        "See docs/reference/access.md."
    )


def right_of(token: str, settings: Settings) -> Right:
    """What a token allows. The time taken does not tell how much of it was right."""
    shown = token.encode(errors="replace")
    for right, secret in ((Right.WRITE, settings.token), (Right.READ, settings.read_token)):
        if secret and hmac.compare_digest(shown, secret.encode()):
            return right
    return Right.NONE


def bearer(authorization: str) -> str:
    """The token in an Authorization header.

    >>> bearer("Bearer abc"), bearer("bearer  abc"), bearer("Basic abc")
    ('abc', 'abc', '')
    """
    scheme, _, token = authorization.partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def granted(authorization: str, settings: Settings) -> Right:
    """What a call with this Authorization header may do. With no token set, anything."""
    return right_of(bearer(authorization), settings) if settings.token else Right.WRITE


def may_read(settings: Settings, authorization: str) -> bool:
    """Whether an HTTP request with this Authorization header may see metrics and status."""
    return granted(authorization, settings) >= Right.READ
