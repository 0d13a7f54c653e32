"""A web site on loopback, to which lists of notices are added as the soak goes on."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from benchmarks.soak.notices import Notice


class Site(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.pages: dict[str, str] = {}

    def publish(self, notices: Sequence[Notice]) -> str:
        """Give each notice a page, and return the address of a new list of them."""
        links = []
        for notice in notices:
            path, title = f"/notices/{notice.serial}.html", notice.title
            self.pages[path] = f"<title>{title}</title><h1>{title}</h1><p>{notice.text}</p>"
            links.append(f'<li><a href="{path}">{title}</a></li>')
        path = f"/lists/{notices[0].serial}.html"
        self.pages[path] = f"<title>通知公告</title><ul>{''.join(links)}</ul>"
        return f"http://127.0.0.1:{self.server_port}{path}"


class _Handler(BaseHTTPRequestHandler):
    server: Site

    def do_GET(self) -> None:
        body = self.server.pages.get(self.path, "").encode()
        with suppress(ConnectionError):  # the crawler was killed
            self.send_response(HTTPStatus.OK if body else HTTPStatus.NOT_FOUND)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        """Keep requests off the terminal."""


@contextmanager
def serving_site() -> Iterator[Site]:
    with Site() as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        try:
            yield site
        finally:
            site.shutdown()
