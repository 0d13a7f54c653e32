"""By what names the page may be opened, and what it may load and link to."""

import re
from ipaddress import ip_address
from urllib.parse import urlsplit

from dash import Dash
from flask import Flask, Response, request

from frontend.tiles import tile_layers
from xunlu.access import bearer, right_of
from xunlu.errors import InvalidInputError
from xunlu.settings import Settings

_ORIGIN = re.compile(r"https?://[\w.:\[\]-]+/?", re.ASCII)
_UNKNOWN_NAME = (
    "Xunlu does not know this host name. Open the page as localhost or by its IP address, "
    "or add its address to XUNLU_PAGE_URL.\n"
)


def install(app: Dash, settings: Settings) -> None:
    server: Flask = app.server
    names = {"localhost", settings.host.lower(), *_public_addresses(settings)}
    tile_origins = " ".join(layer.origin for layer in tile_layers(settings))
    door = "" if settings.token else " http://127.0.0.1:*"
    policy = (
        f"default-src 'self'; script-src 'self' {' '.join(app.csp_hashes())}; "
        f"style-src 'self' 'unsafe-inline'; img-src 'self' data: {tile_origins}; "
        f"connect-src 'self'{door}; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    )

    @server.before_request
    def refuse_other_names() -> Response | None:
        """A site that points its own name at this server must not read it (DNS rebinding).

        It has no token, so `xunlu status` may ask a replica by whatever name leads there.
        """
        name, token = _host_name(request.host_url), bearer(request.headers.get("Authorization", ""))
        if name in names or _is_ip_address(name) or right_of(token, settings):
            return None
        return Response(_UNKNOWN_NAME, 400, mimetype="text/plain")

    @server.after_request
    def confine(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = policy
        response.headers["X-Content-Type-Options"] = "nosniff"
        # Tile servers want a referrer, but the query is not theirs to see.
        response.headers["Referrer-Policy"] = "strict-origin"
        return response


def own_address(settings: Settings) -> str:
    """The page's address for a link from outside, since a proxy hides its scheme or its name."""
    public = _public_addresses(settings)
    return public.get(_host_name(request.host_url)) or next(iter(public.values()), request.url_root)


def link_host(url: str) -> str:
    """The host of an address that is safe to link to, or else nothing.

    >>> link_host("https://jt.example/a.html"), link_host("javascript://jt.example/%0Aalert(1)")
    ('jt.example', '')
    """
    return _host_name(url) if url.lower().startswith(("http://", "https://")) else ""


def _public_addresses(settings: Settings) -> dict[str, str]:
    """By host name."""
    addresses: dict[str, str] = {}
    for url in settings.page_url.replace(",", " ").split():
        if not (_ORIGIN.fullmatch(url) and link_host(url)):
            raise InvalidInputError(
                "Bad setting: each address in page_url is a scheme, a host name in ASCII and "
                "perhaps a port, such as https://xunlu.example."
            )
        addresses.setdefault(link_host(url), url.removesuffix("/") + "/")
    return addresses


def _is_ip_address(name: str) -> bool:
    try:
        ip_address(name)
    except ValueError:
        return False
    return True


def _host_name(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""
