"""The page in Chromium, behind a real nginx."""

from contextlib import contextmanager

import httpx
import pytest
import trustme
from msgspec.structs import replace
from playwright.sync_api import expect

from benchmarks.cluster.nginx import running_nginx
from benchmarks.cluster.stack import reserved_port
from frontend.service import serve
from tests.frontend.test_access import REFUSED, TOKEN, forget
from xunlu.v1.route_pb2 import ListRoutesRequest

pytestmark = pytest.mark.cluster

PROXIES = {
    "as it comes": "",
    "leaving no trace": "proxy_http_version 1.1; proxy_set_header Host $http_host;",
    "claiming to be local": "proxy_http_version 1.1; proxy_set_header Origin {site};",
}


@contextmanager
def proxy(target, directives="", *, upstream="", tls=""):
    with reserved_port() as port:
        listen = f"listen 127.0.0.1:{port}{' ssl' if tls else ''};{tls}"
        location = f"location / {{ proxy_pass {target}; {directives} }}"
        with running_nginx(f"{upstream} server {{ {listen} {location} }}", port):
            yield f"http{'s' if tls else ''}://127.0.0.1:{port}/"


@pytest.mark.parametrize("directives", PROXIES.values(), ids=list(PROXIES))
def test_with_no_token_all_who_come_through_may_read_and_none_may_write(page, site, directives):
    with proxy(site, directives.format(site=site[:-1])) as public:
        page.goto(f"{public}?q=轮渡")
        expect(page.locator(".hit")).to_have_count(1)
        page.goto(f"{public}?view=sources&tool=paste&lang=en")
        expect(page.locator("#sources")).to_contain_text("Read-only")
        expect(page.locator("#sources form")).to_have_count(0)
        assert forget(public, {"Origin": site[:-1]}).status_code == REFUSED


def test_a_name_that_the_proxy_passes_on_is_checked(site):
    with proxy(site, PROXIES["leaving no trace"]) as public:
        answer = httpx.get(public, headers={"Host": "xunlu.example"}, trust_env=False)
    assert (answer.status_code, "XUNLU_PAGE_URL" in answer.text) == (400, True)


def test_one_sign_in_over_tls_holds_on_replicas_that_take_turns(
    browser, settings, client, tmp_path
):
    pem = tmp_path / "site.pem"
    trustme.CA().issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    locked = replace(settings, token=TOKEN)
    with (
        serve(locked) as first,
        serve(locked) as second,
        proxy(
            "http://replicas",
            PROXIES["leaving no trace"],
            upstream=f"upstream replicas {{ server {first}; server {second}; }}",
            tls=f"ssl_certificate {pem}; ssl_certificate_key {pem};",
        ) as public,
        browser.new_context(ignore_https_errors=True) as context,
    ):
        page = context.new_page()
        page.goto(f"{public}?view=route&roads=试验路&city=桂林&lang=en")
        page.get_by_text("Sign in to save").click()
        page.get_by_label("Token").fill(TOKEN)
        page.keyboard.press("Enter")
        page.fill("#route-save [name=name]", "早班")
        page.keyboard.press("Enter")
        expect(page.locator("#route-saved")).to_contain_text("早班")
        assert [cookie["secure"] for cookie in context.cookies()] == [True]
        page.on("dialog", lambda dialog: dialog.accept())
        page.click("#route-forget")
        expect(page.locator("#route-forget")).to_have_count(0)
    assert not client.index.ListRoutes(ListRoutesRequest()).routes
