"""The names that the page answers to, and what it may load."""

import httpx
import pytest
from msgspec.structs import replace

from frontend.service import serve
from xunlu.errors import InvalidInputError

PUBLIC = "https://Xunlu.example, http://intranet:8080/"


@pytest.fixture(scope="module")
def http(settings):
    with (
        serve(replace(settings, page_url=PUBLIC)) as address,
        httpx.Client(base_url=f"http://{address}", trust_env=False) as client,
    ):
        yield client


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("127.0.0.1:8050", 200),
        ("LOCALHOST", 200),
        ("[::1]:8050", 200),
        ("192.0.2.1:8050", 200),
        ("xunlu.example", 200),
        ("intranet:8080", 200),
        ("rebound.example", 400),
        ("127.0.0.1.rebound.example", 400),
        ("xunlu.example.rebound.example", 400),
        ("rebound.example@localhost", 400),
        ("[", 400),
    ],
)
@pytest.mark.parametrize("path", ["/", "/healthz", "/export.csv", "/assets/page.js"])
def test_only_addresses_and_known_names_are_answered(http, path, host, status):
    headers = {"Host": host, "X-Forwarded-Host": "localhost"}
    assert http.get(path, headers=headers).status_code == status


@pytest.mark.parametrize(
    ("host", "root"),
    [("intranet", "http://intranet:8080/"), ("127.0.0.1:8050", "https://Xunlu.example/")],
)
def test_the_feed_links_to_the_public_address(http, host, root):
    assert f'href="{root}feed.atom' in http.get("/feed.atom", headers={"Host": host}).text


@pytest.mark.parametrize(
    "url", ["xunlu.example", "https://x.example/traffic", "https://*.example", "https://寻路.cn"]
)
def test_a_public_address_that_cannot_work_is_refused(settings, url):
    with pytest.raises(InvalidInputError, match="page_url"), serve(replace(settings, page_url=url)):
        pass


def test_the_page_may_load_only_from_itself_and_the_door(http):
    policy = http.get("/").headers["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "http" not in policy.replace("connect-src 'self' http://127.0.0.1:*", "")
